#include "wavepatch/support/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

#include "core/system/checked.hpp"

namespace wavepatch::detail {
namespace {

int open_flags(File::Access access) {
  if (access == File::Access::read) return O_RDONLY | O_NONBLOCK;  // Do not wait for a pipe.
  if (access == File::Access::change) return O_RDWR;
  return O_RDWR | O_CREAT | (access == File::Access::update ? 0 : O_EXCL);
}

/// Network file systems let a signal, such as a profiler's, interrupt nearly any call.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

int descriptor(std::intptr_t handle) {
  return static_cast<int>(handle);
}

std::optional<struct stat> status_of(const fs::path& path) {
  struct stat status {};
  if (uninterrupted([&] { return ::stat(path.c_str(), &status); }) != 0) return std::nullopt;
  return status;
}

}  // namespace

File::File(fs::path path, Access access)
    : path_(std::move(path)), handle_(uninterrupted([&] {
        return ::open(path_.c_str(), open_flags(access) | O_CLOEXEC,
                      access == Access::scratch ? 0600 : 0666);
      })) {
  if (handle_ < 0)
    fail_to(access == Access::create || access == Access::scratch ? "create" : "open");
  if (access == Access::scratch) uninterrupted([&] { return ::unlink(path_.c_str()); });
}

File::~File() {
  // Closing is not enough while a forked child has the file too.
  if (locker_ != 0 && locker_ == ::getpid()) ::flock(descriptor(handle_), LOCK_UN);
  if (handle_ >= 0) ::close(descriptor(handle_));
}

void File::fail_to(const char* action) const {
  check(std::error_code(errno != 0 ? errno : EIO, std::generic_category()), action, path_);
  std::terminate();
}

std::uint64_t File::size() const {
  struct stat status {};
  if (uninterrupted([&] { return ::fstat(descriptor(handle_), &status); }) != 0) fail_to("examine");
  if (!S_ISREG(status.st_mode)) reject(quote_path(path_), " is not a regular file");
  return static_cast<std::uint64_t>(status.st_size);
}

std::size_t File::read_some(std::uint64_t offset, std::span<std::byte> out) const {
  const ssize_t done = uninterrupted([&] {
    return ::pread(descriptor(handle_), out.data(), out.size(), static_cast<off_t>(offset));
  });
  if (done < 0) fail_to("read");
  return done;
}

std::size_t File::write_some(std::uint64_t offset, ByteSpan bytes) const {
  const ssize_t done = uninterrupted([&] {
    return ::pwrite(descriptor(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  });
  if (done == 0) errno = ENOSPC;
  if (done <= 0) fail_to("write");
  return done;
}

void File::start_sync() const {
#ifdef __linux__
  // A failure shows again in fsync().
  ::sync_file_range(descriptor(handle_), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void File::close(bool sync) {
  // Some file systems cannot sync a directory, and say so with EINVAL.
  if (sync && uninterrupted([&] { return ::fsync(descriptor(handle_)); }) != 0 && errno != EINVAL)
    fail_to("sync");
  if (::close(descriptor(std::exchange(handle_, -1))) != 0 && errno != EINTR) fail_to("write");
}

bool File::try_lock() {
  locker_ = ::getpid();
  return uninterrupted([&] { return ::flock(descriptor(handle_), LOCK_EX | LOCK_NB); }) == 0 ||
         errno != EWOULDBLOCK;
}

void rename_file(const fs::path& from, const fs::path& to) {
  checked("rename a file to", to, [&](std::error_code& error) { fs::rename(from, to, error); });
}

void remove_file(const fs::path& path) {
  checked("remove", path, [&](std::error_code& error) { fs::remove(path, error); });
}

void sync_directory(const fs::path& path) {
  File(path, File::Access::read).close(true);
}

// Not with fs::directory_iterator, which gives up on EINTR and terminates if memory runs out.
std::vector<std::string> names_in(const fs::path& folder) {
  const auto close = [](DIR* open) { ::closedir(open); };
  std::unique_ptr<DIR, decltype(close)> stream;
  do {
    stream.reset(::opendir(folder.c_str()));
  } while (!stream && errno == EINTR);
  std::vector<std::string> names;
  if (!stream && errno == ENOENT) return names;
  while (stream) {
    errno = 0;
    const dirent* entry = ::readdir(stream.get());  // NOLINT(concurrency-mt-unsafe): own stream.
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  check({errno, std::generic_category()}, "list", folder);
  std::sort(names.begin(), names.end());
  return names;
}

bool may_write_into(const fs::path& folder) {
  return ::access((folder / "").c_str(), W_OK) == 0;
}

std::optional<std::uint64_t> inode_of(const fs::path& folder) {
  const auto status = status_of(folder);
  return status ? std::optional<std::uint64_t>(status->st_ino) : std::nullopt;
}

std::optional<std::int64_t> last_change_of(const fs::path& path) {
  const auto status = status_of(path);
  return status ? std::optional<std::int64_t>(status->st_ctime) : std::nullopt;
}

}  // namespace wavepatch::detail
