#include "wavepatch/adapt/grid_layout.hpp"

#include "wavepatch/adapt/boxes.hpp"
#include "writer/adapt/grids.hpp"
#include "writer/adapt/piece_finder.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

struct AllPieces {
  std::vector<PieceShape> shapes;
  /// Of each, its rank and its place among that rank's.
  std::vector<std::pair<int, std::size_t>> homes;
};

AllPieces unpacked(ByteSpan bytes) {
  AllPieces all;
  for (ByteReader in(bytes); !in.done();) {
    const int rank = in.get<int>();
    const bool follows = !all.homes.empty() && all.homes.back().first == rank;
    all.homes.emplace_back(rank, follows ? all.homes.back().second + 1 : 0);
    all.shapes.push_back(get_shape(in));
  }
  return all;
}

/// What the piece has of the grid, ghosts included.
Box held_box(const PlacedGrid& grid, const PlacedPiece& piece, const PieceShape& shape,
             Centering centering) {
  for (int axis = 0; axis < 3 && centering == Centering::cell; ++axis) {
    if (shape.geometry.points[axis] == 1 && grid.geometry.points[axis] > 1) return {};
  }
  return moved(shape.geometry.extent(centering), piece.first_point)
      .intersection(grid.geometry.extent(centering));
}

std::vector<Box> ghost_boxes(const PlacedGrid& grid, const PlacedPiece& piece, const AllPieces& all,
                             Centering centering, std::span<const PlacedPiece* const> near) {
  const Box held = held_box(grid, piece, all.shapes[piece.index], centering);
  if (held.empty()) return {};
  std::vector<Box> boxes{held};
  for (const PlacedPiece* other : near) subtract(boxes, other->samples(centering));
  for (const PlacedPiece* other : near) {
    if (boxes.empty() || other->index >= piece.index) continue;
    subtract(boxes, held_box(grid, *other, all.shapes[other->index], centering));
  }
  return boxes;
}

bool is_face(const Box& points, const Geometry& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (points.size()[axis] == 1 && grid.points[axis] > 1) return true;
  }
  return false;
}

Share share_of(const PlacedGrid& grid, const PlacedPiece& piece, const AllPieces& all,
               Centering centering, bool has_values, std::span<const PlacedPiece* const> near) {
  Share share;
  if (has_values) share.ghost_boxes = ghost_boxes(grid, piece, all, centering, near);
  const Box& mine = piece.samples(centering);
  if (mine.empty()) return share;
  const auto precedes = [&](const PlacedPiece* a, const PlacedPiece* b) {
    return std::pair(position_of(a->samples(centering)), a->index) >
           std::pair(position_of(b->samples(centering)), b->index);
  };
  std::vector<const PlacedPiece*> suppliers;
  for (const PlacedPiece* other : near) {
    if (!other->samples(centering).intersection(mine).empty() && precedes(other, &piece)) {
      suppliers.push_back(other);
    }
  }
  std::sort(suppliers.begin(), suppliers.end(), precedes);
  share.boxes = {mine};
  for (const PlacedPiece* other : suppliers) {
    const Box common = other->samples(centering).intersection(mine);
    const bool on_face = centering == Centering::point && is_face(common, grid.geometry);
    for (const Box& box : share.boxes) {
      if (!has_values || box.intersection(common).empty()) continue;
      const auto [rank, index] = all.homes[other->index];
      share.overlaps.push_back(
          {rank, index, other->first_point, box.intersection(common), on_face});
    }
    subtract(share.boxes, common);
  }
  return share;
}

AssembledGrid summarise(const PlacedGrid& grid, const AllPieces& all, int rank) {
  AssembledGrid result{grid.name, grid.geometry};
  result.is_curvilinear = all.shapes[grid.pieces[0].index].is_curvilinear;
  for (const PlacedPiece& piece : grid.pieces) {
    if (piece.points.empty()) continue;
    const PieceShape& shape = all.shapes[piece.index];
    result.arrays.insert(shape.arrays.begin(), shape.arrays.end());
    for (int i = 0; i < 2; ++i) result.hides[i] = result.hides[i] || shape.hides[i];
  }
  // A piece's cells have the indices of some of its points.
  const auto points_of = [&](const PlacedPiece& piece) {
    return held_box(grid, piece, all.shapes[piece.index], Centering::point);
  };
  const PieceFinder finder(grid, points_of);
  for (const PlacedPiece& piece : grid.pieces) {
    if (all.homes[piece.index].first != rank) continue;
    const std::vector<const PlacedPiece*> near = finder.meeting(points_of(piece));
    OwnPiece own{all.homes[piece.index].second, piece.first_point};
    for (const Centering centering : {Centering::point, Centering::cell}) {
      own.shares[static_cast<int>(centering)] =
          share_of(grid, piece, all, centering, has_centering(result.arrays, centering), near);
    }
    result.own.push_back(std::move(own));
  }
  return result;
}

std::uint64_t count_irregular(const AssembledGrid& grid, const std::vector<GridPiece>& pieces) {
  std::uint64_t count = 0;
  for (const OwnPiece& own : grid.own) {
    for (int i = 0; i < 2; ++i) {
      count += own.shares[i].ghost_boxes.size() + own.shares[i].overlaps.size() +
               (pieces[own.index].shape.has_inner_ghosts[i] ? 1 : 0);
    }
  }
  return count;
}

}  // namespace

void GridLayout::update(const Ranks& ranks, const std::vector<GridPiece>& pieces) {
  Bytes mine;
  ranks.all_do([&] {
    for (const GridPiece& piece : pieces) {
      put(mine, ranks.rank());
      put_shape(mine, piece.shape);
    }
  });
  std::uint64_t changed = own_shapes_ != mine ? 1 : 0;
  ranks.sum({&changed, 1});
  if (changed == 0) return;

  own_shapes_.reset();
  grids_.clear();
  const Bytes of_all = ranks.concatenate(mine, true);
  std::uint64_t irregular = 0;
  ranks.all_do([&] {
    const AllPieces all = unpacked(of_all);
    for (const PlacedGrid& grid : assemble_grids(all.shapes)) {
      grids_.push_back(summarise(grid, all, ranks.rank()));
      irregular += count_irregular(grids_.back(), pieces);
    }
  });
  ranks.sum({&irregular, 1});
  is_regular_ = irregular == 0;
  own_shapes_ = std::move(mine);
}

}  // namespace wavepatch::adapt
