#include "convert/pipeline/field_options.hpp"

#include "wavepatch/support/sample.hpp"
#include "wavepatch/support/variables.hpp"

namespace wavepatch::convert {

using namespace detail;

FieldOptions options_for(const FieldInfo& field, const Request& request, bool is_position) {
  FieldOptions options = request.options_for(field.name, is_position || field.labels.is_coordinate);
  options.components = field.components;
  options.centering = field.centering;
  options.inherited_error = field.tolerance;
  options.inherited_pointwise_error = field.pointwise_tolerance;
  options.attributes = field.attributes;
  options.meaning = field.meaning;
  options.labels = field.labels;
  if (!options.fill) options.fill = field.fill;
  return options;
}

FieldOptions options_for(const VariableInfo& variable, const Request& request) {
  return options_for(variable, request, !takes_general_tolerance(variable));
}

void refuse_second_fills(const StepInfo& step, const Request& request, bool is_dataset) {
  const auto check = [&](const FieldInfo& field, const FieldOptions& options) {
    if (!field.fill || !options.fill || (is_dataset && field.labels == Labels())) return;
    if (to_sample(*options.fill, field.type) == to_sample(*field.fill, field.type)) return;
    reject(quote(field.name), " already has the fill value ", to_text(*field.fill),
           "; leave out --fill, or choose other fields with --field");
  };
  for (const GridInfo& grid : step.grids) {
    for (const FieldInfo& field : grid.fields) check(field, options_for(field, request, false));
  }
  for (const VariableInfo& variable : step.variables)
    check(variable, options_for(variable, request));
}

}  // namespace wavepatch::convert
