#pragma once

#include <netcdf.h>

#include <array>
#include <mutex>

#include "convert/libraries/translation.hpp"

// What reading and writing through libnetcdf share.
namespace wavepatch::convert::libnetcdf {

/// In the order of `Type`.
constexpr std::array<nc_type, 10> kTypes{NC_BYTE, NC_UBYTE, NC_SHORT,  NC_USHORT, NC_INT,
                                         NC_UINT, NC_INT64, NC_UINT64, NC_FLOAT,  NC_DOUBLE};

/// Throws the library's error, if there is one.
void check(int status);

/// The library is not safe for several threads, even with different files.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_library();

/// An open file.
class Handle {
 public:
  enum class Access { read, create };

  Handle(const std::filesystem::path& path, Access access);
  ~Handle();
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  [[nodiscard]] int id() const { return id_; }
  void close();

 private:
  int id_ = -1;
};

struct VariableId {
  int group = 0;
  int variable = NC_GLOBAL;
};

/// The library wants a pointer even for a variable without dimensions.
std::vector<std::size_t> as_sizes(const std::vector<std::int64_t>& numbers);

std::unique_ptr<ArrayFile> open_file(const std::filesystem::path& path);
std::unique_ptr<NewArrayFile> create_file(const std::filesystem::path& path,
                                          const FileContents& contents);

}  // namespace wavepatch::convert::libnetcdf
