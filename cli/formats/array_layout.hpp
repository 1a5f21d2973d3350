#pragma once

#include <cstdint>
#include <string>

#include "wavepatch/types.hpp"

namespace wavepatch::cli {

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
};

}  // namespace wavepatch::cli
