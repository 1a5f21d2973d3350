#include "convert/arrays/formats.hpp"

#include "convert/arrays/array_sink.hpp"
#include "convert/arrays/array_source.hpp"
#include "convert/pipeline/box_source.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {

FileFormat raw_format() {
  return {.name = "an array file",
          .extensions = {".raw"},
          .holds_one_field = true,
          .takes_layout = true,
          .takes_byte_order = true,
          .open = open_file<describe_array_file>,
          .write = write_array_file,
          .check_input = check_raw_layout};
}

FileFormat npy_format() {
  return {.name = "an array file",
          .extensions = {".npy"},
          .holds_one_field = true,
          .takes_layout = true,
          .open = open_file<describe_array_file>,
          .write = write_array_file};
}

}  // namespace wavepatch::convert
