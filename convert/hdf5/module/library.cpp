#include "convert/hdf5/module/files.hpp"

const wavepatch::convert::ArrayLibrary* wavepatch_array_library() {
  using namespace wavepatch::convert;
  static const ArrayLibrary library{hdf5::open_stored_file, hdf5::create_file};
  return &library;
}
