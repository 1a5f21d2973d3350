#include "convert/arrays/array_sink.hpp"
#include "convert/vtk/mesh_files.hpp"
#include "convert/vtk/vtk_xml.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Slabs that share their faces, across the slowest axis in use.
std::vector<LevelMesh> slabs_of(const LevelMesh& mesh, std::int64_t most) {
  const Index3 size = mesh.points.size();
  const int axis = size[2] > 1 ? 2 : (size[1] > 1 ? 1 : 0);
  const std::int64_t cells = size[axis] - 1;
  const std::int64_t count = std::clamp<std::int64_t>(cells, 1, most);
  std::vector<LevelMesh> slabs(count, mesh);
  for (std::int64_t i = 0; i < count; ++i) {
    slabs[i].points.lo[axis] = mesh.points.lo[axis] + cells * i / count;
    slabs[i].points.hi[axis] = mesh.points.lo[axis] + cells * (i + 1) / count + 1;
  }
  return slabs;
}

double bytes_of_samples(const GridSelection& grid) {
  double bytes = 0;
  for (const GridField& field : grid.fields) {
    const FieldInfo& info = field.info();
    bytes += real_volume(grid.mesh.samples(grid.info().geometry, info.centering)) *
             static_cast<double>(size_of(info.type) * info.components);
  }
  return bytes;
}

/// VTK's points have three coordinates. write_samples() reads into packed memory.
GridField with_three_axes(const GridField& position) {
  if (position.info().components == 3) return position;
  const auto grid = std::make_shared<GridInfo>(position.grid());
  grid->fields[0].components = 3;
  grid->fields[0].tolerance.push_back(0);
  grid->fields[0].range.push_back({0, 0});
  return {grid, grid->fields[0], {}, [position](Region region) {
            const std::size_t bytes = 3 * size_of(position.info().type);
            std::memset(region.out, 0, region.box.volume() * bytes);
            region.memory.strides = packed_strides(region.box.size(), bytes);
            position.read(region);
          }};
}

GridFileType type_for(const GridSelection& grid, const FileChoice& choice) {
  const Geometry& geometry = grid.info().geometry;
  const std::string& wanted = choice.extension;
  if (grid.is_curvilinear) {
    if (!wanted.empty() && wanted != ".vts")
      refuse_extension("the mesh is curvilinear", ".vts", choice);
    return GridFileType::structured;
  }
  if (geometry.rectilinear()) {
    if (!wanted.empty() && wanted != ".vtr")
      refuse_extension("the grid is rectilinear", ".vtr", choice);
    return GridFileType::rectilinear;
  }
  if (wanted == ".vtr" && !geometry.is_rotated()) return GridFileType::rectilinear;
  if (!wanted.empty() && wanted != ".vti")
    refuse_extension(geometry.is_rotated() ? "the grid is rotated" : "the grid is uniform", ".vti",
                     choice);
  return GridFileType::image;
}

/// Each sample is read once, and goes to every piece that has it.
void write_pieces(const Ranks& ranks, const GridSelection& grid,
                  const std::vector<VtkPiece>& pieces, GridFileType type, double time,
                  SharedFiles& output, int first, const Progress& progress) {
  std::vector<std::vector<SampleTarget>> targets(grid.fields.size());
  ranks.all_do([&] {
    for (int p = 0; p < std::ssize(pieces); ++p) {
      const VtkFrame frame = vtk_frame(grid, pieces[p].mesh, type, time);
      if (p == ranks.rank()) write_frame(frame, output, first + p);
      for (std::size_t f = 0; f < targets.size(); ++f) {
        targets[f].push_back(
            {first + p, frame.offsets[f],
             pieces[p].mesh.samples(grid.info().geometry, grid.fields[f].info().centering)});
      }
    }
  });
  for (std::size_t f = 0; f < targets.size(); ++f) {
    const Box samples = grid.mesh.samples(grid.info().geometry, grid.fields[f].info().centering);
    write_samples(
        ranks, grid.fields[f], at_level_zero(samples, grid.mesh.level), grid.mesh.level, output,
        targets[f], [&](double fraction) {
          progress((static_cast<double>(f) + fraction) / static_cast<double>(targets.size()));
        });
  }
}

}  // namespace

MeshFiles grid_files(const Ranks& ranks, GridSelection grid, const FileChoice& choice) {
  constexpr std::array kExtensions{".vti", ".vtr", ".vts"};
  const GridFileType type = type_for(grid, choice);
  if (grid.is_curvilinear) grid.fields[0] = with_three_axes(grid.fields[0]);
  MeshFiles files{.name = grid.info().name, .bytes = bytes_of_samples(grid)};
  std::vector<VtkPiece> pieces;
  for (const LevelMesh& slab : slabs_of(grid.mesh, choice.has_pieces ? ranks.size() : 1)) {
    files.paths.push_back(
        choice.path(std::ssize(pieces), kExtensions[static_cast<std::size_t>(type)]));
    pieces.push_back({files.paths.back(), slab});
  }
  if (choice.has_pieces) files.summary = vtk_summary(grid, pieces, type, choice.time);
  files.write = [&ranks, grid, pieces, type, time = choice.time](SharedFiles& output, int first,
                                                                 const Progress& progress) {
    write_pieces(ranks, grid, pieces, type, time, output, first, progress);
    return std::int64_t{0};
  };
  return files;
}

}  // namespace wavepatch::convert
