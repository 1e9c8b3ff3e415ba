#include "support/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "support/error.h"
#include "support/wording.h"

namespace secc {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBlockSize = size_t{1} << 16;
constexpr int kMostLinks = 40;

/// The temporary files that exist now, in a form that a signal handler can walk.
std::array<std::atomic<const char*>, 16> unfinished;
std::atomic<unsigned> temporariesNamed;

/// Puts `after` in a slot of `unfinished` that holds `before`.
bool replaceUnfinished(const char* before, const char* after) {
  return std::ranges::any_of(unfinished, [&](std::atomic<const char*>& slot) {
    const char* expected = before;
    return slot.compare_exchange_strong(expected, after);
  });
}

[[noreturn]] void failTo(const char* action, const std::string& name) {
  std::string cause = std::generic_category().message(errno);
  cause.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(cause.front())));
  throw InputError(std::string("cannot ") + action + " " + name + ": " + cause);
}

std::string describeLimit(size_t bytes) {
  if (bytes % kMebibyte == 0) return "the limit of " + std::to_string(bytes / kMebibyte) + " MiB";
  return "the limit of " + std::to_string(bytes) + " bytes";
}

Descriptor duplicate(int descriptor) {
  return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

/// Tries names beside `target` until `create` succeeds, or fails with another `errno` than
/// `EEXIST`.
template <typename Create>
bool nameTemporary(const std::string& target, std::string& name, const Create& create) {
  do {
    name = fs::path(target).replace_filename(".secc-" + std::to_string(::getpid()) + "-" +
                                             std::to_string(temporariesNamed++) + ".tmp");
    // Listed before it exists, so that no interrupt can leave it behind.
    ensure(replaceUnfinished(nullptr, name.c_str()), "too many files are being written");
    if (create()) return true;
    replaceUnfinished(name.c_str(), nullptr);
    name.clear();
  } while (errno == EEXIST);
  return false;
}

std::string pathOf(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

Descriptor openToRead(const std::string& path) {
  if (path.empty()) throw InputError("the name of a file to read is empty");
  Descriptor file = path == "-" ? duplicate(STDIN_FILENO)
                                : Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.isOpen()) failTo("read", inputName(path));
  return file;
}

/// Appends the next block of `file` to `text`. False at the end.
bool appendBlock(const Descriptor& file, const std::string& name, std::string& text) {
  std::array<char, kBlockSize> block;
  const ptrdiff_t count = readSome(file.get(), block);
  if (count < 0) failTo("read", name);
  text.append(block.data(), static_cast<size_t>(count));
  return count != 0;
}

bool isSameInode(const struct stat& first, const struct stat& second) {
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// Where `path` leads, also through a link to a file that does not exist yet.
fs::path followLinks(fs::path path) {
  std::error_code notALink;
  for (int hops = 0; hops < kMostLinks; ++hops) {
    const fs::path next = fs::read_symlink(path, notALink);
    if (notALink) break;
    path = path.parent_path() / next;
  }
  return path;
}

std::optional<int> standardStreamOf(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat status{}; ::fstat(stream, &status) == 0 && isSameInode(file, status))
      return stream;
  }
  return std::nullopt;
}

/// Opens `path` if it must be written in place; gives nothing if it is a file to replace.
std::optional<Descriptor> openStream(const std::string& path) {
  if (path == "-") return duplicate(STDOUT_FILENO);
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  if (const std::optional<int> stream = standardStreamOf(status)) return duplicate(*stream);
  if (S_ISREG(status.st_mode) && !path.starts_with("/dev/fd/")) return std::nullopt;
  return Descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

[[noreturn]] void refuseToOverwrite(const std::string& name) {
  throw InputError(name + " already exists, and is never overwritten");
}

/// Whether the call that has just failed is worth another try.
bool awaitReady(int descriptor, short event) noexcept {
  pollfd wanted{descriptor, event, 0};
  return (errno == EAGAIN && ::poll(&wanted, 1, -1) >= 0) || errno == EINTR;
}

}  // namespace

ptrdiff_t readSome(int descriptor, std::span<char> bytes) noexcept {
  while (true) {
    const ssize_t count = ::read(descriptor, bytes.data(), bytes.size());
    if (count >= 0 || !awaitReady(descriptor, POLLIN)) return count;
  }
}

bool writeAll(int descriptor, std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !awaitReady(descriptor, POLLOUT)) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

std::string inputName(const std::string& path) {
  return path == "-" ? "<stdin>" : path;
}

std::string readFile(const std::string& path, size_t limit) {
  const std::string name = inputName(path);
  const Descriptor file = openToRead(path);
  const auto checkSize = [&](size_t size) {
    if (size > limit) throw InputError(name + " is larger than " + describeLimit(limit));
  };
  std::string text;
  if (struct stat status{}; ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    checkSize(static_cast<size_t>(status.st_size));
    text.reserve(static_cast<size_t>(status.st_size));
  }
  while (appendBlock(file, name, text)) checkSize(text.size());
  return text;
}

std::string readStart(const std::string& path) {
  std::string text;
  appendBlock(openToRead(path), inputName(path), text);
  return text;
}

bool isSameFile(const std::string& first, const std::string& second) {
  if (first == "-" || second == "-") return false;
  struct stat one{};
  struct stat other{};
  const bool oneExists = ::stat(first.c_str(), &one) == 0;
  const bool otherExists = ::stat(second.c_str(), &other) == 0;
  if (oneExists && otherExists) return S_ISREG(one.st_mode) && isSameInode(one, other);
  if (oneExists || otherExists) return false;
  const auto resolve = [](const std::string& path) {
    std::error_code unresolved;
    const fs::path resolved =
        fs::weakly_canonical(fs::absolute(followLinks(path), unresolved), unresolved);
    return unresolved ? fs::path(path) : resolved;
  };
  return resolve(first) == resolve(second);
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  close();
}

