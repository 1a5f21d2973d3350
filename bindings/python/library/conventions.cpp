// The calls that let Python treat labelled arrays by the command's rules.
#include <set>

#include "bindings/python/library/calls.hpp"
#include "wavepatch/missing_samples.hpp"
#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/variables.hpp"

namespace wavepatch::python {
namespace {

/// Names a field alike on all ranks.
using FieldPath = std::vector<std::string>;

void for_each_labelled(OutputStep& step,
                       const std::function<void(const FieldPath&, OutputField&)>& visit) {
  const auto visit_grid = [&](const char* kind, const std::string& mesh, OutputGrid& grid) {
    for (OutputField& field : grid.fields) {
      if (!field.options.labels.dimensions.empty())
        visit({kind, mesh, grid.name, field.name}, field);
    }
  };
  for (OutputGrid& grid : step.grids) visit_grid("grid", {}, grid);
  for (OutputCurvilinear& mesh : step.curvilinear) {
    for (OutputGrid& block : mesh.blocks) visit_grid("block", mesh.name, block);
  }
  for (OutputVariable& variable : step.variables) visit({variable.name}, variable);
}

/// Returns the fields that have lost their tolerance. It is local, since ranks may have different
/// fields.
Json protect_missing_samples(Call& call) {
  std::vector<FieldPath> exact;
  detail::Ranks::with(nullptr, [&](const detail::Ranks& alone) {
    for_each_labelled(call.self<OutputStep>(), [&](const FieldPath& path, OutputField& field) {
      if (convert::protect_missing_samples(alone, field)) exact.push_back(path);
    });
  });
  return exact;
}

Json make_exact(Call& call) {
  const auto paths = call.get<std::vector<FieldPath>>("paths");
  const std::set<FieldPath> exact(paths.begin(), paths.end());
  for_each_labelled(call.self<OutputStep>(), [&](const FieldPath& path, OutputField& field) {
    if (exact.contains(path)) field.options.set_bound({});
  });
  return {};
}

Json takes_general_tolerance(Call& call) {
  VariableInfo variable;
  variable.shape = call.get<std::vector<std::int64_t>>("shape");
  variable.labels.is_coordinate = call.get<bool>("is_coordinate");
  return detail::takes_general_tolerance(variable);
}

/// Returns the calendar's name, or null if the units count no dates.
Json calendar_of_dates(Call& call) {
  if (!detail::counts_dates(call.get<std::string>("units"))) return {};
  return detail::calendar_name(call.get<std::string>("calendar"));
}

/// Returns nanoseconds: of the unit, and from 1970 to the origin as a sum of two numbers.
Json measure_time_units(Call& call) {
  const auto shift =
      detail::TimeShift::between(call.get<std::string>("units"), "seconds since 1970-01-01",
                                 call.get<std::string>("calendar"));
  const auto rounded = static_cast<double>(shift.origin);
  // Units that are those very ones have no shift, whose unit is 1.
  const long double second = 1e9L / shift.to_unit;
  return {static_cast<double>(shift.unit * second), rounded,
          static_cast<double>(shift.origin - rounded)};
}

}  // namespace

Calls convention_calls() {
  return {{"protect_missing_samples", protect_missing_samples},
          {"make_exact", make_exact},
          {"takes_general_tolerance", takes_general_tolerance},
          {"calendar_of_dates", calendar_of_dates},
          {"measure_time_units", measure_time_units}};
}

}  // namespace wavepatch::python
