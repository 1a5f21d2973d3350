#include "reader/vtk/block_data.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>

#include "reader/vtk/field_arrays.hpp"

namespace wavepatch::vtkio {
namespace {

/// `origin` is where an image has its index 0.
vtkSmartPointer<vtkDataSet> empty_grid(const Geometry& geometry, const Box& points,
                                       const view::Vector& origin, bool rectilinear) {
  if (!rectilinear) {
    vtkNew<vtkImageData> image;
    image->SetExtent(to_extent(points).data());
    image->SetOrigin(origin.data());
    image->SetSpacing(geometry.spacing.data());
    return image.Get();
  }
  std::array<vtkNew<vtkDoubleArray>, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::int64_t i = 0; i < points.size()[axis]; ++i) {
      axes[axis]->InsertNextValue(geometry.coordinate(axis, i));
    }
  }
  vtkNew<vtkRectilinearGrid> grid;
  grid->SetExtent(to_extent(points).data());
  grid->SetXCoordinates(axes[0]);
  grid->SetYCoordinates(axes[1]);
  grid->SetZCoordinates(axes[2]);
  return grid.Get();
}

void add_grid_arrays(const ViewSession& session, const view::Block& block, vtkDataSet* mesh) {
  for (std::size_t f = 0; f < block.arrays.size(); ++f) {
    const FieldInfo& field = session.fields()[f];
    const std::int64_t count = block.geometry.extent(field.centering).volume();
    add_bound_and_fill(mesh, field, block.level);
    add_array(mesh, field, share_array(field, block.arrays[f], count));
  }
}

void set_points(const FieldInfo& field, const std::shared_ptr<std::byte>& positions,
                std::int64_t count, vtkPolyData* output) {
  const vtkNew<vtkPoints> points;
  output->SetPoints(points);
  if (field.components == 3) return points->SetData(share_array(field, positions, count));
  FieldInfo in_space = field;
  in_space.components = 3;
  const vtkSmartPointer<vtkDataArray> array = make_array(in_space, count);
  auto* out = static_cast<std::byte*>(array->GetVoidPointer(0));
  const std::size_t width = size_of(field.type);
  for (std::int64_t i = 0; i < count; ++i) {
    out = std::copy_n(positions.get() + 2 * width * i, 2 * width, out);
    out = std::fill_n(out, width, std::byte{0});
  }
  points->SetData(array);
}

template <class Array>
void set_vertices(std::int64_t count, vtkPolyData* output) {
  std::array<vtkNew<Array>, 2> numbers;
  for (const int i : {0, 1}) {
    if (!numbers[i]->SetNumberOfValues(count + i)) throw std::bad_alloc();
    std::iota(numbers[i]->GetPointer(0), numbers[i]->GetPointer(count + i), 0);
  }
  const vtkNew<vtkCellArray> vertices;
  vertices->SetData(numbers[1].Get(), numbers[0].Get());
  output->SetVerts(vertices);
}

/// VTK draws a vertex unless the cell itself is hidden.
void hide_vertices(const std::byte* mask, std::int64_t count, vtkPolyData* output) {
  const vtkNew<vtkUnsignedCharArray> flags;
  flags->SetName(vtkDataSetAttributes::GhostArrayName());
  if (!flags->SetNumberOfValues(count)) throw std::bad_alloc();
  for (std::int64_t i = 0; i < count; ++i) {
    const bool hidden = (static_cast<int>(mask[i]) & vtkDataSetAttributes::HIDDENPOINT) != 0;
    flags->SetValue(i, hidden ? vtkDataSetAttributes::HIDDENCELL : 0);
  }
  output->GetCellData()->AddArray(flags);
}

vtkSmartPointer<vtkDataSet> vertex_mesh(const ViewSession& session, const view::Block& block) {
  const std::int64_t count = block.geometry.points[0];
  vtkNew<vtkPolyData> mesh;
  for (std::size_t f = 0; f < block.arrays.size(); ++f) {
    const FieldInfo& field = session.fields()[f];
    add_bound_and_fill(mesh, field, 0);
    if (f == 0) {
      set_points(field, block.arrays[0], count, mesh);
      continue;
    }
    add_array(mesh, field, share_array(field, block.arrays[f], count));
    if (detail::is_mask(field)) hide_vertices(block.arrays[f].get(), count, mesh);
  }
  count < INT32_MAX ? set_vertices<vtkTypeInt32Array>(count, mesh)
                    : set_vertices<vtkTypeInt64Array>(count, mesh);
  return mesh.Get();
}

