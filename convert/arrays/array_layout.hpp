#pragma once

#include <cstdint>
#include <string>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::convert {

/// How one array lies in a file.
struct ArrayLayout {
  Type type = Type::float32;
  Index3 size{1, 1, 1};
  int dimensions = 3;
  int components = 1;
  std::uint64_t header_bytes = 0;
  bool big_endian = false;
  /// z varies fastest and the component slowest, instead of the other way round.
  bool fortran_order = false;
  /// Unless it is 0, two Fortran markers of 4 bytes interrupt the samples after every so many
  /// bytes.
  std::uint64_t subrecord_bytes = 0;
  /// Each pair of components is one complex number.
  bool is_complex = false;
};

/// A double, since a header may promise more than an integer holds.
double array_bytes(const ArrayLayout& layout);
/// Such as "6 x 5 x 4 float32 take 480".
std::string describe_array_size(const ArrayLayout& layout);

/// Throws unless the file has just the bytes that the layout needs.
void check_data_size(const ArrayLayout& layout, std::uint64_t file_size);

/// Reads from the byte `at` of the samples on, and leaves the byte order as it is.
void read_array_bytes(const detail::File& file, const ArrayLayout& layout, std::uint64_t at,
                      std::span<std::byte> out);

/// Reads the box in the longest runs that the file has, and keeps the file's order of axes.
std::vector<detail::ConstView> load_box(const detail::File& file, const ArrayLayout& layout,
                                        const Box& box, detail::Buffer& buffer);

}  // namespace wavepatch::convert
