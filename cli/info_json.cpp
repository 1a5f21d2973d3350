#include "cli/info_json.hpp"

#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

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

Json to_json(const FieldInfo& field) {
  Json json{{"name", field.name},
            {"type", to_string(field.type)},
            {"components", field.components},
            {"centering", to_string(field.centering)},
            {"codec", codec_name(field)},
            {"tolerance", field.tolerance},
            {"pointwise_tolerance", field.pointwise_tolerance},
            {"stored_bytes", field.stored_bytes},
            {"attributes", cli::to_json(field.attributes)}};
  for (const Interval& range : field.range) json["range"].push_back(to_json(range));
  if (field.components > 1) json["magnitude_range"] = to_json(field.magnitude_range);
  if (field.fill) json["fill"] = std::visit([](auto value) { return Json(value); }, *field.fill);
  if (field.meaning != Meaning::number) json["meaning"] = to_string(field.meaning);
  if (const Labels& labels = field.labels; labels != Labels()) {
    json["labels"] = {{"dimensions", labels.dimensions},
                      {"step_dimension", labels.step_dimension},
                      {"step_axis", labels.step_axis},
                      {"is_coordinate", labels.is_coordinate}};
  }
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
            {"attributes", cli::to_json(mesh.attributes)}};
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
  Json json{{"name", mesh.name},
            {"max_level", mesh.max_level},
            {"attributes", cli::to_json(mesh.attributes)}};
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
            {"attributes", cli::to_json(mesh.attributes)}};
  for (const auto& [type, count] : mesh.cells_by_type) json["cells_by_type"][concat(type)] = count;
  for (const FieldInfo& field : mesh.fields) json["fields"].push_back(to_json(field));
  return json;
}

Json to_json(const ParticleSetInfo& set) {
  Json json{{"name", set.name},
            {"count", set.count},
            {"attributes", cli::to_json(set.attributes)},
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

Json to_json(const VariableInfo& variable) {
  Json json = to_json(static_cast<const FieldInfo&>(variable));
  json.erase("centering");
  json["shape"] = variable.shape;
  if (variable.meaning == Meaning::text) json["texts"] = variable.texts;
  return json;
}

}  // namespace

std::string_view codec_name(const FieldInfo& field) {
  return field.codec == kUnknownCodec ? "unknown" : to_string(field.codec);
}

Json to_json(const Attributes& attributes) {
  Json json = Json::object();
  for (const auto& [name, value] : attributes)
    json[name] = std::visit([](const auto& held) { return value_to_json(held); }, value);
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
            {"particles", Json::array()},
            {"variables", Json::array()}};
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
  for (const VariableInfo& variable : step.variables)
    json["variables"].push_back(to_json(variable));
  return json;
}

}  // namespace wavepatch::cli
