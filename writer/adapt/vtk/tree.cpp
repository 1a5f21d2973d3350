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

  [[nodiscard]] Place of(const VtkData& child) const {
    Place place = *this;
    const bool named = !child.name.empty();
    place.block_name +=
        concat(block.empty() ? "" : "/", named ? child.name : concat("Block", child.index));
    if (named) place.point_set += concat(point_set.empty() ? "" : "/", child.name);
    place.block.push_back(child.index);
    return place;
  }
};

void add_piece(const VtkData& data, const Place& place, Input& input) {
  if (data.kind == VtkData::Kind::points) {
    PointPiece piece = points_of(data, input.annotations);
    piece.set = place.point_set;
    input.add(std::move(piece));
  } else if (data.points > 0 || data.kind == VtkData::Kind::other) {
    GridPiece piece = grid_of(data, input.annotations);
    piece.shape.block = place.block;
    piece.shape.block_name = place.block_name;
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
