#include "convert/vtk/vtk_sink.hpp"

#include "convert/arrays/array_sink.hpp"
#include "convert/dataset/amr_selection.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "convert/vtk/vtk_xml.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

struct StepFiles {
  StepEntry entry;
  GridSelection grid;
  bool rectilinear = false;
  std::vector<VtkPiece> pieces;
  /// The place of the first piece among all files of the output.
  int first_file = 0;
};

bool has_pieces(std::string_view extension) {
  return extension == ".pvti" || extension == ".pvtr";
}

GridSelection only_grid(const Step& step, const Request& request) {
  std::vector<GridSelection> grids = select_grids(step, request, true);
  if (grids.empty()) reject("step ", step.info().step, " has no fields");
  if (grids.size() > 1) {
    reject(
        "a VTK file holds one grid, so name one with --grid: ",
        step.info().amr.empty() ? list_names(step.info().grids) : list_names(step.info().meshes));
  }
  return std::move(grids[0]);
}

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

StepFiles plan_files(const Step& step, const Request& request, int ranks) {
  const std::string extension = extension_of(request.output);
  StepFiles files{{step.info().step, step.info().time}, only_grid(step, request), false, {}};
  const bool stretched = files.grid.info().geometry.rectilinear();
  if (stretched && (extension == ".vti" || extension == ".pvti")) {
    reject("the grid is rectilinear, so the output's name must end in ",
           extension == ".vti" ? ".vtr" : ".pvtr");
  }
  files.rectilinear = stretched || extension == ".vtr" || extension == ".pvtr";
  const auto beside_output = [&](std::int64_t number) {
    return concat(fs::path(request.output).replace_extension().string(), '_', number,
                  files.rectilinear ? ".vtr" : ".vti");
  };
  if (has_pieces(extension)) {
    for (const LevelMesh& slab : slabs_of(files.grid.mesh, ranks)) {
      files.pieces.push_back({beside_output(std::ssize(files.pieces)), slab});
    }
  } else {
    files.pieces.push_back(
        {extension == ".pvd" ? beside_output(files.entry.step) : request.output, files.grid.mesh});
  }
  return files;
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

/// Each sample is read once, and goes to every piece that has it.
void write_pieces(const Ranks& ranks, const StepFiles& files, SharedFiles& output,
                  const std::function<void(double)>& progress) {
  const GridSelection& grid = files.grid;
  std::vector<std::vector<SampleTarget>> targets(grid.fields.size());
  ranks.all_do([&] {
    for (int p = 0; p < std::ssize(files.pieces); ++p) {
      const VtkPiece& piece = files.pieces[p];
      const VtkFrame frame = vtk_frame(grid, piece.mesh, files.rectilinear, files.entry.time);
      if (p == ranks.rank()) write_frame(frame, output, files.first_file + p);
      for (std::size_t f = 0; f < targets.size(); ++f) {
        targets[f].push_back(
            {files.first_file + p, frame.offsets[f],
             piece.mesh.samples(grid.info().geometry, grid.fields[f].info().centering)});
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

/// Step numbers stand in for times that do not rise, as in the ParaView reader.
std::string series_text(const std::vector<StepFiles>& steps) {
  const bool rising = std::adjacent_find(steps.begin(), steps.end(), [](auto& a, auto& b) {
                        return a.entry.time >= b.entry.time;
                      }) == steps.end();
  std::vector<std::string> paths;
  std::vector<double> times;
  for (const StepFiles& step : steps) {
    paths.push_back(step.pieces[0].path);
    times.push_back(rising ? step.entry.time : static_cast<double>(step.entry.step));
  }
  return vtk_series(paths, times);
}

}  // namespace

Summary write_vtk_files(const Job& job, InputSource& source) {
  const Ranks& ranks = job.ranks;
  const Request& request = job.request;
  const std::vector<std::int64_t>& steps = source.steps();
  const std::string extension = extension_of(request.output);
  std::vector paths{request.output};
  std::vector<StepFiles> plans;
  std::string resolution;
  double bytes = 0;
  ranks.all_do([&] {
    for (const std::int64_t number : steps) {
      const Step step = source.dataset()->step(number);
      plans.push_back(plan_files(step, request, ranks.size()));
      resolution = describe_resolution(step, request);
      bytes += bytes_of_samples(plans.back().grid);
      if (extension != ".pvd" && !has_pieces(extension)) continue;
      plans.back().first_file = static_cast<int>(paths.size());
      for (const VtkPiece& piece : plans.back().pieces) paths.push_back(piece.path);
    }
  });
  const StepFiles& last = plans.back();
  const Index3 points = last.grid.mesh.points.size();
  std::vector<std::string> fields;
  fields.reserve(last.grid.fields.size());
  for (const GridField& field : last.grid.fields) fields.push_back(field.info().name);

  StagedFiles staged(ranks, paths, request.write);
  staged.refuse_more_than_the_disk(bytes);
  ranks.first_does([&] {
    if (extension == ".pvd") staged.files().write(0, 0, bytes_of(series_text(plans)));
    if (has_pieces(extension)) {
      staged.files().write(
          0, 0, bytes_of(vtk_summary(last.grid, last.pieces, last.rectilinear, last.entry.time)));
    }
  });
  for (std::size_t i = 0; i < plans.size(); ++i) {
    write_pieces(ranks, plans[i], staged.files(), [&](double fraction) {
      job.progress((static_cast<double>(i) + fraction) / static_cast<double>(plans.size()));
    });
    plans[i].grid.fields.clear();  // Lets go of the step's indexes and open files.
  }
  staged.publish();
  return {{{"steps", steps},
           {"fields", fields},
           {"level", request.level},
           {"points", points},
           {"files", paths}},
          concat(steps.size() == 1 ? concat("step ", steps[0]) : counted(std::ssize(steps), "step"),
                 ", ", counted(std::ssize(fields), "field"), " at ", resolution, ", ", points,
                 " points")};
}

}  // namespace wavepatch::convert