bool Descriptor::close() {
  return !isOpen() || ::close(std::exchange(number_, -1)) == 0;
}

LineReader::LineReader(const std::string& path, size_t lineLimit)
    : name_(inputName(path)), file_(openToRead(path)), lineLimit_(lineLimit) {}

LineReader LineReader::ofText(std::string name, std::string text, size_t lineLimit) {
  LineReader reader;
  reader.name_ = std::move(name);
  reader.buffer_ = std::move(text);
  reader.lineLimit_ = lineLimit;
  return reader;
}

std::optional<std::string_view> LineReader::next() {
  size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos && file_.isOpen() && buffer_.size() - start_ <= lineLimit_) {
    buffer_.erase(0, std::exchange(start_, 0));
    const size_t searched = buffer_.size();
    if (!appendBlock(file_, name_, buffer_)) file_.close();
    end = buffer_.find('\n', searched);
  }
  if (start_ == buffer_.size()) return std::nullopt;
  ++lineNumber_;
  std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
  start_ = std::min(start_ + line.size() + 1, buffer_.size());
  if (line.size() > lineLimit_) {
    throw InputError(placeOf(name_, lineNumber_) + ": the line is longer than " +
                     describeLimit(lineLimit_));
  }
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

OutputFile::OutputFile(const std::string& path, WriteOptions options)
    : name_(path == "-" ? "standard output" : path), options_(options) {
  if (path.empty()) throw InputError("the name of a file to write is empty");
  if (struct stat status{}; !options.mayOverwrite && ::lstat(path.c_str(), &status) == 0) {
    refuseToOverwrite(name_);
  }
  if (std::optional<Descriptor> stream = openStream(path)) {
    if (!stream->isOpen()) fail();
    file_ = std::move(*stream);
  } else {
    openTemporary(path);
  }
}

OutputFile::~OutputFile() {
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  replaceUnfinished(temporary_.c_str(), nullptr);
}

void OutputFile::openTemporary(const std::string& path) {
  target_ = followLinks(path);
  struct stat existing{};
  const bool exists = ::stat(target_.c_str(), &existing) == 0;
  if (exists ? ::access(target_.c_str(), W_OK) != 0 : errno != ENOENT) fail();
  const mode_t publicMode = exists ? existing.st_mode & 0666 : 0666;
  const mode_t mode = options_.isSecret ? 0600 : publicMode;
  // A file with no name vanishes even if the process is killed. Network file systems have none.
  const fs::path folder = fs::absolute(target_).parent_path();
  file_ = Descriptor(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
  if (file_.isOpen() && ::access(pathOf(file_).c_str(), F_OK) == 0) return;
  const auto create = [&] {
    file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    return file_.isOpen();
  };
  if (!nameTemporary(target_, temporary_, create)) fail();
}

void OutputFile::write(std::string_view text) {
  while (!text.empty()) {
    const std::string_view part = text.substr(0, kBlockSize - buffer_.size());
    buffer_ += part;
    text.remove_prefix(part.size());
    if (buffer_.size() == kBlockSize) flush();
  }
}

void OutputFile::flush() {
  if (!writeAll(file_.get(), buffer_)) fail();
  buffer_.clear();
}

void OutputFile::commit() {
  commitTogether(std::array{this});
}

void OutputFile::commitTogether(std::span<OutputFile* const> files) {
  // A full disk shows here, before any file has its name.
  for (OutputFile* file : files) file->finish();
  size_t published = 0;
  try {
    for (; published < files.size(); ++published) files[published]->publish();
  } catch (const InputError&) {
    for (const OutputFile* file : files.first(published)) ::unlink(file->target_.c_str());
    throw;
  }
}

void OutputFile::finish() {
  flush();
  const bool isStream = target_.empty();
  if (!isStream && options_.isSynced && ::fsync(file_.get()) != 0) fail();
  const auto link = [&] {
    return ::linkat(AT_FDCWD, pathOf(file_).c_str(), AT_FDCWD, temporary_.c_str(),
                    AT_SYMLINK_FOLLOW) == 0;
  };
  if (!isStream && temporary_.empty() && !nameTemporary(target_, temporary_, link)) fail();
  if (!file_.close()) fail();
}

bool OutputFile::isStandardStream() const {
  struct stat status{};
  return ::fstat(file_.get(), &status) == 0 && standardStreamOf(status);
}

void OutputFile::publish() {
  if (target_.empty()) return;
  const unsigned flags = options_.mayOverwrite ? 0 : RENAME_NOREPLACE;
  if (::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, target_.c_str(), flags) != 0) {
    // Some file systems cannot rename without replacing. A link never replaces.
    const bool isLinked = errno == EINVAL && ::link(temporary_.c_str(), target_.c_str()) == 0;
    if (!isLinked && errno == EEXIST) refuseToOverwrite(name_);
    if (!isLinked) fail();
    ::unlink(temporary_.c_str());
  }
  replaceUnfinished(temporary_.c_str(), nullptr);
  temporary_.clear();
  if (!options_.isSynced) return;
  // A folder that may be written but not read cannot be synced, and the file is whole all the same.
  const Descriptor folder(
      ::open(fs::absolute(target_).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(folder.get());
}

void OutputFile::fail() const {
  failTo("write", name_);
}

void writeFile(const std::string& path, std::string_view text, WriteOptions options) {
  OutputFile file(path, options);
  file.write(text);
  file.commit();
}

void removeUnfinishedFiles() noexcept {
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* path = slot.load()) ::unlink(path);
  }
}

}  // namespace secc
