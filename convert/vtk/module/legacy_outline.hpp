#pragma once

#include "convert/vtk/module/legacy_stream.hpp"

// VTK's legacy readers trust a file. They allocate what it promises, and hand out unset memory
// where it ends early. So the file's sections are walked first.
namespace wavepatch::convert {

struct LegacyHeader {
  enum class Kind { image, rectilinear, structured, unstructured, poly_data };

  Kind kind = Kind::image;
  int major_version = 0;
  std::string title;
  bool is_binary = false;

  /// Its points have no coordinates of their own.
  [[nodiscard]] bool is_grid() const { return kind == Kind::image || kind == Kind::rectilinear; }
};

/// A point or cell array whose numbers are just what the file has.
struct LegacyArray {
  std::string name;
  Centering centering = Centering::point;
  Type type = Type::float32;
  int components = 1;
  std::int64_t tuples = 0;
  /// Offsets in the file, of all that belongs to it and of its first value.
  std::uint64_t begin = 0;
  std::uint64_t values = 0;
  std::uint64_t end = 0;
  /// It is one of those that a FIELD counts.
  bool is_in_field = false;
};

struct LegacyOutline {
  /// In the order of the file.
  std::vector<LegacyArray> arrays;
  /// Point or cell arrays that VTK interprets, such as bits, colours, ids and ghost flags.
  bool has_other_arrays = false;
};

LegacyHeader read_legacy_header(LegacyStream& in);
/// Of what follows the header. Throws unless every section is whole and fits the others.
LegacyOutline read_legacy_outline(LegacyStream& in, const LegacyHeader& header);

}  // namespace wavepatch::convert
