// The calls that describe and read unstructured meshes.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/describing.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::python {
namespace {

IntegerArray integers_named(const Call& call, const char* name) {
  const auto array = call.get<std::optional<Array>>(name);
  if (!array) return {};
  const auto type = detail::parse_enum<Type>(array->type);
  const std::int64_t count = array->shape.at(0);
  return {type, array->packed(type, count), count};
}

/// With its one piece.
Json add_unstructured(Call& call) {
  OutputUnstructured& mesh =
      call.self<OutputStep>().add_unstructured(call.get<std::string>("name"));
  mesh.attributes = call.get<Attributes>("attributes");
  mesh.is_poly_data = call.get<bool>("is_poly_data");
  mesh.point_id_name = call.get<std::string>("point_id_name");
  mesh.cell_id_name = call.get<std::string>("cell_id_name");
  mesh.add_piece({.points = call.get<std::int64_t>("points"),
                  .cell_type = static_cast<CellType>(call.get<std::uint8_t>("cell_type")),
                  .cell_types = integers_named(call, "cell_types"),
                  .offsets = integers_named(call, "offsets"),
                  .connectivity = integers_named(call, "connectivity"),
                  .faces = integers_named(call, "faces"),
                  .point_ids = integers_named(call, "point_ids"),
                  .cell_ids = integers_named(call, "cell_ids"),
                  .ghost_points = integers_named(call, "ghost_points"),
                  .ghost_cells = integers_named(call, "ghost_cells"),
                  .point_numbers = integers_named(call, "point_numbers"),
                  .cell_numbers = integers_named(call, "cell_numbers")});
  return {};
}

/// To the last unstructured mesh.
Json add_unstructured_field(Call& call) {
  auto& meshes = call.self<OutputStep>().unstructured;
  if (meshes.empty()) detail::reject("there is no unstructured mesh");
  meshes.back().fields.emplace_back(field_of_rows(call)).options.centering =
      detail::parse_enum<Centering>(call.get<std::string>("centering"));
  if (meshes.back().fields.back().options.stored) meshes.back().pieces.clear();
  return {};
}

Json open_unstructured(Call& call) {
  call.make<UnstructuredMesh>(call.self<Step>().unstructured(call.get<std::string>("name")));
  return {};
}

/// Returns the names of the columns.
Json read_cells(Call& call) {
  CellQuery query{.ghost_layers = call.get<int>("ghost_layers")};
  call.get_conditions(query);
  Json names = Json::array();
  for (const TableColumn& column :
       call.make<MeshPiece>(call.self<UnstructuredMesh>().read(query)).columns) {
    names.push_back(column.name);
  }
  return names;
}

// Each array gets an owner of its own, so that keeping one does not keep all.

Json take_piece_column(Call& call) {
  auto& columns = call.self<MeshPiece>().columns;
  return call.keep(std::move(columns.at(call.get<std::size_t>("index")).bytes));
}

Json take_piece_array(Call& call) {
  auto& piece = call.self<MeshPiece>();
  const auto name = call.get<std::string>("name");
  if (name == "cell_types") return call.keep(std::move(piece.cells.types));
  if (name == "ghost_points") return call.keep(std::move(piece.ghost_points));
  if (name == "ghost_cells") return call.keep(std::move(piece.ghost_cells));
  const std::map<std::string, std::vector<std::int64_t>*> others{
      {"offsets", &piece.cells.offsets},    {"connectivity", &piece.cells.connectivity},
      {"faces", &piece.cells.faces},        {"point_ids", &piece.point_ids},
      {"cell_ids", &piece.cell_ids},        {"point_numbers", &piece.point_numbers},
      {"cell_numbers", &piece.cell_numbers}};
  return call.keep(std::move(*others.at(name)));
}

}  // namespace

Calls unstructured_calls() {
  return {
      {"add_unstructured", add_unstructured},   {"add_unstructured_field", add_unstructured_field},
      {"open_unstructured", open_unstructured}, {"read_cells", read_cells},
      {"take_piece_column", take_piece_column}, {"take_piece_array", take_piece_array}};
}

}  // namespace wavepatch::python
