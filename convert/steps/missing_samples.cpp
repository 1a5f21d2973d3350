#include "wavepatch/missing_samples.hpp"

#include <cmath>

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The ways in which attributes mark a float as missing.
template <class T>
class MissingMarks {
 public:
  explicit MissingMarks(const Attributes& attributes) {
    const auto numbers = [&](const char* name) {
      std::vector<T> held;
      if (!attributes.contains(name)) return held;
      for (const double number : numbers_of(attributes.at(name))) {
        if (std::abs(number) <= std::numeric_limits<T>::max())
          held.push_back(static_cast<T>(number));
      }
      return held;
    };
    values = numbers("missing_value");
    if (const auto range = numbers("valid_range"); range.size() == 2) valid = {range[0], range[1]};
    if (const auto lowest = numbers("valid_min"); lowest.size() == 1) valid.min = lowest[0];
    if (const auto highest = numbers("valid_max"); highest.size() == 1) valid.max = highest[0];
  }

  [[nodiscard]] bool are_none() const {
    return values.empty() && valid == Interval{-HUGE_VAL, HUGE_VAL};
  }
  [[nodiscard]] bool meet(T sample) const {
    return std::isfinite(sample) && (sample < valid.min || sample > valid.max ||
                                     std::ranges::find(values, sample) != values.end());
  }

  std::vector<T> values;
  Interval valid{-HUGE_VAL, HUGE_VAL};
};

/// Calls `visit` with the samples of each part of the box, one whole component after the other.
template <class T, class Visit>
void for_each_part(const OutputBox& given, int components, const Visit& visit) {
  constexpr std::int64_t kRows = 64;
  std::vector<const std::byte*> pointers;
  pointers.reserve(given.pointers.size());
  for (const void* pointer : given.pointers)
    pointers.push_back(static_cast<const std::byte*>(pointer));
  std::vector<T> samples;
  const Box& box = given.box;
  for (std::int64_t z = box.lo[2]; z < box.hi[2] && !box.empty(); z += kRows) {
    for (std::int64_t y = box.lo[1]; y < box.hi[1]; y += kRows) {
      check_interruption();
      const Box part = box.intersection({{box.lo[0], y, z}, {box.hi[0], y + kRows, z + kRows}});
      samples.resize(part.volume() * components);
      auto* next = reinterpret_cast<std::byte*>(samples.data());
      if (given.source) {
        given.source(part, next);
      } else {
        for (const ConstView& view :
             component_views<const std::byte>(pointers, box, given.memory, sizeof(T), components)) {
          copy_box(view, packed_view(next, part, sizeof(T)), part, sizeof(T));
          next += part.volume() * sizeof(T);
        }
      }
      visit(samples);
    }
  }
}

template <class T>
bool has_unsafe_marks(const Ranks& ranks, OutputField& field) {
  FieldOptions& options = field.options;
  MissingMarks<T> marks(options.attributes);
  if (!options.fill && !marks.values.empty()) options.fill = as_number(marks.values[0]);
  const T fill = options.fill ? from_bits<T>(to_sample(*options.fill, field.type)) : NAN;
  std::erase(marks.values, fill);
  if (marks.are_none()) return false;
  bool is_marked = false;
  ranks.all_do([&] {
    for (const OutputBox& given : field.boxes) {
      // The writer refuses a box of another type.
      if (given.type != field.type) continue;
      for_each_part<T>(given, options.components, [&](const std::vector<T>& samples) {
        is_marked = is_marked || std::ranges::any_of(samples, [&](T one) {
                      return one != fill && marks.meet(one);
                    });
      });
    }
  });
  return ranks.any(is_marked);
}

}  // namespace

bool protect_missing_samples(const Ranks& ranks, OutputField& field) {
  FieldOptions& options = field.options;
  if (!is_float(field.type) || options.bound().is_exact() || options.codec == Codec::none)
    return false;
  const auto scan =
      field.type == Type::float32 ? has_unsafe_marks<float> : has_unsafe_marks<double>;
  if (!scan(ranks, field)) return false;
  options.set_bound({});
  return true;
}

}  // namespace wavepatch::convert
