#include "core/format/json.hpp"
#include "meshes/variable/kind.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

void check_variable(const VariableInfo& variable) {
  const std::int64_t count = check_shape(variable.shape);
  const bool is_text = variable.meaning == Meaning::text;
  if (std::ssize(variable.texts) != (is_text ? count : 0))
    reject("it has ", variable.texts.size(), " texts, and not ", is_text ? count : 0);
  check_attributes({{variable.name, variable.texts}});
  if (variable.components != (variable.meaning == Meaning::complex ? 2 : 1))
    reject("it has one number for each value, so make its components an axis of its shape");
  if (variable.centering != Centering::point) reject("it is on no mesh, so it has no centering");
  const std::size_t named = variable.labels.dimensions.size();
  if (named != 0 && named != variable.shape.size())
    reject("it has ", counted(std::ssize(variable.shape), "dimension"), ", and names for ", named);
}

VariableInfo VariableKind::describe(const MeshRecord& record, Part& own) {
  expect(record.tables.empty() && record.arrays.size() + record.shared.size() <= 1,
         "a variable is one patch array at most");
  Part* shared = record.shared.empty() ? nullptr : record.shared[0].part.get();
  const Json& json = shared != nullptr ? *shared->description : *record.description;
  VariableInfo variable;
  FieldInfo& field = variable;
  json.at("shape").get_to(variable.shape);
  check_shape(variable.shape);
  if (json.contains("field")) {
    field = field_from_json(json.at("field"));
    field.tolerance.assign(field.components, 0);
    field.range.resize(field.components);
    json.at("texts").get_to(variable.texts);
    expect(field.meaning == Meaning::text || variable.count() == 0, "a variable has no numbers");
  } else {
    expect(shared != nullptr ? shared->arrays.size() == 1 : !record.arrays.empty(),
           "a variable has no array");
    const PatchArray& array = shared != nullptr ? shared->arrays[0] : own.arrays[record.arrays[0]];
    expect(!array.sparse && array.grid.fields.size() == 1 &&
               array.grid.geometry.points == folded(variable.shape),
           "a variable's array does not fit its shape");
    field = array.grid.fields[0];
  }
  variable.name = record.name;
  check_variable(variable);
  return variable;
}

}  // namespace wavepatch::detail
