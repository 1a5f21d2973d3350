#include "reader/pipeline/block_data.hpp"

#include <numeric>

#include <utility>

#include "reader/pipeline/amr_data.hpp"
#include "reader/pipeline/curvilinear_data.hpp"
#include "reader/pipeline/field_arrays.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/pipeline/cell_data.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::vtkio {
namespace {

DataSet empty_grid(const Geometry& geometry, const Box& points, const view::Vector& origin,
                   bool rectilinear) {
  if (!rectilinear) return {.points = points, .origin = origin, .spacing = geometry.spacing};
  DataSet grid{DataType::rectilinear, points};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> along(points.size()[axis]);
    for (std::int64_t i = 0; i < std::ssize(along); ++i) along[i] = geometry.coordinate(axis, i);
    grid.coordinates[axis] = array_of(std::move(along));
  }
  return grid;
}

template <class Integer>
DataArray numbers_below(std::int64_t count) {
  std::vector<Integer> numbers(count);
  std::iota(numbers.begin(), numbers.end(), Integer{0});
  return array_of(std::move(numbers));
}

/// VTK draws a vertex unless the cell itself is hidden.
DataArray hidden_vertices(const std::byte* mask, std::int64_t count) {
  std::vector<std::uint8_t> flags(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const bool hidden = (static_cast<int>(mask[i]) & detail::hiding_bit(Centering::point)) != 0;
    flags[i] = hidden ? detail::hiding_bit(Centering::cell) : 0;
  }
  return array_of(std::move(flags), detail::kMaskName);
}

DataSet vertex_mesh(const ViewSession& session, const view::Block& block) {
  const std::int64_t count = block.geometry.points[0];
  DataSet mesh{DataType::poly_data};
  for (std::size_t f = 0; f < block.arrays.size(); ++f) {
    const FieldInfo& field = session.fields()[f];
    add_bound_and_fill(mesh, field, 0);
    if (f == 0) {
      mesh.positions = positions_in_space(field, block.arrays[0], count);
      continue;
    }
    add_array(mesh, field, field_array(field, block.arrays[f], count));
    if (detail::is_mask(field))
      mesh.arrays[1].push_back(hidden_vertices(block.arrays[f].get(), count));
  }
  const auto below = count < INT32_MAX ? numbers_below<std::int32_t> : numbers_below<std::int64_t>;
  mesh.offsets = below(count + 1);
  mesh.connectivity = below(count);
  return mesh;
}

DataSet measured_grid(const ViewSession& session, const view::Block& block, bool rectilinear) {
  DataSet mesh = empty_grid(block.geometry, block.extent.at_level(block.level),
                            session.grid()->geometry.origin, rectilinear);
  add_grid_arrays(session, block, mesh);
  if (block.owned != block.extent) mesh.owned = block.owned.at_level(block.level);
  return mesh;
}

DataSet picture_grid(const ViewSession& session, const view::Block& block, bool rectilinear) {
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
  DataSet mesh = empty_grid(block.geometry, points, origin, rectilinear);
  add_grid_arrays(session, block, mesh);
  return mesh;
}

/// For a mesh that has positions, whose blocks are the same whether they are measured or shown.
DataSet positioned_mesh(const ViewSession& session, const view::Block& block, DataType type) {
  if (const UnstructuredInfo* mesh = session.unstructured())
    return cell_mesh(*mesh, session.fields(), block, type);
  return (session.curvilinear() != nullptr ? structured_grid : vertex_mesh)(session, block);
}

}  // namespace

DataSets measured_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                         DataType type) {
  if (type == DataType::amr) return amr_blocks(session, blocks);
  DataSets meshes;
  for (const view::Block& block : blocks) {
    if (session.grid() != nullptr) {
      meshes.push_back(measured_grid(session, block, type == DataType::rectilinear));
    } else if (session.amr() == nullptr) {
      meshes.push_back(positioned_mesh(session, block, type));
    } else if (!block.arrays.empty()) {
      meshes.push_back(amr_image(session, block));
      meshes.back().field_data().push_back(
          array_of<std::int32_t>({block.refinement}, detail::kRefinementArray));
    }
  }
  return meshes;
}

DataSets picture_meshes(const ViewSession& session, std::span<const view::Block> blocks,
                        DataType type) {
  DataSets meshes;
  for (const view::Block& block : blocks) {
    DataSet& mesh = meshes.emplace_back(
        session.grid() != nullptr  ? picture_grid(session, block, type == DataType::rectilinear)
        : session.amr() != nullptr ? amr_image(session, block)
                                   : positioned_mesh(session, block, type));
    mesh.field_data().push_back(array_of<std::int32_t>({block.level}, "ViewDependentLevel"));
    for (const FieldInfo& field : session.fields()) declare_ranges(mesh, field);
  }
  return meshes;
}

DataSet seam_mesh(const ViewSession& session, const view::Seams& seams) {
  std::vector<double> positions;
  for (const view::Vector& point : seams.points)
    positions.insert(positions.end(), point.begin(), point.end());
  std::vector<CellType> types;
  for (std::size_t end = 1; end < seams.offsets.size(); ++end) {
    const std::int64_t corners = seams.offsets[end] - seams.offsets[end - 1];
    types.push_back(
        std::array{CellType::triangle, CellType::tetrahedron, CellType::pyramid}[corners - 3]);
  }
  DataSet mesh{.type = DataType::unstructured,
               .positions = array_of(std::move(positions), {}, 3),
               .offsets = array_of(seams.offsets),
               .connectivity = array_of(seams.connectivity),
               .cell_types = array_of(std::move(types))};
  for (std::size_t f = 0; f < seams.arrays.size(); ++f) {
    add_array(mesh, session.fields()[f], field_array(session.fields()[f], seams.arrays[f]));
  }
  return mesh;
}

DataSet outline_mesh(const view::Hull& bounds) {
  std::vector<double> corners;
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      corners.push_back((corner >> axis & 1) == 0 ? bounds[axis].min : bounds[axis].max);
    }
  }
  return {.type = DataType::unstructured,
          .positions = array_of(std::move(corners), {}, 3),
          .offsets = array_of<std::int64_t>({0, 8}),
          .connectivity = numbers_below<std::int64_t>(8),
          .cell_types = array_of<CellType>({CellType::voxel})};
}

}  // namespace wavepatch::vtkio
