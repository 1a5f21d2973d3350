#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/info_json.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/packing.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

void print(const Attributes& attributes, std::string_view indent) {
  for (const auto& [name, value] : attributes) {
    const std::string text = attribute_text(value, ", ");
    constexpr std::size_t kLongestShown = 500;
    const std::string shown = text.size() > kLongestShown
                                  ? concat(text.size(), " bytes of text, which --json prints")
                              : numbers_of(value).empty() ? quote(text)
                                                          : text;
    std::cout << concat(indent, quote(name), " = ", shown, '\n');
  }
}

std::string describe_type(const FieldInfo& field) {
  if (field.meaning == Meaning::character) return "characters";
  const bool is_complex = field.meaning == Meaning::complex;
  const int values = field.components / (is_complex ? 2 : 1);
  return concat(values > 1 ? concat(values, " x ") : "", is_complex ? "complex " : "", field.type);
}

/// Of packed numbers, the values that they stand for.
std::string describe_range(const FieldInfo& field) {
  const std::optional<Packing> packing = field.components == 1 ? Packing::of(field) : std::nullopt;
  const Interval range = field.components > 1 ? field.magnitude_range
                         : packing            ? packing->unpacked().range[0]
                                              : field.range[0];
  if (range.empty()) return "no finite values";
  return concat(field.components > 1 ? "magnitude " : "", packing ? "packed values " : "",
                significant(range.min, 6), " to ", significant(range.max, 6));
}

void print(const FieldInfo& field, std::int64_t samples, const std::string& place) {
  const auto raw =
      static_cast<double>(samples) * static_cast<double>(field.components * size_of(field.type));
  const auto stored = static_cast<double>(field.stored_bytes);
  std::cout << concat("    ", quote(field.name), ": ", describe_type(field), place, ", ",
                      describe_range(field), field.fill ? ", fill " + to_text(*field.fill) : "",
                      "; ", codec_name(field), ' ', convert::describe_bound(field), ", ",
                      byte_size(stored),
                      stored > 0 ? concat(" (", significant(raw / stored, 3), "x)") : "", '\n');
  print(field.attributes, "      ");
}

void print(const VariableInfo& variable) {
  const std::vector<std::string>& names = variable.labels.dimensions;
  std::string shape;
  for (std::size_t axis = 0; axis < variable.shape.size(); ++axis) {
    shape += concat(axis == 0 ? " [" : ", ", names.empty() ? "" : quote(names[axis]) + ' ',
                    variable.shape[axis], axis + 1 == variable.shape.size() ? "]" : "");
  }
  if (variable.labels.step_dimension.empty()) shape += " for all steps";
  if (variable.meaning != Meaning::text) return print(variable, variable.count(), shape);
  std::cout << concat("    ", quote(variable.name), ": text", shape, '\n');
  print(variable.attributes, "      ");
}

void print(const AmrInfo& mesh) {
  const AmrGeometry& geometry = mesh.geometry;
  std::cout << concat("  AMR mesh", mesh.name.empty() ? "" : ' ' + quote(mesh.name), ": ",
                      geometry.dimensions, "D, bounds ",
                      convert::describe_bounds(grid_of(geometry, 0, geometry.domain)),
                      ", patches of ", mesh.patch, '\n');
  print(mesh.attributes, "    ");
  for (int r = 0; r < geometry.refinements(); ++r) {
    const BoxList& boxes = mesh.boxes[r];
    std::cout << concat("    Refinement ", r, ": ", counted(boxes.volume(), "cell"), " in ",
                        boxes.size(), boxes.size() == 1 ? " box" : " boxes", ", domain ",
                        geometry.domain_at(r),
                        r > 0 ? concat(", ratio ", geometry.ratios[r - 1]) : "", '\n');
  }
  for (const FieldInfo& field : mesh.fields) {
    std::int64_t samples = 0;
    for (const BoxList& boxes : mesh.boxes) {
      for (const Box& cells : boxes) samples += samples_on(cells, field.nodal).volume();
    }
    print(field, samples, " on " + describe_centering(field.nodal, geometry.dimensions));
  }
}

void print(const CurvilinearInfo& mesh) {
  std::cout << concat("  Curvilinear mesh", mesh.name.empty() ? "" : ' ' + quote(mesh.name), ": ",
                      counted(std::ssize(mesh.blocks), "block"), ", bounds ",
                      convert::describe_bounds(mesh.fields[0].range), ", levels 0 to ",
                      mesh.max_level, '\n');
  print(mesh.attributes, "    ");
  std::map<std::string, std::int64_t> samples;
  for (const GridInfo& block : mesh.blocks) {
    std::cout << concat("    Block", block.name.empty() ? "" : ' ' + quote(block.name), ": ",
                        block.geometry.points, " points\n");
    for (const FieldInfo& field : block.fields)
      samples[field.name] += block.geometry.extent(field.centering).volume();
  }
  for (const FieldInfo& field : mesh.fields)
    print(field, samples[field.name], concat(" on ", field.centering, 's'));
}

