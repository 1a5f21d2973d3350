#pragma once

#include "cli/vtk/input.hpp"
#include "core/util/file.hpp"
#include "wavepatch/types.hpp"

// NRRD and MetaImage files. Their headers are read here, so that an axis that is mirrored or
// rotated, or a file that is cut short, is never taken for something else.
namespace wavepatch::cli {

struct Volume {
  enum class Encoding { raw, deflated, text };

  Type type = Type::uint8;
  Index3 size{1, 1, 1};
  std::int64_t components = 1;
  std::array<double, 3> origin{};
  /// From a sample to the next along each axis, in world coordinates.
  std::array<std::array<double, 3>, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  std::filesystem::path data_file;
  std::uint64_t offset = 0;
  /// The samples end with the file, wherever they start.
  bool at_end = false;
  Encoding encoding = Encoding::raw;
  bool big_endian = false;
};

Volume read_nrrd_header(const std::filesystem::path& path);
Volume read_meta_header(const std::filesystem::path& path);

/// The file that a header names. Throws for a list or a pattern of files.
std::filesystem::path data_file_named(const std::filesystem::path& header, const std::string& name);

/// A rank's slab, as an image with one point array.
InputShare read_volume(const Volume& volume, const std::string& name, int rank, int ranks);

}  // namespace wavepatch::cli
