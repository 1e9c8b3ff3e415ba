#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Reading and writing the user's files. Every failure is an `InputError` that names the file.
/// The path `-` stands for standard input or standard output.
namespace secc {

inline constexpr size_t kMebibyte = size_t{1} << 20;

/// What messages call the file that is read from `path`.
std::string inputName(const std::string& path);

/// All of a file. One of more than `limit` bytes is refused.
std::string readFile(const std::string& path, size_t limit);

/// As much of a file as one read gives, which tells its kind.
std::string readStart(const std::string& path);

/// Whether both paths lead to one regular file, or would once it is made.
bool isSameFile(const std::string& first, const std::string& second);

/// One `read`, and as many `write`s as it takes. Both outlast a signal, and wait on a descriptor
/// that does not block. They give -1 and false on an error, with `errno` set, and are safe in a
/// signal handler.
ptrdiff_t readSome(int descriptor, std::span<char> bytes) noexcept;
bool writeAll(int descriptor, std::string_view bytes) noexcept;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  bool isOpen() const { return number_ >= 0; }
  /// False, with `errno` set, if the system reports a late write error.
  bool close();

 private:
  int number_;
};

/// The lines of a file of any size, without their line ends (LF or CRLF).
class LineReader {
 public:
  /// A line of more than `lineLimit` bytes is refused.
  LineReader(const std::string& path, size_t lineLimit);
  static LineReader ofText(std::string name, std::string text, size_t lineLimit);

  /// The next line, valid until the next call; nothing at the end.
  std::optional<std::string_view> next();

  const std::string& name() const { return name_; }
  /// Of the line that `next` gave last, counting from 1.
  size_t lineNumber() const { return lineNumber_; }

 private:
  LineReader() = default;

  std::string name_;
  Descriptor file_;
  std::string buffer_;
  size_t start_ = 0;
  size_t lineLimit_ = 0;
  size_t lineNumber_ = 0;
};

struct WriteOptions {
  bool isSecret = false;     ///< Mode 0600 from the first byte.
  bool mayOverwrite = true;  ///< Otherwise an existing file is an error.
  bool isSynced = false;     ///< Its text and its name are on the disk once it is committed.
};

/// A file that appears whole at `commit`, or not at all: until then its text goes to a temporary
/// file beside it. A symbolic link is followed. A pipe, a device or a standard stream cannot be
/// replaced, and is written as the text comes.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path, WriteOptions options = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();
  /// Commits all of `files`, or none.
  static void commitTogether(std::span<OutputFile* const> files);

  /// Whether the text would go to standard output or standard error, under whatever name.
  bool isStandardStream() const;

 private:
  void openTemporary(const std::string& path);
  void flush();
  void finish();
  void publish();
  [[noreturn]] void fail() const;

  std::string name_;
  WriteOptions options_;
  std::string target_;
  std::string temporary_;  ///< Empty for a stream, and once committed.
  Descriptor file_;
  std::string buffer_;
};

void writeFile(const std::string& path, std::string_view text, WriteOptions options = {});

/// Removes the temporary file of every `OutputFile` that is not committed. A signal handler that is
/// about to end the process may call it.
void removeUnfinishedFiles() noexcept;

}  // namespace secc