void print(const UnstructuredInfo& mesh) {
  std::cout << concat(
      mesh.is_poly_data ? "  Poly data" : "  Unstructured mesh",
      mesh.name.empty() ? "" : ' ' + quote(mesh.name), ": ", counted(mesh.points, "point"), ", ",
      counted(mesh.cells, "cell"), " in ", counted(mesh.chunks, "chunk"),
      mesh.points > 0 ? ", bounds " + convert::describe_bounds(mesh.fields[0].range) : "", '\n');
  print(mesh.attributes, "    ");
  std::string types;
  for (const auto& [type, count] : mesh.cells_by_type) types += concat(count, " x ", type, ", ");
  std::cout << concat("    Cells: ", types, byte_size(static_cast<double>(mesh.connectivity_bytes)),
                      "; the mesh takes ", byte_size(static_cast<double>(mesh.mesh_bytes)),
                      ", once for all steps that have it\n");
  if (!mesh.point_id_name.empty())
    std::cout << concat("    Point ids: ", quote(mesh.point_id_name), '\n');
  if (!mesh.cell_id_name.empty())
    std::cout << concat("    Cell ids: ", quote(mesh.cell_id_name), '\n');
  for (const FieldInfo& field : mesh.fields)
    print(field, field.centering == Centering::point ? mesh.points : mesh.cells,
          concat(" on ", field.centering, 's'));
}

void print(const ParticleSetInfo& set) {
  std::cout << concat("  Particles ", quote(set.name), ": ", set.count, " in ",
                      counted(std::ssize(set.files), "file"), '\n');
  print(set.attributes, "    ");
  for (const FieldInfo& field : set.fields) print(field, set.count, "");
  for (std::size_t i = 0; i < set.files.size(); ++i) {
    const ParticleFileInfo& file = set.files[i];
    std::string box;
    for (int axis = 0; axis < set.fields[0].components && file.count > 0; ++axis) {
      box += concat(axis == 0 ? ", bounds " : ",", significant(file.box[axis].min, 6), ':',
                    significant(file.box[axis].max, 6));
    }
    std::cout << concat("    File ", i, ": ", counted(file.count, "particle"), box, ", ",
                        byte_size(static_cast<double>(file.stored_bytes)), '\n');
  }
}

void print(const StepInfo& step) {
  std::cout << concat("Step ", step.step, " at time ", step.time, ": ",
                      byte_size(static_cast<double>(step.stored_bytes)), " in ",
                      counted(step.files, "file"), ", ", step.order, " order, ", step.layout,
                      " layout\n");
  print(step.attributes, "  ");
  for (const GridInfo& grid : step.grids) {
    std::cout << concat("  Grid", grid.name.empty() ? "" : ' ' + quote(grid.name), ": ",
                        grid.geometry.points, " points, ",
                        grid.geometry.rectilinear()  ? "rectilinear"
                        : grid.geometry.is_rotated() ? "rotated"
                                                     : "uniform",
                        ", bounds ", convert::describe_bounds(grid.geometry), ", patches of ",
                        grid.patch, ", levels 0 to ", grid.max_level(), '\n');
    for (const FieldInfo& field : grid.fields) {
      print(field, grid.geometry.extent(field.centering).volume(),
            concat(" on ", field.centering, 's'));
    }
  }
  for (const AmrInfo& mesh : step.amr) print(mesh);
  for (const CurvilinearInfo& mesh : step.curvilinear) print(mesh);
  for (const UnstructuredInfo& mesh : step.unstructured) print(mesh);
  for (const ParticleSetInfo& set : step.particles) print(set);
  if (!step.variables.empty()) std::cout << "  Variables\n";
  for (const VariableInfo& variable : step.variables) print(variable);
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.is_readable) continue;
    std::cout << concat("  Mesh ", quote(mesh.name), ": the kind ", quote(mesh.kind),
                        " needs a newer wavepatch\n");
  }
}

std::string list_steps(const std::vector<StepEntry>& steps) {
  constexpr std::size_t kAtEachEnd = 5;
  std::string text;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i < kAtEachEnd || i + kAtEachEnd >= steps.size()) {
      text += concat(i > 0 ? ", " : " (", steps[i].step < 0 ? "?" : concat(steps[i].step));
    } else if (i == kAtEachEnd) {
      text += ", ...";
    }
  }
  return steps.empty() ? text : text + ')';
}

/// Nothing if the step is damaged, which is then said and noted.
std::optional<Step> try_step(const Dataset& dataset, std::int64_t index, Json& damaged) {
  try {
    return dataset.step_at(index);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    std::cerr << concat(error.what(), '\n');
    damaged.push_back({{"index", index}, {"message", error.what()}});
    return std::nullopt;
  }
}

}  // namespace

void info(const Arguments& arguments) {
  const Dataset dataset(arguments.input);
  const std::int64_t count = dataset.step_count();
  std::optional<Step> chosen;
  if (arguments.step) chosen = dataset.step(*arguments.step);
  Json damaged = Json::array();
  if (arguments.json) {
    Json json{{"attributes", to_json(dataset.attributes())}, {"steps", Json::array()}};
    for (std::int64_t i = 0; i < (chosen ? 1 : count); ++i) {
      const std::optional<Step> step = chosen ? chosen : try_step(dataset, i, damaged);
      if (step) json["steps"].push_back(to_json(step->info()));
    }
    if (!damaged.empty()) json["damaged"] = damaged;
    std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    const std::vector<StepEntry> steps = dataset.steps();
    std::cout << concat(quote(shown_location(arguments.input)), ": ", counted(count, "step"),
                        list_steps(steps), '\n');
    print(dataset.attributes(), "  ");
    for (std::int64_t i = 0; i < count; ++i) {
      const bool shown = !arguments.step && i == count - 1;
      if (steps[i].step >= 0 && !shown) continue;
      if (const std::optional<Step> step = try_step(dataset, i, damaged)) chosen = step;
    }
    if (chosen) print(chosen->info());
  }
  if (!damaged.empty() && !arguments.step) {
    fail(ErrorKind::damaged, std::ssize(damaged), " of ", counted(count, "step"),
         " cannot be described");
  }
}

}  // namespace wavepatch::cli
