#include "convert/vtk/vthb_sink.hpp"

#include "convert/dataset/amr_selection.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "convert/vtk/appended_arrays.hpp"
#include "convert/vtk/step_values.hpp"
#include "convert/vtk/vtk_elements.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// What a rank reads at once, unless a single box is larger.
constexpr double kRoundBytes = 64 << 20;

/// The mesh as a viewer has it, which is what VTK's files hold.
struct ViewedAmr {
  ViewedAmr(const Step& step, const AmrSelection& amr, const Request& request)
      : session(step, content_of(amr)),
        cells(selected_cells(amr, request)),
        time(step.info().time) {
    const AmrGeometry& geometry = session.amr()->geometry;
    for (const Index3& ratio : geometry.ratios) {
      if (ratio[1] == ratio[0] && (geometry.dimensions == 2 || ratio[2] == ratio[0])) continue;
      reject("a .vthb file has one ratio for all axes, and the mesh has ", ratio,
             "; extract to a .vti or a .wvp, or give a lower --refinement");
    }
    const int finest = geometry.refinements() - 1;
    const Box fine = refined(cells, geometry.ratio_between(0, finest));
    part.region = shifted(samples_on(fine, {true, true, geometry.dimensions == 3}),
                          negated(geometry.domain_at(finest).lo));
    cells = BoxList(session.amr()->boxes[0].within(cells)).hull();
  }

  static view::Content content_of(const AmrSelection& amr) {
    view::Content content{.kind = kAmrKind,
                          .mesh = amr.mesh.info().name,
                          .fill_as_nan = false,
                          .refinement = amr.refinement};
    for (const FieldInfo& field : amr.fields) content.fields.push_back(field.name);
    return content;
  }

  /// By refinement, in the order of a measurement's blocks.
  [[nodiscard]] std::vector<Box> boxes(int refinement) const {
    return session.amr()->boxes[refinement].within(
        refined(cells, session.amr()->geometry.ratio_between(0, refinement)));
  }

  ViewSession session;
  /// Of refinement 0, around those that are taken.
  Box cells;
  double time;
  view::Measurement part;
};

/// Also adds the paths of the boxes' files.
std::string vthb_text(const ViewedAmr& amr, const fs::path& output,
                      std::vector<std::string>& paths) {
  const AmrGeometry& geometry = amr.session.amr()->geometry;
  const fs::path folder = output.stem().string() + "_boxes";
  std::string text =
      concat(start_file("vtkOverlappingAMR", "1.1"), "<vtkOverlappingAMR",
             attribute("origin", spaced(geometry.corner_of(0, amr.cells.lo))),
             attribute("grid_description", geometry.dimensions == 3 ? "XYZ" : "XY"), ">\n");
  for (int r = 0; r < geometry.refinements() && !amr.boxes(r).empty(); ++r) {
    text += concat("<Block", attribute("level", r),
                   attribute("spacing", spaced(geometry.spacing_at(r))), ">\n");
    const Index3 first = refined(amr.cells, geometry.ratio_between(0, r)).lo;
    int index = 0;
    for (const Box& cells : amr.boxes(r)) {
      const auto [lo, hi] = shifted(cells, negated(first));
      const fs::path file = folder / concat("box_", r, '_', index, ".vti");
      paths.push_back((output.parent_path() / file).string());
      // VTK gives a flat box no cell in z.
      const std::array ends{lo[0],     hi[0] - 1, lo[1],
                            hi[1] - 1, lo[2],     hi[2] - (geometry.dimensions == 3 ? 1 : 2)};
      text += concat("<DataSet", attribute("index", index++), attribute("amr_box", spaced(ends)),
                     attribute("file", file.generic_string()), "/>\n");
    }
    text += "</Block>\n";
  }
  return text + "</vtkOverlappingAMR>\n</VTKFile>\n";
}

