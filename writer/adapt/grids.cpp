#include "writer/adapt/grids.hpp"

#include <map>
#include <set>

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/rotation.hpp"
#include "wavepatch/support/text.hpp"
#include "writer/adapt/piece_finder.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;
using Shapes = std::span<const PieceShape>;

/// Curvilinear partitions may be blocks of their own, whose indices have nothing to do with each
/// other. Several of them then start alike, or they leave gaps.
bool are_separate_blocks(Shapes shapes, const PlacedGrid& grid) {
  if (!shapes[grid.pieces[0].index].is_curvilinear) return false;
  // One piece may leave its indices out because they start at 0.
  const auto is_placed = [&](const PlacedPiece& piece) {
    return !shapes[piece.index].lacks_indices;
  };
  if (grid.pieces.size() == 1 || std::ranges::none_of(grid.pieces, is_placed)) return true;
  std::set<Index3> starts;
  double cells = 0;
  for (const PlacedPiece& piece : grid.pieces) {
    if (!piece.cells.empty() && !starts.insert(piece.cells.lo).second) return true;
    cells += real_volume(piece.cells);
  }
  return cells < real_volume(grid.geometry.extent(Centering::cell));
}

/// A curvilinear block needs all the points of its cells, also those that another block owns.
std::optional<PlacedGrid> place_alone(Shapes shapes, std::size_t index) {
  PieceShape shape = shapes[index];
  if (shape.is_curvilinear && !shape.cells.empty()) {
    const Index3& end = shape.cells.hi;
    shape.points = Box{shape.cells.lo, {end[0] + 1, end[1] + 1, end[2] + 1}}.intersection(
        shape.geometry.extent(Centering::point));
  }
  std::optional<PlacedGrid> grid = place_on_one_grid({&shape, 1}, {0});
  if (grid) grid->pieces[0].index = index;
  return grid;
}

/// Of the partitions of one block.
std::vector<PlacedGrid> grids_of(Shapes shapes, const std::vector<std::size_t>& members) {
  std::vector<PlacedGrid> grids;
  for (const std::vector<std::size_t>& group : split_at_gaps(shapes, members)) {
    if (auto grid = place_on_one_grid(shapes, group); grid && !are_separate_blocks(shapes, *grid)) {
      grids.push_back(std::move(*grid));
      continue;
    }
    for (const std::size_t member : group) {
      auto grid = place_alone(shapes, member);
      if (!grid) reject("the coordinates along an axis must all rise or all fall");
      grids.push_back(std::move(*grid));
    }
  }
  const std::string& name = shapes[members[0]].block_name;
  for (std::size_t i = 0; i < grids.size(); ++i) {
    grids[i].name = grids.size() == 1 ? name : concat(name, name.empty() ? "" : "/", "Part", i);
  }
  return grids;
}

std::pair<std::vector<unsigned>, std::string> block_of(const PieceShape& shape) {
  return {shape.block, shape.block.empty() ? shape.block_name : ""};
}

std::vector<PlacedGrid> grids_of_blocks(Shapes shapes) {
  std::map<std::pair<std::vector<unsigned>, std::string>, std::vector<std::size_t>> blocks;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (!shapes[i].points.empty()) blocks[block_of(shapes[i])].push_back(i);
  }
  std::vector<PlacedGrid> grids;
  for (const auto& entry : blocks) {
    for (PlacedGrid& grid : grids_of(shapes, entry.second)) grids.push_back(std::move(grid));
  }
  return grids;
}

/// A piece of nothing but ghosts may be all that covers a part of its block's grid.
void add_ghost_pieces(Shapes shapes, std::vector<PlacedGrid>& grids) {
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (!shapes[i].points.empty()) continue;
    for (PlacedGrid& grid : grids) {
      if (block_of(shapes[grid.pieces[0].index]) == block_of(shapes[i])) {
        place_ghost_piece(shapes, i, grid);
      }
    }
  }
}

/// Every sample is in exactly one piece.
bool is_tiled(const PlacedGrid& grid, Centering centering) {
  const auto volume = [](const Box& box) {
    const Index3 size = box.size();
    return box.empty() ? 0 : 1.0L * size[0] * size[1] * size[2];
  };
  long double sum = 0;
  for (const PlacedPiece& piece : grid.pieces) sum += volume(piece.samples(centering));
  if (sum != volume(grid.geometry.extent(centering))) return false;
  const PieceFinder finder(grid,
                           [&](const PlacedPiece& piece) { return piece.samples(centering); });
  return std::ranges::all_of(grid.pieces, [&](const PlacedPiece& piece) {
    return finder.meeting(piece.samples(centering)).size() <= 1;
  });
}

std::optional<PlacedGrid> join(Shapes shapes, const std::vector<PlacedGrid>& blocks) {
  std::vector<std::size_t> members;
  for (const PlacedGrid& block : blocks) {
    for (const PlacedPiece& piece : block.pieces) members.push_back(piece.index);
  }
  std::optional<PlacedGrid> grid = place_on_one_grid(shapes, members);
  if (!grid) return grid;
  // Rectilinear blocks that do not touch would pass as neighbours however far apart they are.
  const bool needs_cells =
      grid->geometry.rectilinear() || has_centering(shapes[members[0]].arrays, Centering::cell);
  if (!is_tiled(*grid, Centering::cell) && (needs_cells || !is_tiled(*grid, Centering::point))) {
    return std::nullopt;
  }
  grid->name = blocks[0].name;
  return grid;
}

void make_names_unique(std::vector<PlacedGrid>& grids) {
  if (grids.size() == 1) grids[0].name.clear();
  std::set<std::string> taken;
  for (PlacedGrid& grid : grids) {
    const std::string wanted = grid.name;
    for (int copy = 2; !taken.insert(grid.name).second; ++copy) {
      grid.name = concat(wanted, " (", copy, ')');
    }
  }
}

}  // namespace

std::vector<PlacedGrid> assemble_grids(Shapes shapes) {
  std::vector<std::vector<PlacedGrid>> families;
  for (PlacedGrid& block : grids_of_blocks(shapes)) {
    const std::size_t first = block.pieces[0].index;
    auto family = std::find_if(families.begin(), families.end(), [&](const auto& members) {
      const std::size_t other = members[0].pieces[0].index;
      return !shapes[first].is_curvilinear && shapes[other].arrays == shapes[first].arrays &&
             place_on_one_grid(shapes, {other, first});
    });
    (family == families.end() ? families.emplace_back() : *family).push_back(std::move(block));
  }
  std::vector<PlacedGrid> grids;
  for (const std::vector<PlacedGrid>& family : families) {
    if (auto joined = family.size() > 1 ? join(shapes, family) : std::nullopt) {
      grids.push_back(std::move(*joined));
    } else {
      grids.insert(grids.end(), family.begin(), family.end());
    }
  }
  add_ghost_pieces(shapes, grids);
  make_names_unique(grids);
  for (PlacedGrid& grid : grids) {
    Geometry& geometry = grid.geometry;
    if (geometry.is_rotated()) geometry.origin = times(geometry.direction, geometry.origin);
  }
  return grids;
}

}  // namespace wavepatch::adapt
