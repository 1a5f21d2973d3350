#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::detail {

/// The system denies access, or is short of something. That says nothing about what a file holds.
class Refusal : public Error {
 public:
  explicit Refusal(const std::string& message) : Error(ErrorKind::io, message) {}
};

/// An open file. Every failure is an Error that names it. Reads and writes are thread-safe.
class File {
 public:
  enum class Access {
    read,
    create,   ///< Fails if the file exists.
    update,   ///< Creates the file if it is missing, and keeps its contents otherwise.
    change,   ///< Fails if the file is missing.
    scratch,  ///< Creates a file that only this user can read, and that goes when it is closed.
  };

  File(fs::path path, Access access);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] std::uint64_t size() const;
  /// A file that ends before `out` is full is damaged.
  void read(std::uint64_t offset, std::span<std::byte> out) const;
  void write(std::uint64_t offset, ByteSpan bytes) const;
  /// Asks the system to start what close() would wait for.
  void start_sync() const;
  /// Reports the errors that network file systems keep until now.
  void close(bool sync);
  /// False if another process holds the lock. Where the file system has no locks, true.
  [[nodiscard]] bool try_lock();

 private:
  /// With the system's latest error.
  [[noreturn]] void fail_to(const char* action) const;
  // These return how many bytes they have moved, which is 0 only at the end of the file.
  [[nodiscard]] std::size_t read_some(std::uint64_t offset, std::span<std::byte> out) const;
  [[nodiscard]] std::size_t write_some(std::uint64_t offset, ByteSpan bytes) const;

  fs::path path_;
  std::intptr_t handle_ = -1;
  /// The process that has locked it, if any.
  std::int64_t locker_ = 0;
};

/// Throws if `error` is set, saying that `path` could not be `action`ed.
void check(const std::error_code& error, const char* action, const fs::path& path);

Bytes read_file(const fs::path& path, std::uint64_t most_bytes);
void write_new_file(const fs::path& path, ByteSpan bytes, bool sync);
void copy_to_new_file(const fs::path& from, const fs::path& to, bool sync);
void rename_file(const fs::path& from, const fs::path& to);
/// A file or an empty directory; it is no error if there is none.
void remove_file(const fs::path& path);
void make_directories(const fs::path& path);
bool path_exists(const fs::path& path);
/// Makes the directory's entries durable.
void sync_directory(const fs::path& path);
/// Sorted. Empty if the folder is missing.
std::vector<std::string> names_in(const fs::path& folder);
bool may_write_into(const fs::path& folder);
/// A folder keeps its inode number when it is renamed, and a copy gets another.
std::optional<std::uint64_t> inode_of(const fs::path& folder);
/// When the file was last written, renamed or copied to here, in seconds since 1970.
std::optional<std::int64_t> last_change_of(const fs::path& path);
/// For names that must differ from every earlier one.
std::uint64_t random_token();

}  // namespace wavepatch::detail
