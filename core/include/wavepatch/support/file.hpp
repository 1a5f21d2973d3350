#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <system_error>

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

namespace fs = std::filesystem;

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
    create,  ///< Fails if the file exists.
    update,  ///< Creates the file if it is missing, and keeps its contents otherwise.
    change,  ///< Fails if the file is missing.
  };

  File(fs::path path, Access access);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] std::uint64_t size() const;
  /// A file that ends before `out` is full is damaged.
  void read(std::uint64_t offset, std::span<std::byte> out) const;
  void write(std::uint64_t offset, ByteSpan bytes) const;
  /// Reports the errors that network file systems keep until now.
  void close(bool sync);
  /// False if another process holds the lock. Where the file system has no locks, true.
  [[nodiscard]] bool try_lock();

 private:
  [[noreturn]] void fail_to(const char* action) const;

  fs::path path_;
  int descriptor_ = -1;
  /// The process that has locked it, if any.
  int locker_ = 0;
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
/// For names that must differ from every earlier one.
std::uint64_t random_token();

}  // namespace wavepatch::detail
