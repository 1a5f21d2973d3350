#include "writer/adapt/grids.hpp"

#include <map>
#include <set>
#include <tuple>

#include "core/util/text.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;
using Shapes = std::span<const PieceShape>;

std::vector<PlacedGrid> grids_of_blocks(Shapes shapes) {
  std::map<std::pair<std::vector<unsigned>, std::string>, std::vector<std::size_t>> blocks;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    blocks[{shapes[i].block, shapes[i].block.empty() ? shapes[i].block_name : ""}].push_back(i);
  }
  std::vector<PlacedGrid> grids;
  for (const auto& [block, members] : blocks) {
    const std::string& name = shapes[members[0]].block_name;
    if (auto grid = place_on_one_grid(shapes, members)) {
      grids.emplace_back(std::move(*grid)).name = name;
      continue;
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      auto grid = place_on_one_grid(shapes, {members[i]});
      if (!grid) reject("the coordinates along an axis must all rise or all fall");
      grids.emplace_back(std::move(*grid)).name = concat(name, name.empty() ? "" : "/", "Part", i);
    }
  }
  return grids;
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
  for (auto a = grid.pieces.begin(); a != grid.pieces.end(); ++a) {
    for (auto b = grid.pieces.begin(); b != a; ++b) {
      if (!a->samples(centering).intersection(b->samples(centering)).empty()) return false;
    }
  }
  return true;
}

std::optional<PlacedGrid> join(Shapes shapes, const std::vector<PlacedGrid>& blocks) {
  std::vector<std::size_t> members;
  for (const PlacedGrid& block : blocks) {
    for (const PlacedPiece& piece : block.pieces) members.push_back(piece.index);
  }
  std::optional<PlacedGrid> grid = place_on_one_grid(shapes, members);
  if (!grid) return grid;
  // Rectilinear blocks that do not touch would pass as neighbours however far apart they are.
  const std::vector<ArrayShape>& arrays = shapes[members[0]].arrays;
  const bool needs_cells = grid->geometry.rectilinear() ||
                           std::any_of(arrays.begin(), arrays.end(), [](const ArrayShape& array) {
                             return array.centering == Centering::cell;
                           });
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
      return shapes[other].arrays == shapes[first].arrays &&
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
  make_names_unique(grids);
  return grids;
}

std::vector<Box> supplied_boxes(const PlacedGrid& grid, const PlacedPiece& piece,
                                Centering centering) {
  const auto precedence = [&](const PlacedPiece& of) {
    return std::pair(position_of(of.samples(centering)), of.index);
  };
  if (piece.samples(centering).empty()) return {};
  std::vector<Box> boxes{piece.samples(centering)};
  for (const PlacedPiece& other : grid.pieces) {
    const Box common = other.samples(centering).intersection(piece.samples(centering));
    if (!common.empty() && precedence(other) > precedence(piece)) subtract(boxes, common);
  }
  return boxes;
}

}  // namespace wavepatch::adapt
