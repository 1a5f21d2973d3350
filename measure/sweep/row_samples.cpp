#include "measure/sweep/row_samples.hpp"

#include <cmath>

#include "measure/errors/decoder.hpp"
#include "measure/sweep/sampling.hpp"

namespace wavepatch::measure {
namespace {

/// Also gives the points that they have, in the order of their new numbers.
Cells cells_among(const Cells& all, const std::vector<std::int64_t>& chosen,
                  std::vector<std::int64_t>& points) {
  const std::vector<std::size_t> starts = face_starts(all);
  Cells cells;
  for (const std::int64_t cell : chosen) {
    cells.types.push_back(all.types[cell]);
    cells.connectivity.insert(cells.connectivity.end(), all.connectivity.data() + all.offsets[cell],
                              all.connectivity.data() + all.offsets[cell + 1]);
    cells.offsets.push_back(std::ssize(cells.connectivity));
    cells.faces.insert(cells.faces.end(), all.faces.data() + starts[cell],
                       all.faces.data() + starts[cell + 1]);
  }
  points = cells.connectivity;
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const auto renumber = [&](std::int64_t& point) {
    point = std::ranges::lower_bound(points, point) - points.begin();
  };
  std::ranges::for_each(cells.connectivity, renumber);
  for (std::size_t next = 0; next < cells.faces.size();) {
    for (std::int64_t faces = cells.faces[next++]; faces > 0;
         --faces, next += cells.faces[next] + 1)
      std::ranges::for_each(std::span(cells.faces).subspan(next + 1, cells.faces[next]), renumber);
  }
  return cells;
}

}  // namespace

std::vector<std::array<double, 3>> places_of(const Mesh& mesh, Centering centering) {
  const std::vector<Decoded> axes = decode_rows(*mesh.find(kPosition));
  const Cells* cells = centering == Centering::cell ? mesh.cells.get() : nullptr;
  std::vector<std::array<double, 3>> places(cells != nullptr ? cells->types.size()
                                                             : axes[0].high.size());
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (cells != nullptr && cells->offsets[row] == cells->offsets[row + 1]) continue;
    const std::size_t point = cells != nullptr ? cells->connectivity[cells->offsets[row]] : row;
    for (std::size_t axis = 0; axis < axes.size() && axis < 3; ++axis)
      places[row][axis] = std::isfinite(axes[axis].high[point]) ? axes[axis].high[point] : 0;
  }
  return places;
}

std::int64_t element_count(const Mesh& mesh) {
  return mesh.cells ? mesh.cells->count() : mesh.find(kPosition)->rows();
}

Mesh sample_of(const Mesh& mesh, std::int64_t elements) {
  // As many as a chunk of an unstructured mesh has.
  constexpr std::int64_t kGroup = 16384;
  std::vector<std::int64_t> chosen;
  for (const std::vector<std::int64_t>& group :
       compact_groups(places_of(mesh, Centering::cell), kGroup, elements))
    chosen.insert(chosen.end(), group.begin(), group.end());
  std::ranges::sort(chosen);
  Mesh sample = mesh;
  std::vector<std::int64_t> points = chosen;
  if (mesh.cells)
    sample.cells = std::make_shared<const Cells>(cells_among(*mesh.cells, chosen, points));
  for (Samples& field : sample.fields)
    field = field.picked(field.info().centering == Centering::cell ? chosen : points);
  return sample;
}

}  // namespace wavepatch::measure
