#include "core/format/index_space.hpp"
#include "core/format/json_depth.hpp"
#include "idx/format/header.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {

using namespace detail;

namespace {

Json grid_to_json(const GridInfo& grid) {
  const Geometry& geometry = grid.geometry;
  Json json = index_space_to_json({grid});
  json.update({{"name", grid.name},
               {"dimensions", geometry.dimensions},
               {"origin", geometry.origin},
               {"spacing", geometry.spacing},
               {"coordinates", geometry.coordinates}});
  return json;
}

GridInfo grid_from_json(const Json& json) {
  GridInfo grid = index_space_from_json(json).grid;
  json.at("name").get_to(grid.name);
  grid.geometry.dimensions = static_cast<int>(get_integer(json.at("dimensions"), 2, 3));
  json.at("origin").get_to(grid.geometry.origin);
  json.at("spacing").get_to(grid.geometry.spacing);
  json.at("coordinates").get_to(grid.geometry.coordinates);
  check_grid(grid);
  return grid;
}

}  // namespace

std::string notes_text(const Header& header) {
  Json json{{"grid", grid_to_json(header.grid)},
            {"attributes", attributes_to_json(header.attributes)},
            {"steps", Json::object()}};
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    Json& field = json["fields"][header.names[i]] = field_to_json(header.grid.fields[i]);
    field["tolerance"] = header.grid.fields[i].tolerance;
  }
  for (const auto& [step, notes] : header.steps) {
    if (notes.time == static_cast<double>(step) && notes.attributes.empty()) continue;
    json["steps"][concat(step)] = {notes.time, attributes_to_json(notes.attributes)};
  }
  std::string text;
  // A # would start a comment.
  for (const char c : json.dump(-1, ' ', true)) text += c == '#' ? "\\u0023" : std::string(1, c);
  return text;
}

// Another program may have changed the dataset and kept the notes, so what no longer fits is left.
void apply_notes(std::string_view text, Header& header) {
  check_json_depth(text);
  parse_stored([&] {
    const Json json = Json::parse(text);
    header.has_notes = true;
    header.attributes = attributes_from_json(json.at("attributes"));
    for (auto& [step, notes] : header.steps) {
      const auto found = json.at("steps").find(concat(step));
      if (found == json.at("steps").end()) continue;
      notes = {found->at(0).get<double>(), attributes_from_json(found->at(1))};
    }

    const GridInfo grid = grid_from_json(json.at("grid"));
    std::vector<FieldInfo> fields = header.grid.fields;
    std::optional<Centering> centering;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const auto found = json.at("fields").find(header.names[i]);
      if (found == json.at("fields").end()) continue;
      FieldInfo noted = field_from_json(*found);
      if (noted.type != fields[i].type || noted.components != fields[i].components) continue;
      found->at("tolerance").get_to(noted.tolerance);
      noted.tolerance.resize(noted.components);
      centering = noted.centering;
      fields[i] = std::move(noted);
    }
    if (!centering || grid.geometry.extent(*centering) != header.box) return;
    for (FieldInfo& field : fields) field.centering = *centering;
    header.grid.name = grid.name;
    header.grid.fields = std::move(fields);
    // The matrix places the axes that IDX has; only the notes know where a 2D grid is in z.
    Geometry& geometry = header.grid.geometry;
    geometry.points = grid.geometry.points;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis >= geometry.dimensions) geometry.origin[axis] = grid.geometry.origin[axis];
      if (geometry.points[axis] == 1) geometry.spacing[axis] = grid.geometry.spacing[axis];
    }
  });
}

}  // namespace wavepatch::idx
