#include "convert/pipeline/appending.hpp"

#include <map>

#include "core/format/manifest.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::map<std::string, const FieldInfo*> labelled_arrays(const StepInfo& step) {
  std::map<std::string, const FieldInfo*> arrays;
  const auto add = [&](const FieldInfo& field) {
    if (field.labels != Labels()) arrays[field.name] = &field;
  };
  for (const GridInfo& grid : step.grids) std::ranges::for_each(grid.fields, add);
  for (const CurvilinearInfo& mesh : step.curvilinear) std::ranges::for_each(mesh.fields, add);
  std::ranges::for_each(step.variables, add);
  return arrays;
}

std::string units_of(const FieldInfo& field) {
  const std::string* units = text_attribute(field.attributes, "units");
  return units != nullptr ? *units : "";
}

bool has_same_values(const StepContent& first, int number, const Variable& earlier) {
  const VariableInfo& info = first.info.variables[number];
  if (info.shape != earlier.info().shape || info.type != earlier.info().type) return false;
  if (info.meaning == Meaning::text || !earlier.samples())
    return info.texts == earlier.info().texts;
  const Slab all{std::vector<std::int64_t>(info.shape.size()), info.shape};
  Bytes values(all.volume() * size_of(info.type) * info.components);
  Bytes stored(all.volume() * size_of(info.type) * earlier.info().components);
  first.load_variable(number, all, values.data());
  earlier.read(all.start, all.count, stored.data());
  return values == stored;
}

}  // namespace

std::optional<Dataset> appended_to(const Request& request) {
  if (request.write.mode != Mode::append || !path_exists(to_path(request.output) / kManifestName))
    return std::nullopt;
  Dataset dataset(request.output);
  return dataset.step_count() > 0 ? std::optional(dataset) : std::nullopt;
}

void refuse_misfit(const StepContent& first, const Step& last, bool must_follow) {
  const auto earlier = labelled_arrays(last.info());
  bool have_one_clock = false;
  for (const auto& [name, field] : labelled_arrays(first.info)) {
    if (!earlier.contains(name)) continue;
    const std::string units = units_of(*field);
    const std::string before = units_of(*earlier.at(name));
    if (units != before && !(counts_dates(units) && counts_dates(before)))
      reject(quote(name), " has the units ", quote(units), ", and ", quote(before), " there");
    have_one_clock |=
        field->labels.is_coordinate && !field->labels.step_dimension.empty() && units == before;
  }
  for (int v = 0; v < std::ssize(first.info.variables); ++v) {
    const VariableInfo& variable = first.info.variables[v];
    const bool is_axis =
        variable.labels.dimensions == std::vector{variable.name} &&
        variable.labels.step_dimension.empty() &&
        std::ranges::count(last.info().variables, variable.name, &VariableInfo::name) > 0;
    if (is_axis && !has_same_values(first, v, last.variable(variable.name)))
      reject("the coordinate ", quote(variable.name), " has other values there");
  }
  if (must_follow && have_one_clock && first.info.time <= last.info().time) {
    fail(ErrorKind::exists, "its times reach ", last.info().time, ", and the input starts at ",
         first.info.time, "; choose later ones with --steps, or convert all the files at once");
  }
}

}  // namespace wavepatch::convert
