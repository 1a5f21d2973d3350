#pragma once

#include "convert/arrays/file_array.hpp"
#include "wavepatch/info.hpp"

// NRRD and MetaImage files: one array, and a header of text. Teem and VTK would read the whole
// array into memory.
namespace wavepatch::convert {

struct Volume {
  enum class Encoding { raw, deflated, text };

  /// Its header_bytes come before the encoded data.
  ArrayLayout layout;
  std::array<double, 3> origin{};
  /// From a sample to the next along each axis, in world coordinates.
  std::array<std::array<double, 3>, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  std::filesystem::path data_file;
  Encoding encoding = Encoding::raw;
  /// Decoded bytes before the samples; or -1 - N, where the samples end N bytes before the data.
  std::int64_t skip = 0;
  /// The header places the samples within other data, so that more may follow them.
  bool may_hold_more = false;
  /// The line of the header that would say so, for messages.
  const char* skip_nothing = "";

  /// Throws if no field is that large.
  void set_shape(std::span<const std::int64_t> sizes, std::int64_t components);
  /// Throws for a rotated volume.
  [[nodiscard]] Geometry geometry() const;
};

Volume read_nrrd_header(const std::filesystem::path& path);
Volume read_meta_header(const std::filesystem::path& path);

/// Throws if the data file is far too short for the samples. It reads none of them.
void check_volume_fits(const Volume& volume);

/// Checks all the data, and makes at least the box `rows` readable. That box spans the x axis.
FileArray open_volume(const Volume& volume, const Box& rows, ScratchFile& scratch);

}  // namespace wavepatch::convert
