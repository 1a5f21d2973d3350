#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "wavepatch/support/slabs.hpp"

// NetCDF and HDF5 files, as groups of arrays with attributes. Their libraries are in modules, since
// loading them takes longer than most commands do, and ParaView has an HDF5 of its own. A module
// only translates. Every function throws an Error that gives the cause.
namespace wavepatch::convert {

constexpr const char* kFillAttribute = "_FillValue";

struct ArrayEntry {
  /// With its groups, as in "fields/E/x".
  std::string path;
  /// Of one number, in this machine's byte order. Text has uint8.
  Type type = Type::float32;
  Meaning meaning = Meaning::number;
  /// Slowest axis first, without the parts of a complex number.
  std::vector<std::int64_t> shape{};
  /// Their names, with their groups. Empty if the file has none.
  std::vector<std::string> dimensions{};
  Attributes attributes{};
  /// Of the pieces in which it is compressed. Empty if it has none.
  std::vector<std::int64_t> chunk{};
  /// Why it cannot be read, as for a compound type. Empty if it can.
  std::string obstacle{};

  /// The numbers in one value.
  [[nodiscard]] int parts() const { return meaning == Meaning::complex ? 2 : 1; }
};

inline std::string joined_path(const std::string& group, const std::string& name) {
  return group.empty() ? name : group + '/' + name;
}

struct FileContents {
  std::vector<ArrayEntry> arrays;
  /// The attributes of every group, by its path. That of the root is empty.
  std::map<std::string, Attributes> groups;
  /// The dimensions that can grow.
  std::vector<std::string> unlimited{};
};

/// One thread at a time may use all files of a library. Arrays are numbered as in their contents.
class ArrayFile {
 public:
  ArrayFile() = default;
  virtual ~ArrayFile() = default;
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;

  [[nodiscard]] virtual const FileContents& contents() const = 0;
  /// Packed, and exactly as they are stored.
  virtual void read(std::size_t array, const detail::Slab& slab, void* out) const = 0;
  [[nodiscard]] virtual std::vector<std::string> read_texts(std::size_t array,
                                                            const detail::Slab& slab) const = 0;
};

/// An array with a `chunk` is compressed without loss. One whose first dimension is unlimited grows
/// as it is written.
class NewArrayFile {
 public:
  NewArrayFile() = default;
  virtual ~NewArrayFile() = default;
  NewArrayFile(const NewArrayFile&) = delete;
  NewArrayFile& operator=(const NewArrayFile&) = delete;

  virtual void write(std::size_t array, const detail::Slab& slab, const void* values) = 0;
  virtual void write_texts(std::size_t array, const detail::Slab& slab,
                           const std::vector<std::string>& texts) = 0;
  /// Only then is the file whole.
  virtual void close() = 0;
};

struct ArrayLibrary {
  std::unique_ptr<ArrayFile> (*open)(const std::filesystem::path&);
  /// Replaces the file if there is one.
  std::unique_ptr<NewArrayFile> (*create)(const std::filesystem::path&, const FileContents&);
};

// Each loads its module, or says which build has it.
const ArrayLibrary& netcdf_library();
const ArrayLibrary& hdf5_library();

}  // namespace wavepatch::convert

/// What such a module exports.
extern "C" const wavepatch::convert::ArrayLibrary* wavepatch_array_library();
