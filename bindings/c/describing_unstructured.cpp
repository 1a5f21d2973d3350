#include "bindings/c/describing.hpp"
#include "wavepatch/support/cell_types.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

IntegerArray integers_from_c(const wavepatch_integers& given) {
  return {from_c(given.type), given.values, given.count};
}

OutputPiece piece_from_c(const wavepatch_piece& given) {
  check_reserved(given, "wavepatch_piece");
  const std::optional<CellType> type = detail::cell_type_numbered(given.cell_type);
  if (!type) reject(static_cast<int>(given.cell_type), " is not a cell type");
  return {.points = given.points,
          .cell_type = *type,
          .cell_types = integers_from_c(given.cell_types),
          .offsets = integers_from_c(given.offsets),
          .connectivity = integers_from_c(given.connectivity),
          .faces = integers_from_c(given.faces),
          .first_point = given.first_point,
          .point_ids = integers_from_c(given.point_ids),
          .cell_ids = integers_from_c(given.cell_ids),
          .ghost_points = integers_from_c(given.ghost_points),
          .ghost_cells = integers_from_c(given.ghost_cells),
          .point_numbers = integers_from_c(given.point_numbers),
          .cell_numbers = integers_from_c(given.cell_numbers)};
}

}  // namespace

wavepatch_status wavepatch_add_unstructured(wavepatch_output* output, const char* name,
                                            const wavepatch_unstructured_options* options,
                                            wavepatch_output_unstructured** mesh) {
  return add_part(output, mesh, [&](wavepatch_output& owner) -> wavepatch_output_unstructured& {
    const auto given = options != nullptr ? *options : wavepatch_unstructured_options{};
    check_reserved(given, "wavepatch_unstructured_options");
    OutputUnstructured& added = owner.held.add_unstructured(optional_text(name));
    added.is_poly_data = given.is_poly_data != 0;
    if (given.point_id_name != nullptr) added.point_id_name = given.point_id_name;
    if (given.cell_id_name != nullptr) added.cell_id_name = given.cell_id_name;
    return owner.unstructured.emplace_back(wavepatch_output_unstructured{{output}, &added});
  });
}

wavepatch_status wavepatch_add_piece(wavepatch_output_unstructured* mesh,
                                     const wavepatch_piece* piece) {
  return describing(mesh, [&](wavepatch_output_unstructured& found) {
    found.held->add_piece(piece_from_c(required(piece, "the piece")));
  });
}

wavepatch_status wavepatch_add_unstructured_field(wavepatch_output_unstructured* mesh,
                                                  const char* name, wavepatch_type type,
                                                  int components, wavepatch_centering centering,
                                                  wavepatch_output_field** field) {
  return add_part(mesh, field, [&](auto& owner) -> wavepatch_output_field& {
    OutputTableField& added = owner.held->add_field(required_text(name, "a field's name"),
                                                    from_c(type), options_of(type, components));
    added.options.centering = static_cast<Centering>(centering);
    return owner.output->fields.emplace_back(wavepatch_output_field{{owner.output}, 1, &added});
  });
}
