#include "idx/format/header.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

std::string box_text(const Header& header) {
  std::string text;
  for (int axis = 0; axis < header.order.dimensions(); ++axis) {
    text += concat(axis > 0 ? " " : "", header.box.lo[axis], ' ', header.box.hi[axis] - 1);
  }
  return text;
}

/// Unlike (physic_box), a matrix holds the spacing exactly, and also a negative one.
std::string matrix_text(const Geometry& geometry) {
  std::string text;
  for (int row = 0; row < geometry.dimensions; ++row) {
    for (int column = 0; column < geometry.dimensions; ++column) {
      const double spacing = geometry.spacing[row] != 0 ? geometry.spacing[row] : 1;
      text += concat(row == column ? spacing : 0, ' ');
    }
    text += concat(geometry.origin[row], ' ');
  }
  return text + (geometry.dimensions == 3 ? "0 0 0 1" : "0 0 1");
}

/// One to a line and as N*type, which PIDX's reader needs.
std::string fields_text(const Header& header) {
  std::string text;
  std::int64_t components = 0;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    const FieldInfo& field = header.grid.fields[i];
    check_all_components(components += field.components);
    text += concat(i > 0 ? " +\n" : "", header.names[i], ' ', field.components, '*', field.type,
                   header.zip ? " default_compression(zip)" : "", " default_layout(hzorder)");
  }
  return text;
}

std::string time_text(const Header& header) {
  struct Range {
    std::int64_t first, last, stride;
  };
  std::vector<Range> ranges;
  for (const auto& [step, notes] : header.steps) {
    Range* open = ranges.empty() ? nullptr : &ranges.back();
    if (open != nullptr && (open->first == open->last || step == open->last + open->stride)) {
      *open = {open->first, step, step - open->last};
    } else {
      ranges.push_back({step, step, 1});
    }
  }
  if (ranges.size() == 1 && ranges[0].stride == 1) {
    return concat(ranges[0].first, ' ', ranges[0].last, ' ', header.time_template);
  }
  std::string text = header.time_template;
  for (const Range& range : ranges) {
    text += concat(" (", range.first, ',', range.last, ',', range.stride, ')');
  }
  return text;
}

}  // namespace

std::string header_text(const Header& header) {
  const auto key = [](const char* name, const auto& value) {
    return concat('(', name, ")\n", value, '\n');
  };
  std::string text =
      concat(key("version", 6), key("box", box_text(header)),
             key("logic_to_physic", matrix_text(header.grid.geometry)),
             key("fields", fields_text(header)), key("bits", header.order.mask()),
             key("bitsperblock", header.block_bits), key("blocksperfile", header.blocks_per_file),
             key("interleave block", 0), key("time", time_text(header)),
             key("filename_template", header.file_template), key("wavepatch", notes_text(header)));
  if (text.size() > kMostMetadataBytes) {
    fail(ErrorKind::unsupported, "the .idx file would have ", text.size(), " bytes; the limit is ",
         kMostMetadataBytes);
  }
  return text;
}

}  // namespace wavepatch::idx
