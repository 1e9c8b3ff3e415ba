#pragma once

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "runtime/formats/image.h"
#include "runtime/machine/machine.h"
#include "support/error.h"

namespace secc::ceal {

using runtime::IoMode;
using runtime::Modulus;
using runtime::Notation;
using runtime::Value;

/// The longest value is `(-t.s)`.
inline constexpr size_t kMaxWordBytes = 2 * Modulus::kMaxDigits + 4;

[[noreturn]] inline void failAtEndOfInput() {
  throw RunError("the program reads past the end of its input");
}

inline std::string readWord() {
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

/// Writes to standard output and flushes. A failure throws `InputError`.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write standard output: " + std::generic_category().message(errno));
  }
}

inline void printByte(unsigned long byte) {
  print(std::string(1, static_cast<char>(byte)));
}

/// The machine's port on standard input and output, in the image's I/O mode. Each item is flushed.
/// Input that is missing or not a number throws `RunError`, but in ASCII mode the end reads as -1.
class ConsolePort final : public runtime::Port {
 public:
  /// `separator` replaces the character that follows each number.
  ConsolePort(const runtime::ImageHeader& header, std::optional<char> separator)
      : modulus_(header.modulus),
        isAscii_(header.io == IoMode::Ascii),
        notation_(header.io == IoMode::X ? Notation::X : Notation::Ts),
        separator_(separator.value_or(header.io == IoMode::X ? '\n' : ' ')) {}

  runtime::Value read() override {
    if (!isAscii_) return readNumber();
    const int byte = std::getchar();
    return byte == EOF ? modulus_.open(-1) : modulus_.fromParts(byte, 0);
  }

  void write(const runtime::Value& value) override {
    if (isAscii_) {
      printByte(mpz_fdiv_ui(modulus_.t(value).get_mpz_t(), 256));
    } else {
      print(modulus_.format(value, notation_) + separator_);
    }
  }

  void echo() override {
    if (!isAscii_) return print(modulus_.format(readNumber(), notation_) + '\n');
    const int byte = std::getchar();
    if (byte == EOF) failAtEndOfInput();
    printByte(byte);
  }

 private:
  runtime::Value readNumber() const {
    try {
      return modulus_.parse(readWord(), notation_);
    } catch (const InputError& error) {
      throw RunError(std::string("standard input: ") + error.what());
    }
  }

  runtime::Modulus modulus_;
  bool isAscii_;
  runtime::Notation notation_;
  char separator_;
};

}  // namespace secc::ceal
