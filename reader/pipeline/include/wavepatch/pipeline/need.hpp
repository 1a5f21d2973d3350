#pragma once

#include <optional>
#include <utility>

#include "wavepatch/view.hpp"

namespace wavepatch::vtkio {

/// What one consumer of a reader has to get.
struct Need {
  enum class Kind {
    /// The reader's own output.
    picture,
    /// Without field data, and only the blocks that the planes of `places` cut, if there are any.
    picture_for_filter,
    /// The same with the cells that close contours between levels.
    picture_with_seams,
    /// The picture, which is one block, as a data set that is not partitioned.
    picture_block,
    /// With full resolution at `places`.
    picture_exact_at_places,
    /// The grid's box alone.
    outline,
    /// Data that does not depend on the view, all of it or that at `places`: as partitions,
    exact_blocks,
    /// as one grid, of which only the requested extent is read,
    exact_grid,
    /// as an unstructured grid,
    exact_cells,
    /// or as whichever of the last two is the smaller. Simplify() chooses, and leaves this
    /// only for all of an AMR mesh.
    exact,
    /// All of an AMR mesh as VTK's own kind of AMR, for ParaView's volume of that.
    exact_boxes,
  };
  Kind kind = Kind::picture;
  std::optional<view::Places> places{};
  /// Of an exact grid, only the points with this index along this axis are needed.
  std::optional<std::pair<int, int>> plane{};
  /// It moves all cell data to the points, which an AMR mesh does better itself.
  bool wants_point_values = false;

  /// It gets the picture's blocks as they are, so it must not be measured.
  [[nodiscard]] bool is_only_picture() const {
    return kind == Kind::picture || kind == Kind::picture_for_filter ||
           kind == Kind::picture_with_seams || kind == Kind::picture_block;
  }
  /// Its data changes when the picture is refined.
  [[nodiscard]] bool follows_picture() const {
    return is_only_picture() || kind == Kind::picture_exact_at_places;
  }
  friend bool operator==(const Need&, const Need&) = default;
};

}  // namespace wavepatch::vtkio
