#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

std::string_view codec_name(const FieldInfo& field) {
  return field.codec == kUnknownCodec ? "unknown" : to_string(field.codec);
}

Json to_json(const Interval& range) {
  return range.empty() ? Json() : Json{range.min, range.max};
}

Json value_to_json(const auto& plain) {
  return plain;
}

Json value_to_json(const Numbers& numbers) {
  Json values = Json::array();
  for (const Number& number : numbers.values)
    values.push_back(std::visit([](auto held) { return Json(held); }, number));
  for (std::size_t axis = numbers.shape.size(); axis-- > 1 && !values.empty();) {
    Json rows = Json::array();
    for (auto row = values.begin(); row != values.end(); row += numbers.shape[axis])
      rows.push_back(Json(row, row + numbers.shape[axis]));
    values = std::move(rows);
  }
  return numbers.shape.empty() ? values[0] : values;
}

Json to_json(const Attributes& attributes) {
  Json json = Json::object();
  for (const auto& [name, value] : attributes)
    json[name] = std::visit([](const auto& held) { return value_to_json(held); }, value);
  return json;
}

Json to_json(const FieldInfo& field) {
  Json json{{"name", field.name},
            {"type", to_string(field.type)},
            {"components", field.components},
            {"centering", to_string(field.centering)},
            {"codec", codec_name(field)},
            {"tolerance", field.tolerance},
            {"stored_bytes", field.stored_bytes},
            {"attributes", to_json(field.attributes)}};
  for (const Interval& range : field.range) json["range"].push_back(to_json(range));
  if (field.components > 1) json["magnitude_range"] = to_json(field.magnitude_range);
  if (field.fill) json["fill"] = std::visit([](auto value) { return Json(value); }, *field.fill);
  return json;
}

Json to_json(const GridInfo& grid) {
  const Geometry& geometry = grid.geometry;
  Json json{{"name", grid.name},
            {"dimensions", geometry.dimensions},
            {"points", geometry.points},
            {"origin", geometry.origin},
            {"spacing", geometry.spacing},
            {"patch", grid.patch},
            {"max_level", grid.max_level()},
            {"fields", Json::array()}};
  if (geometry.is_rotated()) json["direction"] = geometry.direction;
  if (geometry.rectilinear()) json["coordinates"] = geometry.coordinates;
  for (const FieldInfo& field : grid.fields) json["fields"].push_back(to_json(field));
  return json;
}

Json to_json(const AmrInfo& mesh) {
  const AmrGeometry& geometry = mesh.geometry;
  Json json{{"name", mesh.name},
            {"dimensions", geometry.dimensions},
            {"origin", geometry.origin},
            {"patch", mesh.patch},
            {"attributes", to_json(mesh.attributes)}};
  for (int r = 0; r < geometry.refinements(); ++r) {
    const Box domain = geometry.domain_at(r);
    json["refinements"].push_back({{"ratio", geometry.ratio_between(std::max(r - 1, 0), r)},
                                   {"spacing", geometry.spacing_at(r)},
                                   {"domain", {{"lo", domain.lo}, {"hi", domain.hi}}},
                                   {"boxes", mesh.boxes[r].size()},
                                   {"cells", mesh.boxes[r].volume()}});
  }
  for (const FieldInfo& field : mesh.fields)
    json["fields"].emplace_back(to_json(field))["nodal"] = field.nodal;
  return json;
}

Json to_json(const CurvilinearInfo& mesh) {
  Json json{
      {"name", mesh.name}, {"max_level", mesh.max_level}, {"attributes", to_json(mesh.attributes)}};
  for (const FieldInfo& field : mesh.fields) json["fields"].push_back(to_json(field));
  for (const GridInfo& block : mesh.blocks) {
    Json& described = json["blocks"].emplace_back(to_json(block));
    for (const char* meaningless : {"origin", "spacing"}) described.erase(meaningless);
  }
  return json;
}

Json to_json(const UnstructuredInfo& mesh) {
  Json json{{"name", mesh.name},
            {"points", mesh.points},
            {"cells", mesh.cells},
            {"cells_by_type", Json::object()},
            {"poly_data", mesh.is_poly_data},
            {"point_id_name", mesh.point_id_name},
            {"cell_id_name", mesh.cell_id_name},
            {"chunks", mesh.chunks},
            {"connectivity_bytes", mesh.connectivity_bytes},
            {"mesh_bytes", mesh.mesh_bytes},
            {"attributes", to_json(mesh.attributes)}};
  for (const auto& [type, count] : mesh.cells_by_type) json["cells_by_type"][concat(type)] = count;
  for (const FieldInfo& field : mesh.fields) json["fields"].push_back(to_json(field));
  return json;
}

Json to_json(const ParticleSetInfo& set) {
  Json json{{"name", set.name},
            {"count", set.count},
            {"attributes", to_json(set.attributes)},
            {"fields", Json::array()},
            {"files", Json::array()}};
  for (const FieldInfo& field : set.fields) {
    json["fields"].emplace_back(to_json(field)).erase("centering");
  }
  for (const ParticleFileInfo& file : set.files) {
    Json box = Json::array();
    for (int axis = 0; axis < set.fields[0].components; ++axis)
      box.push_back(to_json(file.box[axis]));
    json["files"].push_back(
        {{"count", file.count}, {"box", box}, {"stored_bytes", file.stored_bytes}});
  }
  return json;
}

Json to_json(const StepInfo& step) {
  Json json{{"step", step.step},
            {"time", step.time},
            {"files", step.files},
            {"stored_bytes", step.stored_bytes},
            {"order", to_string(step.order)},
            {"layout", to_string(step.layout)},
            {"attributes", to_json(step.attributes)},
            {"meshes", Json::array()},
            {"grids", Json::array()},
            {"amr", Json::array()},
            {"curvilinear", Json::array()},
            {"unstructured", Json::array()},
            {"particles", Json::array()}};
  for (const MeshInfo& mesh : step.meshes) {
    json["meshes"].push_back(
        {{"name", mesh.name}, {"kind", mesh.kind}, {"readable", mesh.is_readable}});
  }
  for (const GridInfo& grid : step.grids) json["grids"].push_back(to_json(grid));
  for (const AmrInfo& mesh : step.amr) json["amr"].push_back(to_json(mesh));
  for (const CurvilinearInfo& mesh : step.curvilinear) json["curvilinear"].push_back(to_json(mesh));
  for (const UnstructuredInfo& mesh : step.unstructured)
    json["unstructured"].push_back(to_json(mesh));
  for (const ParticleSetInfo& set : step.particles) json["particles"].push_back(to_json(set));
  return json;
}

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

void print(const FieldInfo& field, std::int64_t samples, const std::string& place) {
  const Interval range = field.components > 1 ? field.magnitude_range : field.range[0];
  const auto raw =
      static_cast<double>(samples) * static_cast<double>(field.components * size_of(field.type));
  const auto stored = static_cast<double>(field.stored_bytes);
  std::cout << concat(
      "    ", quote(field.name), ": ", field.components > 1 ? concat(field.components, " x ") : "",
      field.type, place, ", ",
      range.empty() ? "no finite values"
                    : concat(field.components > 1 ? "magnitude " : "", significant(range.min, 6),
                             " to ", significant(range.max, 6)),
      field.fill ? ", fill " + to_text(*field.fill) : "", "; ", codec_name(field), ' ',
      convert::describe_bound(field), ", ", byte_size(stored),
      stored > 0 ? concat(" (", significant(raw / stored, 3), "x)") : "", '\n');
  print(field.attributes, "      ");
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