void write_box(const ViewedAmr& amr, const view::Block& block, VtkFrame frame,
               const std::string& step_values, SharedFiles& output, int number) {
  const std::vector<FieldInfo>& fields = amr.session.fields();
  const Geometry& grid = block.geometry;
  std::vector<std::string> endings;
  endings.reserve(fields.size());
  for (const FieldInfo& field : fields)
    endings.push_back(
        frame.add(grid.extent(field.centering).volume(), field.components, field.type));
  const std::string extent = spaced(std::array<std::int64_t, 6>{
      0, grid.points[0] - 1, 0, grid.points[1] - 1, 0, grid.points[2] - 1});
  frame.set_text(concat(
      start_file("ImageData"), "<ImageData", attribute("WholeExtent", extent),
      attribute("Origin", spaced(grid.origin)), attribute("Spacing", spaced(grid.spacing)), ">\n",
      field_data_element(fields, 0, step_values), "<Piece", attribute("Extent", extent), ">\n",
      field_elements(fields, "", endings), "</Piece>\n</ImageData>\n"));
  VtkFileWriter file(std::move(frame), output, number);
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const FieldInfo& field = fields[f];
    file.write_alone({block.arrays[f].get(), grid.extent(field.centering).volume() *
                                                 field.components * size_of(field.type)});
  }
  file.finish();
}

AmrSelection only_amr(const Step& step, const Request& request) {
  std::vector<AmrSelection> meshes = select_amr(step, request);
  const std::optional<Request> rest = without_amr(step.info(), meshes, request);
  if (meshes.size() > 1)
    reject("a .vthb file holds one AMR mesh, so name one with --grid: ",
           list_names(step.info().amr));
  if (meshes.empty())
    fail(ErrorKind::not_found, "a .vthb file holds an AMR mesh, and step ", step.info().step,
         " has none with that name and those fields");
  if (rest && !rest->fields.empty()) std::ignore = meshes[0].mesh.field(rest->fields[0]);
  return meshes[0];
}

}  // namespace

Summary write_vthb(const Job& job, InputSource& source) {
  const Ranks& ranks = job.ranks;
  const std::int64_t number = source.steps()[0];
  std::optional<ViewedAmr> amr;
  std::vector<std::string> paths{job.request.output};
  std::vector<std::string> fields;
  std::string text;
  std::string step_values;
  ranks.all_do([&] {
    const Step step = source.dataset()->step(number);
    const AmrSelection selection = only_amr(step, request_for_meshes(step.info(), job.request));
    step_values = step_value_elements(step, job.request);
    fields = ViewedAmr::content_of(selection).fields;
    text = vthb_text(amr.emplace(step, selection, job.request), job.request.output, paths);
  });

  StagedFiles staged(ranks, paths, job.request.write);
  ranks.first_does([&] { staged.files().write(0, 0, bytes_of(text)); });
  const int rounds =
      static_cast<int>(std::min(amr->session.bytes_of(amr->part) / kRoundBytes, 1e6) /
                       ranks.size()) +
      1;
  staged.files().in_parts(rounds, [&](std::size_t round) {
    view::Measurement part = amr->part;
    part.piece = {ranks.rank() * rounds + static_cast<int>(round), ranks.size() * rounds};
    int file = 0;
    for (const view::Block& block : amr->session.measure(part)) {
      ++file;
      if (block.arrays.empty()) continue;
      // There may be very many boxes, so only the first has the attributes.
      write_box(*amr, block, VtkFrame(job.request),
                file == 1 ? step_values : numbers_element("TimeValue", {amr->time}), staged.files(),
                file);
    }
    job.progress((static_cast<double>(round) + 1) / rounds);
  });
  staged.publish();

  const int refinements = amr->session.amr()->geometry.refinements();
  return {
      {{"steps", {number}}, {"fields", fields}, {"refinement", refinements - 1}, {"files", paths}},
      concat("step ", number, ", ", counted(std::ssize(fields), "field"), " in ",
             counted(refinements, "refinement"), ", ", paths.size() - 1,
             paths.size() == 2 ? " box" : " boxes")};
}

}  // namespace wavepatch::convert
