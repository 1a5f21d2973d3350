#include "reader/pipeline/rotation.hpp"

#include "reader/pipeline/field_arrays.hpp"
#include "wavepatch/support/rotation.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using detail::Rotation;

std::optional<Rotation> rotation_of(const ViewSession* session) {
  if (session == nullptr || session->grid() == nullptr || !session->grid()->geometry.is_rotated())
    return std::nullopt;
  return Rotation(session->grid()->geometry);
}

void turn_back(view::Camera& camera, const Rotation& rotation) {
  for (std::size_t row = 0; row < 4; ++row) {
    view::Plane entries{};
    std::copy_n(&camera.matrix[4 * row], 4, entries.begin());
    std::ranges::copy(rotation.plane_to_grid(entries), &camera.matrix[4 * row]);
  }
  const view::Vector eye = rotation.to_grid({camera.eye[0], camera.eye[1], camera.eye[2]});
  // A direction is the difference of two points.
  const view::Vector from = camera.eye[3] == 0 ? rotation.to_grid({}) : view::Vector();
  for (int axis = 0; axis < 3; ++axis) camera.eye[axis] = eye[axis] - from[axis];
}

template <class T>
std::vector<T> copy_of(const DataArray& array) {
  const auto* first = reinterpret_cast<const T*>(array.values.get());
  return {first, first + array.count * array.components};
}

/// VTK's voxels and pixels must lie along x, y and z.
void rotate_cells(DataSet& mesh, const Rotation& rotation) {
  using enum CellType;
  std::vector<double> positions = copy_of<double>(mesh.positions);
  for (std::size_t at = 0; at < positions.size(); at += 3)
    std::ranges::copy(rotation.to_world({positions[at], positions[at + 1], positions[at + 2]}),
                      &positions[at]);
  std::vector<CellType> types = copy_of<CellType>(mesh.cell_types);
  std::vector<std::int64_t> points = copy_of<std::int64_t>(mesh.connectivity);
  const std::vector<std::int64_t> offsets = copy_of<std::int64_t>(mesh.offsets);
  for (std::size_t cell = 0; cell < types.size(); ++cell) {
    const auto type = types[cell];
    if (type != voxel && type != pixel) continue;
    types[cell] = type == voxel ? hexahedron : quad;
    for (std::int64_t at = offsets[cell]; at < offsets[cell + 1]; at += 4)
      std::swap(points[at + 2], points[at + 3]);
  }
  mesh.positions = array_of(std::move(positions), {}, 3);
  mesh.cell_types = array_of(std::move(types));
  mesh.connectivity = array_of(std::move(points));
}

}  // namespace

view::Focus before_rotation(view::Focus focus, const ViewSession* session) {
  const std::optional<Rotation> rotation = rotation_of(session);
  if (!rotation) return focus;
  for (view::Drawing& drawing : focus.drawings) {
    turn_back(drawing.camera, *rotation);
    for (view::Plane& plane : drawing.planes) plane = rotation->plane_to_grid(plane);
  }
  if (focus.region) focus.region = rotation->around_in_grid(*focus.region);
  return focus;
}

std::optional<view::Places> before_rotation(std::optional<view::Places> places,
                                            const ViewSession* session) {
  const std::optional<Rotation> rotation = rotation_of(session);
  if (!rotation || !places) return places;
  for (view::Plane& plane : places->planes) plane = rotation->plane_to_grid(plane);
  for (view::Probe& probe : places->probes) {
    // The corners of the cube around it are less than twice as far as its faces.
    probe = {rotation->to_grid(probe.from), rotation->to_grid(probe.to), 2 * probe.radius};
  }
  return places;
}

void rotate(DataSets& parts, const ViewSession* session) {
  const std::optional<Rotation> rotation = rotation_of(session);
  if (!rotation) return;
  for (DataSet& part : parts) {
    if (part.type == DataType::rectilinear)
      detail::reject("the grid is rotated in this step and rectilinear in the first or last");
    if (part.type == DataType::unstructured) rotate_cells(part, *rotation);
    part.origin = rotation->to_world(part.origin);
    part.direction = session->grid()->geometry.direction;
  }
}

}  // namespace wavepatch::vtkio
