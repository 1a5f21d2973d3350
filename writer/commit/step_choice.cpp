#include "writer/commit/step_choice.hpp"

#include <algorithm>
#include <numeric>

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {
namespace {

std::string describe_present(const StepNumbers& present) {
  if (present.empty()) return "it has none";
  if (present.size() == 1) return concat("it has only step ", present[0]);
  return concat("its ", present.size(), " steps go from ", present.front(), " to ", present.back());
}

void refuse_negative(std::int64_t number) {
  if (number >= 0) return;
  reject("steps go by their numbers, which are 0 or more, so ", number,
         " does not count from the end");
}

/// As with a stride of 2 for the steps 0, 10, 20 and 30, which was probably meant to count steps.
[[noreturn]] void refuse_idle_stride(const StepNumbers& chosen, std::int64_t stride) {
  std::int64_t spacing = 0;
  for (const std::int64_t step : chosen) spacing = std::gcd(spacing, step - chosen[0]);
  const bool is_even = (chosen.back() - chosen[0]) / spacing + 1 == std::ssize(chosen);
  const std::string advice = is_even && spacing <= INT64_MAX / stride
                                 ? concat("They are ", spacing, " apart, so to remove one in ",
                                          stride, " give the stride ", spacing * stride)
                                 : "They are not evenly spaced, so name those to remove one by one";
  reject("a stride counts step numbers, so ", stride, " selects all ", chosen.size(),
         " steps from ", chosen[0], " to ", chosen.back(), ". ", advice,
         "; to remove all of them, give no stride");
}

}  // namespace

StepNumbers choose_steps(StepNumbers wanted, const StepNumbers& present,
                         const std::string& dataset) {
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  for (const std::int64_t step : wanted) {
    refuse_negative(step);
    if (std::ranges::binary_search(present, step)) continue;
    fail(ErrorKind::not_found, dataset, " has no step ", step, ", so nothing is removed; ",
         describe_present(present));
  }
  return wanted;
}

StepNumbers choose_steps(const StepRange& range, const StepNumbers& present,
                         const std::string& dataset) {
  refuse_negative(range.first.value_or(0));
  refuse_negative(range.last);
  if (range.stride < 1) reject("a stride is 1 or more, not ", range.stride);
  StepNumbers chosen = range.among(present);
  if (chosen.empty()) {
    fail(ErrorKind::not_found, dataset, " has no step in that range, so nothing is removed; ",
         describe_present(present));
  }
  if (range.stride > 1 && chosen.size() > 1 &&
      chosen == StepRange{range.first, range.last}.among(present)) {
    refuse_idle_stride(chosen, range.stride);
  }
  return chosen;
}

}  // namespace wavepatch::detail
