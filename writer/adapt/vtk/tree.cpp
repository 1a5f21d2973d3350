#include "wavepatch/support/amr.hpp"
#include "writer/adapt/vtk/parts.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// Where in a collection a piece is.
struct Place {
  std::vector<unsigned> block;
  std::string block_name;
  /// Only the names that were given, since simulations often make a nameless block per rank.
  std::string point_set;

  /// The name of the parent, which is that of the mesh if this is one of its boxes.
  std::string parent_name;

  [[nodiscard]] Place of(const VtkData& child) const {
    Place place = *this;
    place.parent_name = block_name;
    const bool named = !child.name.empty();
    place.block_name +=
        concat(block.empty() ? "" : "/", named ? child.name : concat("Block", child.index));
    if (named) place.point_set += concat(point_set.empty() ? "" : "/", child.name);
    place.block.push_back(child.index);
    return place;
  }
};

/// A dataset's AMR meshes are 3D or lie in x and y. Other boxes are stored as grids.
std::optional<int> refinement_of(const VtkData& box) {
  if (box.kind != VtkData::Kind::image || is_rotated(box) || box.extent[0] == box.extent[1] ||
      box.extent[2] == box.extent[3])
    return std::nullopt;
  const auto marker = std::ranges::find(box.arrays[2], kRefinementArray, &VtkArray::name);
  if (marker == box.arrays[2].end() || marker->type != Type::int32 || marker->tuples != 1)
    return box.refinement;
  return static_cast<int>(real_at(*marker, 0));
}

void add_piece(const VtkData& data, const Place& place, Input& input) {
  if (data.kind == VtkData::Kind::points) {
    PointPiece piece = points_of(data, input.annotations);
    piece.set = place.point_set;
    input.add(std::move(piece));
  } else if (data.kind == VtkData::Kind::unstructured || data.kind == VtkData::Kind::poly_data) {
    CellPiece piece = cells_of(data, input.annotations);
    piece.shape.name = place.point_set;
    piece.block = place.block;
    input.add(std::move(piece));
  } else if (data.points > 0 || data.kind == VtkData::Kind::other) {
    GridPiece piece = grid_of(data, input.annotations);
    piece.shape.block = place.block;
    piece.refinement = refinement_of(data);
    piece.is_always_amr = true;
    piece.shape.block_name =
        piece.refinement && data.refinement ? place.parent_name : place.block_name;
    input.add(std::move(piece));
  }
}

void add_tree(const VtkData& data, const Place& place, Input& input) {
  add_field_arrays(data, place.block_name, input);
  const bool has_blocks = data.kind == VtkData::Kind::blocks;
  for (const VtkData& child : data.children)
    add_tree(child, has_blocks ? place.of(child) : place, input);
  if (has_blocks || data.kind == VtkData::Kind::partitions) return;
  in_context([&] { return place.block.empty() ? "the input" : quote(place.block_name); },
             [&] { add_piece(data, place, input); });
}

}  // namespace

void add_vtk_data(const VtkData& data, Input& input) {
  add_tree(data, {}, input);
}

}  // namespace wavepatch::adapt
