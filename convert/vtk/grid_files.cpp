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

double bytes_of_field(const GridSelection& grid, const FieldInfo& field) {
  return real_volume(grid.mesh.samples(grid.info().geometry, field.centering)) *
         static_cast<double>(size_of(field.type) * field.components);
}

double bytes_of_samples(const GridSelection& grid) {
  double bytes = 0;
  for (const GridField& field : grid.fields) bytes += bytes_of_field(grid, field.info());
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
void write_raw_field(const Ranks& ranks, const GridSelection& grid, const GridField& field,
                     const std::vector<VtkPiece>& pieces, std::vector<VtkFileWriter>& files,
                     const MeshOutput& output) {
  const auto samples_in = [&](const LevelMesh& mesh) {
    return mesh.samples(grid.info().geometry, field.info().centering);
  };
  std::vector<SampleTarget> targets;
  targets.reserve(pieces.size());
  for (int p = 0; p < std::ssize(pieces); ++p)
    targets.push_back({output.first + p, files[p].leave_room(), samples_in(pieces[p].mesh)});
  write_samples(ranks, field, at_level_zero(samples_in(grid.mesh), grid.mesh.level),
                grid.mesh.level, output.files, targets, output.progress);
}

/// Samples are decoded patch by patch, and compressed row by row. A layer of patches may not fit in
/// memory, so a file lies between the two.
void write_compressed_field(const Ranks& ranks, const GridSelection& grid, const GridField& field,
                            const std::vector<VtkPiece>& pieces, std::vector<VtkFileWriter>& files,
                            const MeshOutput& output) {
  constexpr double kShareOfDecoding = 0.1;
  const FieldInfo& info = field.info();
  const Box all = grid.mesh.samples(grid.info().geometry, info.centering);
  output.scratch.make(1, [&](SharedFiles& scratch) {
    write_samples(ranks, field, at_level_zero(all, grid.mesh.level), grid.mesh.level, scratch,
                  {{0, 0, all}}, [&](double part) { output.progress(kShareOfDecoding * part); });
  });
  const Index3 strides = packed_strides(all.size(), size_of(info.type) * info.components);
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const Box slab = pieces[p].mesh.samples(grid.info().geometry, info.centering);
    std::uint64_t start = 0;
    for (int axis = 0; axis < 3; ++axis) start += (slab.lo[axis] - all.lo[axis]) * strides[axis];
    files[p].write_together(
        ranks,
        [&](std::uint64_t at, std::span<std::byte> out) {
          File(output.scratch.path(0), File::Access::read).read(start + at, out);
        },
        [&](double part) {
          const double done = (static_cast<double>(p) + part) / static_cast<double>(pieces.size());
          output.progress(kShareOfDecoding + (1 - kShareOfDecoding) * done);
        });
  }
  output.scratch.remove(0);
}

void write_pieces(const Job& job, const GridSelection& grid, const std::vector<VtkPiece>& pieces,
                  GridFileType type, const std::string& step_values, const MeshOutput& output) {
  const Ranks& ranks = job.ranks;
  std::vector<VtkFileWriter> files;
  ranks.all_do([&] {
    for (int p = 0; p < std::ssize(pieces); ++p) {
      files.emplace_back(vtk_frame(job.request, grid, pieces[p].mesh, type, step_values),
                         output.files, output.first + p);
    }
  });
  const auto write_field =
      VtkFrame(job.request).is_compressed() ? write_compressed_field : write_raw_field;
  const double total = bytes_of_samples(grid);
  double done = 0;
  for (const GridField& field : grid.fields) {
    const double bytes = bytes_of_field(grid, field.info());
    const Progress progress = [&](double part) { output.progress((done + part * bytes) / total); };
    write_field(ranks, grid, field, pieces, files,
                {output.files, output.first, output.scratch, progress});
    done += bytes;
  }
  ranks.all_do([&] {
    if (ranks.rank() < std::ssize(files)) files[ranks.rank()].finish();
  });
}

}  // namespace

MeshFiles grid_files(const Job& job, GridSelection grid, const FileChoice& choice) {
  constexpr std::array kExtensions{".vti", ".vtr", ".vts"};
  const GridFileType type = type_for(grid, choice);
  if (grid.is_curvilinear) grid.fields[0] = with_three_axes(grid.fields[0]);
  MeshFiles files{.name = grid.info().name, .bytes = bytes_of_samples(grid)};
  files.work = files.bytes / sizeof(float);
  std::vector<VtkPiece> pieces;
  for (const LevelMesh& slab : slabs_of(grid.mesh, choice.has_pieces ? job.ranks.size() : 1)) {
    files.paths.push_back(
        choice.path(std::ssize(pieces), kExtensions[static_cast<std::size_t>(type)]));
    pieces.push_back({files.paths.back(), slab});
  }
  if (choice.has_pieces) files.summary = vtk_summary(grid, pieces, type, *choice.step_values);
  files.write = [&job, grid, pieces, type, values = choice.step_values](const MeshOutput& output) {
    write_pieces(job, grid, pieces, type, *values, output);
    return std::int64_t{0};
  };
  return files;
}

}  // namespace wavepatch::convert
