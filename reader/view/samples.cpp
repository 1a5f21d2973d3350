#include "reader/view/samples.hpp"

#include <cmath>

#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/sample.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

template <class From, class To>
void replace_fill(const From* from, To* to, std::int64_t values, From fill) {
  std::transform(from, from + values, to, [fill](From value) {
    return value == fill ? std::numeric_limits<To>::quiet_NaN() : static_cast<To>(value);
  });
}

}  // namespace

std::vector<FieldInfo> chosen_fields(const std::vector<FieldInfo>& all,
                                     const view::Content& content) {
  for (const std::string& name : content.fields) {
    if (std::ranges::count(all, name, &FieldInfo::name) > 0) continue;
    fail(ErrorKind::not_found, "there is no field ", quote(name),
         "; the fields: ", list_names(all));
  }
  std::vector<FieldInfo> chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const FieldInfo& field) {
    return is_mask(field) || std::ranges::count(content.fields, field.name) > 0;
  });
  return chosen;
}

std::optional<Packing> shown_packing(const FieldInfo& stored, const view::Content& content) {
  return content.fill_as_nan ? Packing::of(stored) : std::nullopt;
}

FieldInfo as_shown(FieldInfo stored, const view::Content& content) {
  if (const std::optional<Packing> packing = shown_packing(stored, content))
    return packing->unpacked();
  const bool is_float = stored.type == Type::float32 || stored.type == Type::float64;
  if (!content.fill_as_nan || !stored.fill || is_float || is_mask(stored)) return stored;
  const bool fits_double = std::ranges::all_of(stored.range, [](const Interval& range) {
    return range.empty() || std::max(-range.min, range.max) < 0x1p53;
  });
  if (fits_double) stored.type = size_of(stored.type) <= 2 ? Type::float32 : Type::float64;
  return stored;
}

std::vector<FieldInfo> shown_fields(std::vector<FieldInfo> stored, const view::Content& content) {
  for (FieldInfo& field : stored) field = as_shown(field, content);
  return stored;
}

double tuple_bytes(const std::vector<FieldInfo>& fields) {
  std::size_t sum = 0;
  for (const FieldInfo& field : fields) sum += tuple_bytes(field);
  return static_cast<double>(sum);
}

std::shared_ptr<std::byte> allocate_samples(const FieldInfo& field, std::int64_t count) {
  return {static_cast<std::byte*>(::operator new(tuple_bytes(field) * count)),
          [](std::byte* samples) { ::operator delete(samples); }};
}

void convert_samples(std::shared_ptr<std::byte>& samples, std::int64_t count,
                     const FieldInfo& stored, const view::Content& content) {
  const std::shared_ptr<std::byte> before = samples;
  if (const std::optional<Packing> packing = shown_packing(stored, content)) {
    samples = allocate_samples(packing->unpacked(), count);
    return packing->unpack(before.get(), count * stored.components, samples.get());
  }
  if (!content.fill_as_nan || !stored.fill) return;
  const FieldInfo shown = as_shown(stored, content);
  if (shown.type != stored.type) samples = allocate_samples(shown, count);
  with_type(stored.type, [&]<class From>(From /*zero*/) {
    const auto* from = reinterpret_cast<const From*>(before.get());
    const auto fill = from_bits<From>(to_sample(*stored.fill, stored.type));
    const std::int64_t values = count * stored.components;
    if (shown.type == Type::float32) {
      replace_fill(from, reinterpret_cast<float*>(samples.get()), values, fill);
    } else if (shown.type == Type::float64) {
      replace_fill(from, reinterpret_cast<double*>(samples.get()), values, fill);
    }
  });
}

}  // namespace wavepatch::detail
