#include "bindings/c/reading.hpp"
#include "wavepatch/support/cell_types.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

const UnstructuredMesh& held_by(const wavepatch_unstructured* mesh) {
  return required(mesh, "the unstructured mesh").held;
}

const MeshPiece& held_by(const wavepatch_cells* cells) {
  return required(cells, "the list of cells").held;
}

CellQuery query_from_c(const wavepatch_cell_query& given) {
  check_reserved(given, "wavepatch_cell_query");
  CellQuery query{.ghost_layers = given.ghost_layers};
  copy_conditions(given, query);
  return query;
}

template <class T>
wavepatch_integers integers_to_c(const std::vector<T>& values) {
  static_assert(sizeof(T) == 1 || std::same_as<T, std::int64_t>);
  return {sizeof(T) == 1 ? WAVEPATCH_UINT8 : WAVEPATCH_INT64, values.data(), std::ssize(values)};
}

const char* null_if_empty(const std::string& name) {
  return name.empty() ? nullptr : name.c_str();
}

}  // namespace

wavepatch_cell_query wavepatch_all_cells() {
  wavepatch_cell_query all{};
  std::ranges::fill(all.lo, -Bounds::kFar);
  std::ranges::fill(all.hi, Bounds::kFar);
  all.parts = 1;
  return all;
}

wavepatch_status wavepatch_unstructured_open(const wavepatch_step* step, const char* name,
                                             wavepatch_unstructured** mesh) {
  return create(mesh,
                [&] { return required(step, "the step").held.unstructured(optional_text(name)); });
}

wavepatch_status wavepatch_unstructured_open_at(const wavepatch_step* step, int index,
                                                wavepatch_unstructured** mesh) {
  return create(mesh, [&] {
    const Step& held = required(step, "the step").held;
    const std::string owner = concat("step ", held.info().step);
    return held.unstructured(
        item_at(held.info().unstructured, index, owner, "unstructured mesh").name);
  });
}

wavepatch_status wavepatch_unstructured_inquire(const wavepatch_unstructured* mesh,
                                                wavepatch_unstructured_info* info) {
  return guarded([&] {
    const UnstructuredInfo& held = held_by(mesh).info();
    const wavepatch_unstructured_options options{held.is_poly_data ? 1 : 0,
                                                 null_if_empty(held.point_id_name),
                                                 null_if_empty(held.cell_id_name),
                                                 {}};
    required(info, "the info") = {
        held.name.c_str(), held.points,           held.cells, static_cast<int>(held.fields.size()),
        options,           to_c(held.attributes), {}};
  });
}

wavepatch_status wavepatch_unstructured_field_inquire(const wavepatch_unstructured* mesh, int index,
                                                      wavepatch_field_info* info) {
  return guarded([&] {
    const FieldInfo& field =
        item_at(held_by(mesh).info().fields, index, "the unstructured mesh", "field");
    required(info, "the info") = to_c(field);
    info->centering = static_cast<wavepatch_centering>(field.centering);
  });
}

int64_t wavepatch_cell_count(const wavepatch_unstructured* mesh, wavepatch_cell_type type) {
  const std::optional<CellType> known = detail::cell_type_numbered(type);
  if (mesh == nullptr || !known) return 0;
  const auto& counts = mesh->held.info().cells_by_type;
  const auto found = counts.find(*known);
  return found != counts.end() ? found->second : 0;
}

wavepatch_status wavepatch_read_cells(const wavepatch_unstructured* mesh,
                                      const wavepatch_cell_query* query, wavepatch_cells** cells) {
  return create(cells, [&] {
    return held_by(mesh).read(query != nullptr ? query_from_c(*query) : CellQuery());
  });
}

void wavepatch_unstructured_close(wavepatch_unstructured* mesh) {
  delete mesh;
}

wavepatch_status wavepatch_cells_inquire(const wavepatch_cells* cells, wavepatch_piece* piece) {
  return guarded([&] {
    const MeshPiece& held = held_by(cells);
    required(piece, "the piece") = {.points = held.points,
                                    .cell_type = WAVEPATCH_EMPTY_CELL,
                                    .cell_types = integers_to_c(held.cells.types),
                                    .offsets = integers_to_c(held.cells.offsets),
                                    .connectivity = integers_to_c(held.cells.connectivity),
                                    .faces = integers_to_c(held.cells.faces),
                                    .first_point = 0,
                                    .point_ids = integers_to_c(held.point_ids),
                                    .cell_ids = integers_to_c(held.cell_ids),
                                    .ghost_points = integers_to_c(held.ghost_points),
                                    .ghost_cells = integers_to_c(held.ghost_cells),
                                    .point_numbers = integers_to_c(held.point_numbers),
                                    .cell_numbers = integers_to_c(held.cell_numbers),
                                    .reserved = {}};
  });
}

wavepatch_status wavepatch_cells_values(const wavepatch_cells* cells, const char* field,
                                        wavepatch_type type, const void** values, int* components) {
  return guarded([&] {
    const TableColumn& column =
        held_by(cells).column(required_text(field, "the name"), from_c(type));
    required(values, "the place for the values") = column.bytes.data();
    if (components != nullptr) *components = column.components;
  });
}

void wavepatch_cells_free(wavepatch_cells* cells) {
  delete cells;
}
