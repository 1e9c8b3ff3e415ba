#include "driver/ceal/console_port.h"

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/error.h"

namespace secc::ceal {
namespace {

using runtime::IoMode;
using runtime::Modulus;
using runtime::Notation;
using runtime::Value;

/// The longest value is `(-t.s)`.
constexpr size_t kMaxWordBytes = 2 * Modulus::kMaxDigits + 4;

[[noreturn]] void failAtEndOfInput() {
  throw RunError("the program reads past the end of its input");
}

std::string readWord() {
  int byte = std::getchar();
  while (std::isspace(byte) != 0) byte = std::getchar();
  if (byte == EOF) failAtEndOfInput();
  std::string word;
  for (; byte != EOF && std::isspace(byte) == 0; byte = std::getchar()) {
    if (word.size() == kMaxWordBytes) {
      throw RunError("a word of input exceeds the limit of " + std::to_string(kMaxWordBytes) +
                     " bytes");
    }
    word += static_cast<char>(byte);
  }
  return word;
}

void printByte(unsigned long byte) {
  print(std::string(1, static_cast<char>(byte)));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write standard output: " + std::generic_category().message(errno));
  }
}

ConsolePort::ConsolePort(const runtime::ImageHeader& header, std::optional<char> separator)
    : modulus_(header.modulus),
      isAscii_(header.io == IoMode::Ascii),
      notation_(header.io == IoMode::X ? Notation::X : Notation::Ts),
      separator_(separator.value_or(header.io == IoMode::X ? '\n' : ' ')) {}

Value ConsolePort::read() {
  if (!isAscii_) return readNumber();
  const int byte = std::getchar();
  return byte == EOF ? modulus_.open(-1) : modulus_.fromParts(byte, 0);
}

Value ConsolePort::readNumber() const {
  try {
    return modulus_.parse(readWord(), notation_);
  } catch (const InputError& error) {
    throw RunError(std::string("standard input: ") + error.what());
  }
}

void ConsolePort::write(const Value& value) {
  if (isAscii_) {
    printByte(mpz_fdiv_ui(modulus_.t(value).get_mpz_t(), 256));
  } else {
    print(modulus_.format(value, notation_) + separator_);
  }
}

void ConsolePort::echo() {
  if (!isAscii_) return print(modulus_.format(readNumber(), notation_) + '\n');
  const int byte = std::getchar();
  if (byte == EOF) failAtEndOfInput();
  printByte(byte);
}

}  // namespace secc::ceal
