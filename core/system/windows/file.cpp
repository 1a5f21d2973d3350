#include "wavepatch/support/file.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/system/windows/windows.hpp"

namespace wavepatch::detail {
namespace {

/// An open file keeps nobody from writing, renaming or deleting it. It still cannot be replaced,
/// nor its folder renamed, but readers hold the manifest only for a moment.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::error_code last_error() {
  const DWORD code = GetLastError();
  // It still has its name, but only until a reader closes it.
  if (code == ERROR_DELETE_PENDING) return make_error_code(std::errc::no_such_file_or_directory);
  const std::error_code error(static_cast<int>(code), std::system_category());
  const std::error_condition portable = error.default_error_condition();
  return portable.category() == std::generic_category()
             ? std::error_code(portable.value(), std::generic_category())
             : error;
}

/// A virus scanner or an indexer holds a new file for a moment, and keeps others out meanwhile.
template <class Call>
bool patiently(const Call& call) {
  for (std::chrono::milliseconds pause{1}; !call(); pause *= 2) {
    const DWORD code = GetLastError();
    if ((code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED) || pause.count() > 1024) {
      return false;
    }
    std::this_thread::sleep_for(pause);
  }
  return true;
}

DWORD disposition(File::Access access) {
  if (access == File::Access::read || access == File::Access::change) return OPEN_EXISTING;
  return access == File::Access::update ? OPEN_ALWAYS : CREATE_NEW;
}

Handle open_for_attributes(const fs::path& path, DWORD access = FILE_READ_ATTRIBUTES) {
  return owned(CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

HANDLE native(std::intptr_t handle) {
  return reinterpret_cast<HANDLE>(handle);
}

OVERLAPPED at(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

}  // namespace

File::File(fs::path path, Access access) : path_(std::move(path)) {
  const DWORD rights = GENERIC_READ | (access == Access::read ? 0 : GENERIC_WRITE);
  // The first lets a folder be opened.
  const DWORD flags = (access == Access::read ? FILE_FLAG_BACKUP_SEMANTICS : 0) |
                      (access == Access::scratch ? FILE_FLAG_DELETE_ON_CLOSE : 0);
  const DWORD share = access == Access::scratch ? 0 : kShareAll;
  const bool opened = patiently([&] {
    handle_ = reinterpret_cast<std::intptr_t>(
        CreateFileW(path_.c_str(), rights, share, nullptr, disposition(access), flags, nullptr));
    return native(handle_) != INVALID_HANDLE_VALUE;
  });
  if (!opened) fail_to(disposition(access) == CREATE_NEW ? "create" : "open");
}

File::~File() {
  if (native(handle_) != INVALID_HANDLE_VALUE) CloseHandle(native(handle_));
}

void File::fail_to(const char* action) const {
  const std::error_code error = last_error();
  check(error ? error : make_error_code(std::errc::io_error), action, path_);
  std::terminate();
}

std::uint64_t File::size() const {
  BY_HANDLE_FILE_INFORMATION status{};
  const bool on_disk = GetFileType(native(handle_)) == FILE_TYPE_DISK;
  if (on_disk && GetFileInformationByHandle(native(handle_), &status) == 0) fail_to("examine");
  if (!on_disk || (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    reject(quote_path(path_), " is not a regular file");
  }
  return joined(status.nFileSizeHigh, status.nFileSizeLow);
}

std::size_t File::read_some(std::uint64_t offset, std::span<std::byte> out) const {
  OVERLAPPED place = at(offset);
  DWORD done = 0;
  if (ReadFile(native(handle_), out.data(), static_cast<DWORD>(out.size()), &done, &place) == 0 &&
      GetLastError() != ERROR_HANDLE_EOF) {
    fail_to("read");
  }
  return done;
}

std::size_t File::write_some(std::uint64_t offset, ByteSpan bytes) const {
  OVERLAPPED place = at(offset);
  DWORD done = 0;
  const auto size = static_cast<DWORD>(bytes.size());
  if (WriteFile(native(handle_), bytes.data(), size, &done, &place) == 0 || done == 0) {
    fail_to("write");
  }
  return done;
}

/// Windows starts by itself within a second, and has no call for it.
void File::start_sync() const {}

void File::close(bool sync) {
  if (sync && FlushFileBuffers(native(handle_)) == 0) fail_to("sync");
  if (CloseHandle(native(std::exchange(handle_, -1))) == 0) fail_to("write");
}

/// Windows cannot lock a folder, which is all that is asked for.
bool File::try_lock() {
  locker_ = GetCurrentProcessId();
  return true;
}

void rename_file(const fs::path& from, const fs::path& to) {
  constexpr DWORD kFlags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
  if (!patiently([&] { return MoveFileExW(from.c_str(), to.c_str(), kFlags) != 0; })) {
    check(last_error(), "rename a file to", to);
  }
}

void remove_file(const fs::path& path) {
  const bool removed = patiently([&] {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return false;
    const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return (is_folder ? RemoveDirectoryW(path.c_str()) : DeleteFileW(path.c_str())) != 0;
  });
  if (removed) return;
  const std::error_code error = last_error();
  if (error != std::errc::no_such_file_or_directory) check(error, "remove", path);
}

/// NTFS journals its folders in order, and rename_file() waits for the disk.
void sync_directory(const fs::path& /*path*/) {}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(path_text(entry->path().filename()));
  }
  if (error != std::errc::no_such_file_or_directory) check(error, "list", folder);
  std::sort(names.begin(), names.end());
  return names;
}

bool may_write_into(const fs::path& folder) {
  return open_for_attributes(folder / "", FILE_ADD_FILE) != nullptr;
}

std::optional<std::uint64_t> inode_of(const fs::path& folder) {
  const Handle handle = open_for_attributes(folder);
  BY_HANDLE_FILE_INFORMATION status{};
  if (!handle || GetFileInformationByHandle(handle.get(), &status) == 0) return std::nullopt;
  return joined(status.nFileIndexHigh, status.nFileIndexLow);
}

std::optional<std::int64_t> last_change_of(const fs::path& path) {
  constexpr std::int64_t kTicksPerSecond = 10'000'000;
  constexpr std::int64_t kSecondsFrom1601To1970 = 11'644'473'600;
  const Handle handle = open_for_attributes(path);
  FILE_BASIC_INFO times{};
  if (!handle ||
      GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &times, sizeof times) == 0) {
    return std::nullopt;
  }
  // A copy may keep the time of its original's change, but not that of its creation.
  const std::int64_t ticks = std::max(times.CreationTime.QuadPart, times.ChangeTime.QuadPart);
  return ticks / kTicksPerSecond - kSecondsFrom1601To1970;
}

}  // namespace wavepatch::detail
