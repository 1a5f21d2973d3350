#include "convert/hdf5/formats.hpp"

namespace wavepatch::convert {

FileFormat hdf5_format() {
  return {.name = "an HDF5 file", .extensions = {".h5"}};
}

FileFormat vtkhdf_format() {
  return {.name = "a VTKHDF file", .extensions = {".vtkhdf"}};
}

}  // namespace wavepatch::convert
