#include "wavepatch/support/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

namespace wavepatch::detail {
namespace {

int open_flags(File::Access access) {
  if (access == File::Access::read) return O_RDONLY | O_NONBLOCK;  // Do not wait for a pipe.
  if (access == File::Access::change) return O_RDWR;
  return O_RDWR | O_CREAT | (access == File::Access::create ? O_EXCL : 0);
}

/// Network file systems let a signal, such as a profiler's, interrupt nearly any call.
template <class Call>
int uninterrupted(const Call& call) {
  int result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

template <class Call>
void checked(const char* action, const fs::path& path, const Call& call) {
  std::error_code error;
  call(error);
  while (error == std::errc::interrupted) call(error);
  check(error, action, path);
}

}  // namespace

void check(const std::error_code& error, const char* action, const fs::path& path) {
  if (!error) return;
  const bool missing = error == std::errc::no_such_file_or_directory;
  const std::string message =
      concat("cannot ", action, ' ', quote(path.string()), ": ", error.message());
  for (const int refusal : {EACCES, EPERM, EMFILE, ENFILE, ENOMEM}) {
    if (error == static_cast<std::errc>(refusal)) throw Refusal(message);
  }
  fail(missing ? ErrorKind::not_found : ErrorKind::io, message);
}

File::File(fs::path path, Access access)
    : path_(std::move(path)), descriptor_(uninterrupted([&] {
        return ::open(path_.c_str(), open_flags(access) | O_CLOEXEC, 0666);
      })) {
  if (descriptor_ < 0) fail_to(access == Access::create ? "create" : "open");
}

File::~File() {
  // Closing is not enough while a forked child has the file too.
  if (locker_ != 0 && locker_ == ::getpid()) ::flock(descriptor_, LOCK_UN);
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::fail_to(const char* action) const {
  check(std::error_code(errno != 0 ? errno : EIO, std::generic_category()), action, path_);
  std::terminate();
}

std::uint64_t File::size() const {
  struct stat status {};
  if (uninterrupted([&] { return ::fstat(descriptor_, &status); }) != 0) fail_to("examine");
  if (!S_ISREG(status.st_mode)) reject(quote(path_.string()), " is not a regular file");
  return static_cast<std::uint64_t>(status.st_size);
}

void File::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t done = ::pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset));
    if (done < 0 && errno == EINTR) continue;
    if (done < 0) fail_to("read");
    if (done == 0) {
      fail(ErrorKind::damaged, quote(path_.string()), " is cut short: it has ", size(),
           " bytes, and at least ", offset + out.size(), " are expected");
    }
    out = out.subspan(done);
    offset += done;
  }
}

void File::write(std::uint64_t offset, ByteSpan bytes) const {
  while (!bytes.empty()) {
    const ssize_t done =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (done < 0 && errno == EINTR) continue;
    if (done == 0) errno = ENOSPC;
    if (done <= 0) fail_to("write");
    bytes = bytes.subspan(done);
    offset += done;
  }
}

void File::close(bool sync) {
  // Some file systems cannot sync a directory, and say so with EINVAL.
  if (sync && uninterrupted([&] { return ::fsync(descriptor_); }) != 0 && errno != EINVAL)
    fail_to("sync");
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail_to("write");
}

bool File::try_lock() {
  locker_ = ::getpid();
  return uninterrupted([&] { return ::flock(descriptor_, LOCK_EX | LOCK_NB); }) == 0 ||
         errno != EWOULDBLOCK;
}

Bytes read_file(const fs::path& path, std::uint64_t most_bytes) {
  const File file(path, File::Access::read);
  const std::uint64_t size = file.size();
  if (size > most_bytes) {
    fail(ErrorKind::damaged, quote(path.string()), " has ", size, " bytes; the limit is ",
         most_bytes);
  }
  Bytes bytes(size);
  file.read(0, bytes);
  return bytes;
}

void write_new_file(const fs::path& path, ByteSpan bytes, bool sync) {
  File file(path, File::Access::create);
  file.write(0, bytes);
  file.close(sync);
}

void copy_to_new_file(const fs::path& from, const fs::path& to, bool sync) {
  const File source(from, File::Access::read);
  File copy(to, File::Access::create);
  for (std::uint64_t offset = 0, size = source.size(); offset < size;) {
    Bytes part(std::min<std::uint64_t>(size - offset, 1 << 20));
    source.read(offset, part);
    copy.write(offset, part);
    offset += part.size();
  }
  copy.close(sync);
}

void rename_file(const fs::path& from, const fs::path& to) {
  checked("rename a file to", to, [&](std::error_code& error) { fs::rename(from, to, error); });
}

void remove_file(const fs::path& path) {
  checked("remove", path, [&](std::error_code& error) { fs::remove(path, error); });
}

void make_directories(const fs::path& path) {
  checked("create the directory", path,
          [&](std::error_code& error) { fs::create_directories(path, error); });
}

bool path_exists(const fs::path& path) {
  bool found = false;
  checked("examine", path, [&](std::error_code& error) { found = fs::exists(path, error); });
  return found;
}

void sync_directory(const fs::path& path) {
  File(path, File::Access::read).close(true);
}

std::uint64_t random_token() {
  std::random_device device;
  return static_cast<std::uint64_t>(device()) << 32 | device();
}

}  // namespace wavepatch::detail