vtkSmartPointer<vtkDataSet> measured_grid(const ViewSession& session, const view::Block& block,
                                          bool rectilinear) {
  auto mesh = empty_grid(block.geometry, block.extent.at_level(block.level),
                         session.grid()->geometry.origin, rectilinear);
  add_grid_arrays(session, block, mesh);
  if (block.owned != block.extent) {
    mesh->GenerateGhostArray(to_extent(block.owned.at_level(block.level)).data());
  }
  return mesh;
}

vtkSmartPointer<vtkDataSet> picture_grid(const ViewSession& session, const view::Block& block,
                                         bool rectilinear) {
  const Geometry& grid = session.grid()->geometry;
  Box points;
  view::Vector origin = grid.origin;
  for (int axis = 0; axis < 3; ++axis) {
    points.lo[axis] = block.extent.lo[axis];
    points.hi[axis] = points.lo[axis] + block.geometry.points[axis];
    if (block.level == 0) continue;
    origin[axis] = block.geometry.origin[axis] -
                   static_cast<double>(points.lo[axis]) * block.geometry.spacing[axis];
  }
  auto mesh = empty_grid(block.geometry, points, origin, rectilinear);
  add_grid_arrays(session, block, mesh);
  return mesh;
}

}  // namespace

Meshes measured_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                       bool rectilinear) {
  Meshes meshes;
  for (const view::Block& block : blocks) {
    meshes.push_back(session.grid() != nullptr ? measured_grid(session, block, rectilinear)
                                               : vertex_mesh(session, block));
  }
  return meshes;
}

Meshes picture_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                      bool rectilinear) {
  Meshes meshes;
  for (const view::Block& block : blocks) {
    vtkDataSet* mesh =
        meshes.emplace_back(session.grid() != nullptr ? picture_grid(session, block, rectilinear)
                                                      : vertex_mesh(session, block));
    const vtkNew<vtkIntArray> mark;
    mark->SetName("ViewDependentLevel");
    mark->InsertNextValue(block.level);
    mesh->GetFieldData()->AddArray(mark);
    for (const FieldInfo& field : session.fields()) declare_ranges(mesh, field);
  }
  return meshes;
}

vtkSmartPointer<vtkDataSet> seam_mesh(const ViewSession& session, const view::Seams& seams) {
  vtkNew<vtkUnstructuredGrid> mesh;
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const view::Vector& point : seams.points) points->InsertNextPoint(point.data());
  mesh->SetPoints(points);
  const std::vector<vtkIdType> corners(seams.connectivity.begin(), seams.connectivity.end());
  const std::int64_t cells = std::ssize(seams.offsets) - 1;
  mesh->Allocate(cells);
  for (std::int64_t cell = 0; cell < cells; ++cell) {
    const std::int64_t count = seams.offsets[cell + 1] - seams.offsets[cell];
    mesh->InsertNextCell(std::array{VTK_TRIANGLE, VTK_TETRA, VTK_PYRAMID}[count - 3], count,
                         &corners[seams.offsets[cell]]);
  }
  for (std::size_t f = 0; f < seams.arrays.size(); ++f) {
    const FieldInfo& field = session.fields()[f];
    const auto array =
        make_array(field, field.centering == Centering::point ? std::ssize(seams.points) : cells);
    std::ranges::copy(seams.arrays[f], static_cast<std::byte*>(array->GetVoidPointer(0)));
    add_array(mesh, field, array);
  }
  return mesh.Get();
}

vtkSmartPointer<vtkDataSet> outline_mesh(const GridInfo& grid) {
  Geometry cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell.points[axis] = std::min<std::int64_t>(grid.geometry.points[axis], 2);
    cell.coordinates[axis] = {grid.geometry.coordinate(axis, 0),
                              grid.geometry.coordinate(axis, grid.geometry.points[axis] - 1)};
  }
  return empty_grid(cell, cell.extent(Centering::point), {}, true);
}

void set_meshes(vtkDataObject* output, const Meshes& meshes, double time, bool rectilinear) {
  output->Initialize();
  if (auto* partitions = vtkPartitionedDataSet::SafeDownCast(output)) {
    for (unsigned i = 0; i < meshes.size(); ++i) partitions->SetPartition(i, meshes[i]);
    // ParaView cannot merge what its ranks draw if one of them has no partition at all.
    if (meshes.empty()) partitions->SetPartition(0, empty_grid({}, {}, {}, rectilinear));
  } else if (!meshes.empty()) {
    output->ShallowCopy(meshes[0]);
  }
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
}

}  // namespace wavepatch::vtkio
