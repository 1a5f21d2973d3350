#include "reader/pipeline/cut_cells.hpp"

#include <deque>
#include <unordered_map>

#include "meshes/grid/read/block_plan.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "reader/pipeline/block_data.hpp"
#include "reader/pipeline/field_arrays.hpp"
#include "reader/view/samples.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

/// Its corners, and two points with their entries in the table of points.
constexpr double kBytesPerCell = 200;

std::int64_t offset_in(const Box& box, const Index3& at) {
  const Index3 size = box.size();
  return at[0] - box.lo[0] + size[0] * (at[1] - box.lo[1] + size[1] * (at[2] - box.lo[2]));
}

/// A block, and the grid that it is a part of. Each block of an AMR mesh is a grid of its own.
struct BlockInGrid {
  const view::Block& block;
  const GridInfo& grid;
  /// In the level's indices.
  Box points;
};

class CellGatherer {
 public:
  explicit CellGatherer(const ViewSession& session)
      : fields_(session.fields()), samples_(fields_.size()) {}

  /// Later cells share no point with the earlier ones.
  void start_grid() { numbers_.clear(); }

  /// `cell` is in the level's indices.
  void add(const BlockInGrid& part, const Index3& cell) {
    const view::Block& block = part.block;
    const Geometry& grid = part.grid.geometry;
    const Box& points = part.points;
    const Box around{cell, {cell[0] + 2, cell[1] + 2, cell[2] + 2}};
    for_each_index(around.intersection(points), [&](const Index3& at) {
      const auto [entry, is_new] = numbers_.emplace(offset_in(grid.extent(Centering::point), at),
                                                    std::ssize(positions_) / 3);
      corners_.push_back(entry->second);
      if (!is_new) return;
      for (int axis = 0; axis < 3; ++axis) {
        positions_.push_back(grid.coordinate(axis, at[axis] << block.level));
      }
      add_samples(block, Centering::point, offset_in(points, at));
    });
    const std::int64_t count = std::ssize(corners_) - offsets_.back();
    types_.push_back(count == 8   ? CellType::voxel
                     : count == 4 ? CellType::pixel
                     : count == 2 ? CellType::line
                                  : CellType::vertex);
    offsets_.push_back(std::ssize(corners_));
    add_samples(block, Centering::cell, offset_in(cells_among(points), cell));
  }

  DataSet finish(int level) {
    DataSet mesh{.type = DataType::unstructured,
                 .positions = array_of(std::move(positions_), {}, 3),
                 .offsets = array_of(std::move(offsets_)),
                 .connectivity = array_of(std::move(corners_)),
                 .cell_types = array_of(std::move(types_))};
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      add_bound_and_fill(mesh, fields_[f], level);
      add_array(mesh, fields_[f], field_array(fields_[f], std::move(samples_[f])));
    }
    return mesh;
  }

 private:
  void add_samples(const view::Block& block, Centering centering, std::int64_t offset) {
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      if (fields_[f].centering != centering) continue;
      const std::size_t width = tuple_bytes(fields_[f]);
      const std::byte* first = block.arrays[f].get() + offset * width;
      samples_[f].insert(samples_[f].end(), first, first + width);
    }
  }

  const std::vector<FieldInfo>& fields_;
  std::vector<std::vector<std::byte>> samples_;
  /// By a point's place in the grid, its number in the mesh.
  std::unordered_map<std::int64_t, std::int64_t> numbers_;
  std::vector<double> positions_;
  std::vector<std::int64_t> offsets_{0};
  std::vector<std::int64_t> corners_;
  std::vector<CellType> types_;
};

}  // namespace

DataSet cells_at(const ViewSession& session, std::span<const view::Block> blocks,
                 const view::Places& places, const std::function<void(double)>& check_bytes) {
  CellGatherer gatherer(session);
  std::deque<GridInfo> own_grids;
  std::vector<BlockInGrid> parts;
  for (const view::Block& block : blocks) {
    if (session.grid() != nullptr) {
      parts.push_back({block, *session.grid(), block.extent.at_level(block.level)});
    } else {
      own_grids.push_back({{}, block.geometry, session.amr()->patch, {}});
      parts.push_back({block, own_grids.back(), {{}, block.geometry.points}});
    }
  }
  std::vector<std::vector<Box>> rows(blocks.size());
  double cells = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for_each_row_at(parts[i].grid, blocks[i].level, parts[i].points, places, [&](const Box& row) {
      rows[i].push_back(row);
      cells += static_cast<double>(row.volume());
    });
  }
  // Filters take the list of arrays from the first rank, and skip a mesh without cells.
  if (cells == 0 && !blocks.empty()) {
    const Index3 first = parts[0].points.lo;
    rows[0].push_back({first, {first[0] + 1, first[1] + 1, first[2] + 1}});
  }
  check_bytes(cells * (kBytesPerCell + 4 * tuple_bytes(session.fields())));
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!own_grids.empty()) gatherer.start_grid();
    for (const Box& row : rows[i]) {
      for_each_index(row, [&](const Index3& cell) { gatherer.add(parts[i], cell); });
    }
  }
  return gatherer.finish(blocks.empty() ? 0 : blocks[0].level);
}

}  // namespace wavepatch::vtkio
