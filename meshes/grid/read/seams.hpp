#pragma once

#include "meshes/grid/read/block_reader.hpp"

namespace wavepatch::detail {

/// A contour of a stored point field, and the patches that it may pass through.
struct FoundContour {
  view::Contour contour;
  std::vector<bool> patches;

  friend bool operator==(const FoundContour&, const FoundContour&) = default;
};

/// The cells that close the contours on the upper faces of this piece's patches, where the level
/// changes.
view::Seams read_seams(const BlockReader& reader, const Levels& levels,
                       std::span<const FoundContour> contours, const view::Piece& piece);

}  // namespace wavepatch::detail
