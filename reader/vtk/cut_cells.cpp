#include "reader/vtk/cut_cells.hpp"

#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkUnstructuredGrid.h>

#include <unordered_map>

#include "meshes/grid/read/block_plan.hpp"
#include "meshes/grid/read/place_plan.hpp"
#include "reader/view/samples.hpp"
#include "reader/vtk/field_arrays.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

/// Its corners, and two points with their entries in the table of points.
constexpr double kBytesPerCell = 200;

std::int64_t offset_in(const Box& box, const Index3& at) {
  const Index3 size = box.size();
  return at[0] - box.lo[0] + size[0] * (at[1] - box.lo[1] + size[1] * (at[2] - box.lo[2]));
}

class CellGatherer {
 public:
  explicit CellGatherer(const ViewSession& session)
      : grid_(session.grid()->geometry), fields_(session.fields()), samples_(fields_.size()) {
    points_->SetDataTypeToDouble();
    mesh_->SetPoints(points_);
    mesh_->Allocate();
  }

  /// `cell` is in the level's indices.
  void add(const view::Block& block, const Index3& cell) {
    const Box points = block.extent.at_level(block.level);
    std::array<vtkIdType, 8> corners{};
    int count = 0;
    const Box around{cell, {cell[0] + 2, cell[1] + 2, cell[2] + 2}};
    for_each_index(around.intersection(points), [&](const Index3& at) {
      const auto [entry, is_new] =
          numbers_.emplace(offset_in(grid_.extent(Centering::point), at), std::ssize(numbers_));
      corners[count++] = entry->second;
      if (!is_new) return;
      points_->InsertNextPoint(grid_.coordinate(0, at[0] << block.level),
                               grid_.coordinate(1, at[1] << block.level),
                               grid_.coordinate(2, at[2] << block.level));
      add_samples(block, Centering::point, offset_in(points, at));
    });
    const int type = count == 8   ? VTK_VOXEL
                     : count == 4 ? VTK_PIXEL
                     : count == 2 ? VTK_LINE
                                  : VTK_VERTEX;
    mesh_->InsertNextCell(type, count, corners.data());
    add_samples(block, Centering::cell, offset_in(cells_among(points), cell));
  }

  vtkSmartPointer<vtkDataSet> finish(int level) {
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      const auto count = static_cast<std::int64_t>(samples_[f].size() / tuple_bytes(fields_[f]));
      const vtkSmartPointer<vtkDataArray> array = make_array(fields_[f], count);
      std::ranges::copy(samples_[f], static_cast<std::byte*>(array->GetVoidPointer(0)));
      add_bound_and_fill(mesh_, fields_[f], level);
      add_array(mesh_, fields_[f], array);
    }
    return mesh_.Get();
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

  const Geometry& grid_;
  const std::vector<FieldInfo>& fields_;
  std::vector<std::vector<std::byte>> samples_;
  /// By a point's place in the grid, its number in the mesh.
  std::unordered_map<std::int64_t, vtkIdType> numbers_;
  vtkNew<vtkPoints> points_;
  vtkNew<vtkUnstructuredGrid> mesh_;
};

}  // namespace

vtkSmartPointer<vtkDataSet> cells_at(const ViewSession& session,
                                     std::span<const view::Block> blocks,
                                     const view::Places& places,
                                     const std::function<void(double)>& check_bytes) {
  CellGatherer gatherer(session);
  std::vector<std::vector<Box>> rows(blocks.size());
  double cells = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Box points = blocks[i].extent.at_level(blocks[i].level);
    for_each_row_at(*session.grid(), blocks[i].level, points, places, [&](const Box& row) {
      rows[i].push_back(row);
      cells += static_cast<double>(row.volume());
    });
  }
  // Filters take the list of arrays from the first rank, and skip a mesh without cells.
  if (cells == 0 && !blocks.empty()) {
    const Index3 first = blocks[0].extent.at_level(blocks[0].level).lo;
    rows[0].push_back({first, {first[0] + 1, first[1] + 1, first[2] + 1}});
  }
  check_bytes(cells * (kBytesPerCell + 4 * tuple_bytes(session.fields())));
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for (const Box& row : rows[i]) {
      for_each_index(row, [&](const Index3& cell) { gatherer.add(blocks[i], cell); });
    }
  }
  return gatherer.finish(blocks.empty() ? 0 : blocks[0].level);
}

}  // namespace wavepatch::vtkio
