#include "convert/dataset/particle_selection.hpp"

#include <cmath>

#include "core/geometry/query_ends.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

const FieldInfo* find_field(const std::vector<FieldInfo>& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &FieldInfo::name);
  return found == fields.end() ? nullptr : &*found;
}

[[noreturn]] void fail_to_find(const std::vector<FieldInfo>& fields, std::string_view name,
                               std::string_view owner) {
  fail(ErrorKind::not_found, owner, " has no field ", quote(name),
       "; its fields: ", list_names(fields));
}

int component_of(std::string_view text, const FieldInfo& field) {
  if (text == "magnitude") return kMagnitude;
  const std::size_t axis = text.size() == 1 ? std::string_view("xyz").find(text) : text.npos;
  const int component =
      axis != text.npos ? static_cast<int>(axis) : parse_number<int>(text).value_or(-1);
  if (component >= 0 && component < field.components) return component;
  reject(describe_field({}, field.name), " has the components 0 to ", field.components - 1,
         " and a magnitude, but no ", quote(text));
}

/// The filter's name may end in a component. A field whose own name has a colon comes first.
ValueFilter resolve(ValueFilter filter, const ParticleSetInfo& set) {
  const FieldInfo* field = find_field(set.fields, filter.field);
  if (field != nullptr && field->components > 1) {
    reject(describe_field({}, field->name), " has ", field->components,
           " components; choose one, as in ", quote(field->name + ":0"), ", or ",
           quote(field->name + ":magnitude"));
  }
  if (field == nullptr) {
    const std::size_t colon = filter.field.rfind(':');
    field = find_field(set.fields, filter.field.substr(0, colon));
    if (field == nullptr) fail_to_find(set.fields, filter.field, describe_set(set.name));
    filter.component = component_of(filter.field.substr(colon + 1), *field);
    filter.field = field->name;
  }
  return filter;
}

}  // namespace

Particles ParticleSelection::read(int part, int parts) const {
  ParticleQuery share = query;
  share.part = part;
  share.parts = parts;
  return set.read(share);
}

std::int64_t ParticleSelection::most() const {
  const ParticleSetInfo& info = set.info();
  double count = 0;
  for (const ParticleFileInfo& file : info.files) {
    bool meets = true;
    for (int axis = 0; axis < fields[0].components; ++axis) {
      meets = meets && file.box[axis].meets({query.bounds.lo[axis], query.bounds.hi[axis]});
    }
    if (!meets) continue;
    // Each file has its share of a sample, give or take a few.
    const auto sample = static_cast<double>(std::min(query.range.end, info.count));
    count += static_cast<double>(file.count) * sample / static_cast<double>(info.count) + 64;
  }
  return static_cast<std::int64_t>(count);
}

std::vector<FieldInfo> with_position(std::vector<FieldInfo> fields) {
  if (!fields.empty()) return fields;
  FieldInfo& position = fields.emplace_back();
  position.name = kPosition;
  position.components = 3;
  return fields;
}

std::vector<FieldInfo> chosen_fields(const std::vector<FieldInfo>& fields,
                                     const std::vector<std::string>& names,
                                     std::string_view owner) {
  if (names.empty() || fields.empty()) return fields;
  std::vector<FieldInfo> chosen{fields[0]};
  for (const std::string& name : names) {
    const FieldInfo* field = find_field(fields, name);
    if (field == nullptr) fail_to_find(fields, name, owner);
    if (find_field(chosen, name) == nullptr) chosen.push_back(*field);
  }
  const FieldInfo* mask = find_mask(fields, Centering::point);
  if (mask != nullptr && find_field(chosen, mask->name) == nullptr) chosen.push_back(*mask);
  return chosen;
}

ParticleSelection select_particles(const ParticleSet& set, const Request& request,
                                   const std::optional<Ranges<double>>& bounds,
                                   const std::vector<std::string>& names) {
  const ParticleSetInfo& info = set.info();
  ParticleSelection selection{set, {}, chosen_fields(info.fields, names, describe_set(info.name))};
  if (info.fields.empty()) return selection;
  ParticleQuery& query = selection.query;
  for (const FieldInfo& field : selection.fields) query.fields.push_back(field.name);
  if (request.fraction) query.range = set.fraction(*request.fraction);
  if (request.count) query.range.end = *request.count;
  for (int axis = 0; bounds && axis < 3; ++axis) {
    const auto& [lo, hi] = (*bounds)[axis];
    const Type type = info.fields[0].type;
    if (lo) query.bounds.lo[axis] = as_stored(*lo, type);
    if (hi) query.bounds.hi[axis] = std::nextafter(as_stored(*hi, type), Bounds::kFar);
  }
  for (const ValueFilter& filter : request.where) query.filters.push_back(resolve(filter, info));
  return selection;
}

}  // namespace wavepatch::convert
