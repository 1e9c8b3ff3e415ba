#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/formats/image.h"
#include "runtime/machine/machine.h"

namespace secc::ceal {

/// The machine's port on standard input and output, in the image's I/O mode. Each item is flushed.
/// Input that is missing or not a number throws `RunError`, but in ASCII mode the end reads as -1.
class ConsolePort final : public runtime::Port {
 public:
  /// `separator` replaces the character that follows each number.
  ConsolePort(const runtime::ImageHeader& header, std::optional<char> separator);

  runtime::Value read() override;
  void write(const runtime::Value& value) override;
  void echo() override;

 private:
  runtime::Value readNumber() const;

  runtime::Modulus modulus_;
  bool isAscii_;
  runtime::Notation notation_;
  char separator_;
};

/// Writes to standard output and flushes. A failure throws `InputError`.
void print(std::string_view text);

}  // namespace secc::ceal
