#include "catalyst/recording/numbering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wavepatch::in_situ {
namespace {

/// A time that is computed twice may differ in its last digits.
bool is_later(std::optional<double> time, std::optional<double> before) {
  return time && before && *time - *before > 1e-14 * std::abs(*before);
}

}  // namespace

Moment Numbering::next(const Clock& channel, const Clock& simulation) {
  const Clock before = std::exchange(channel_, channel);
  const Clock simulation_before = std::exchange(simulation_, simulation);
  if (!channel.cycle) return {std::nullopt, channel.time};
  const std::int64_t counted_on = std::max(number_ + 1, simulation.cycle.value_or(0));
  if (channel.cycle != before.cycle) {
    const bool rises = before.cycle && channel.cycle > before.cycle;
    number_ = rises ? std::max(*channel.cycle, number_ + 1) : *channel.cycle;
    moment_ = {number_, channel.time};
  } else if (is_later(channel.time, before.time)) {
    number_ = counted_on;
    moment_ = {number_, channel.time};
  } else if (simulation.cycle > simulation_before.cycle ||
             is_later(simulation.time, simulation_before.time)) {
    moment_ = {counted_on, simulation.time ? simulation.time : channel.time,
               moment_.still_since ? moment_.still_since : moment_.step};
  }
  return moment_;
}

}  // namespace wavepatch::in_situ
