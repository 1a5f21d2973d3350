#include "writer/adapt/ghosts.hpp"

#include <numeric>

#include "wavepatch/adapt/boxes.hpp"

namespace wavepatch::adapt {
namespace {

constexpr int kPoints = static_cast<int>(Centering::point);
constexpr int kCells = static_cast<int>(Centering::cell);

/// The box around the samples that lack the flag.
Box unflagged(const Box& all, const std::uint8_t* flags, std::uint8_t flag) {
  if (flags == nullptr) return all;
  Box box{all.hi, all.lo};
  const auto is_own = [=](std::uint8_t value) { return (value & flag) == 0; };
  for (std::int64_t z = 0; z < all.hi[2]; ++z) {
    for (std::int64_t y = 0; y < all.hi[1]; ++y, flags += all.hi[0]) {
      const std::span row(flags, all.hi[0]);
      const auto first = std::find_if(row.begin(), row.end(), is_own);
      if (first == row.end()) continue;
      const auto end = std::find_if(row.rbegin(), row.rend(), is_own).base();
      box = {{std::min<std::int64_t>(box.lo[0], first - row.begin()), std::min(box.lo[1], y),
              std::min(box.lo[2], z)},
             {std::max<std::int64_t>(box.hi[0], end - row.begin()), std::max(box.hi[1], y + 1),
              z + 1}};
    }
  }
  return box;
}

/// Many simulations flag only cells. A point that has none but ghost cells around it is a ghost
/// too.
void flag_points_between_ghost_cells(GridPiece& piece) {
  const Index3& size = piece.shape.geometry.points;
  const Box cells = piece.shape.geometry.extent(Centering::cell);
  const auto flags = std::make_shared<std::vector<std::uint8_t>>(Box{{}, size}.volume());
  if (piece.ghosts[kPoints]) std::copy_n(piece.ghosts[kPoints].get(), flags->size(), flags->data());
  const std::uint8_t* of_cells = piece.ghosts[kCells].get();
  for_each_index(piece.shape.points, [&](const Index3& point) {
    const Box around = moved({{-1, -1, -1}, {1, 1, 1}}, point).intersection(cells);
    std::uint8_t of_all = of_cells[place_of(around.lo, cells.hi)] & kDuplicate;
    if (of_all == 0) return;
    for_each_index(around,
                   [&](const Index3& cell) { of_all &= of_cells[place_of(cell, cells.hi)]; });
    (*flags)[place_of(point, size)] |= of_all;
  });
  piece.ghosts[kPoints] = {flags, flags->data()};
}

void summarise_flags(GridPiece& piece, Centering centering) {
  PieceShape& shape = piece.shape;
  const std::uint8_t any =
      flags_in(piece, centering, centering == Centering::point ? shape.points : shape.cells);
  shape.hides[static_cast<int>(centering)] = (any & hidden_flags(centering)) != 0;
  shape.has_inner_ghosts[static_cast<int>(centering)] = (any & kDuplicate) != 0;
}

}  // namespace

void find_own_samples(GridPiece& piece) {
  PieceShape& shape = piece.shape;
  const Box all_points = shape.geometry.extent(Centering::point);
  shape.cells =
      unflagged(shape.geometry.extent(Centering::cell), piece.ghosts[kCells].get(), kDuplicate);
  Box corners = shape.cells;
  for (std::int64_t& end : corners.hi) end += shape.cells.empty() ? 0 : 1;
  shape.points =
      corners.intersection(unflagged(all_points, piece.ghosts[kPoints].get(), kDuplicate));
  // A piece one cell thick may have given all its points to its neighbours.
  if (shape.points.empty() && piece.ghosts[kCells] && !shape.cells.empty()) {
    shape.points = corners.intersection(all_points);
  }
  if (shape.points.empty()) shape.points = shape.cells = {};

  summarise_flags(piece, Centering::cell);
  if (shape.has_inner_ghosts[kCells]) flag_points_between_ghost_cells(piece);
  summarise_flags(piece, Centering::point);
}

std::uint8_t flags_in(const GridPiece& piece, Centering centering, const Box& box) {
  const std::uint8_t* flags = piece.ghosts[static_cast<int>(centering)].get();
  if (flags == nullptr || box.empty()) return 0;
  const Index3 size = piece.shape.geometry.extent(centering).hi;
  std::uint8_t any = 0;
  for_each_index({box.lo, {box.lo[0] + 1, box.hi[1], box.hi[2]}}, [&](const Index3& start) {
    const std::uint8_t* row = flags + place_of(start, size);
    any = std::accumulate(row, row + box.size()[0], any, std::bit_or<std::uint8_t>());
  });
  return any;
}

}  // namespace wavepatch::adapt
