#include "writer/declare/declare_field.hpp"

#include "core/format/stored_samples.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/options/checks.hpp"

namespace wavepatch::detail {
namespace {

/// The pointwise bound that holds against the first original, or 0 if none is known.
double total_pointwise(const ErrorBound& own, const std::vector<double>& inherited,
                       double inherited_pointwise) {
  if (std::ranges::max(inherited) == 0) return own.pointwise;
  if (own.is_exact()) return inherited_pointwise;
  if (own.pointwise == 0 || inherited_pointwise == 0) return 0;
  return own.pointwise + inherited_pointwise + own.pointwise * inherited_pointwise;
}

}  // namespace

Json declare_field(const std::string& name, Type type, const FieldOptions& options) {
  check_options(options);
  FieldInfo info;
  info.name = name;
  info.type = type;
  info.components = options.components;
  info.centering = options.centering;
  info.codec = options.codec;
  info.fill = options.fill;
  info.attributes = options.attributes;
  info.meaning = options.meaning;
  info.labels = options.labels;
  check_field(info);
  Json json = in_context([] { return "the fill value"; }, [&] { return field_to_json(info); });
  json["tolerance"] = options.tolerance;
  json["relative_tolerance"] = options.relative_tolerance;
  json["pointwise_tolerance"] = options.pointwise_tolerance;
  json["allow_gaps"] = options.allow_gaps;
  const bool inherits = options.stored && options.inherited_error.empty();
  json["inherited_error"] = inherits ? options.stored->info.tolerance : options.inherited_error;
  const bool is_copy = options.stored && json["inherited_error"] == options.stored->info.tolerance;
  json["inherited_pointwise_error"] =
      is_copy ? options.stored->info.pointwise_tolerance : options.inherited_pointwise_error;
  return json;
}

DeclaredField declared_field(const Json& json) {
  DeclaredField field{field_from_json(json)};
  if (is_float(field.info.type) && field.info.codec != Codec::none) {
    field.bound = {json["tolerance"], json["relative_tolerance"], json["pointwise_tolerance"]};
  }
  if (field.info.meaning == Meaning::complex) {
    // A little less than the square root of a half, so that rounding cannot pass the bound.
    constexpr double kShareOfEachPart = 0.7071067;
    field.bound.absolute *= kShareOfEachPart;
    field.bound.relative *= kShareOfEachPart;
  }
  field.allow_gaps = json["allow_gaps"];
  json["inherited_error"].get_to(field.info.tolerance);
  field.info.tolerance.resize(field.info.components);
  field.info.pointwise_tolerance =
      total_pointwise(field.bound, field.info.tolerance, json["inherited_pointwise_error"]);
  return field;
}

std::vector<ConstView> checked_views(const FieldInfo& field, Type type,
                                     const std::vector<const void*>& pointers, const Box& box,
                                     const Memory& memory) {
  if (type != field.type) reject("it is ", field.type, ", but an array is ", type);
  for (const std::int64_t stride : memory.strides.value_or(Index3{})) {
    if (stride != 0 && std::abs(stride) < static_cast<std::int64_t>(size_of(type))) {
      reject("a stride of ", stride, " is less than one ", type, "; strides count bytes");
    }
  }
  std::vector<const std::byte*> bytes;
  bytes.reserve(pointers.size());
  for (const void* pointer : pointers) bytes.push_back(static_cast<const std::byte*>(pointer));
  return component_views<const std::byte>(bytes, box, memory, size_of(type), field.components);
}

}  // namespace wavepatch::detail
