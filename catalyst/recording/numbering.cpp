#include "catalyst/recording/numbering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wavepatch::in_situ {

bool is_later(std::optional<double> time, std::optional<double> before) {
  return time && before && *time - *before > 1e-14 * std::abs(*before);
}

Moment Numbering::next(const Clock& channel, const Clock& simulation) {
  const Clock before = std::exchange(channel_, channel);
  const Clock simulation_before = std::exchange(simulation_, simulation);
  if (!channel.cycle) return {std::nullopt, channel.time};
  if (channel.cycle != before.cycle) {
    const bool rises = before.cycle && channel.cycle > before.cycle;
    if (!rises) number_ = *channel.cycle;
    moment_ = {rises ? std::max(*channel.cycle, number_ + 1) : number_, channel.time,
               channel.cycle};
    return moment_;
  }
  const bool simulation_advances = simulation.cycle > simulation_before.cycle;
  const std::optional<std::int64_t> cycle = simulation_advances ? simulation.cycle : moment_.cycle;
  const std::int64_t step = std::max({number_ + 1, *channel.cycle, simulation.cycle.value_or(0)});
  if (is_later(channel.time, before.time)) {
    moment_ = {step, channel.time, cycle};
  } else if (simulation_advances || is_later(simulation.time, simulation_before.time)) {
    moment_ = {step, simulation.time ? simulation.time : channel.time, cycle, true};
  }
  return moment_;
}

Moment Numbering::follow(std::int64_t step, double time) {
  number_ = step;
  moment_.step = std::max(step + 1, simulation_.cycle.value_or(0));
  if (!is_later(moment_.time, time) && simulation_.time) moment_.time = simulation_.time;
  return moment_;
}

}  // namespace wavepatch::in_situ
