#include "catalyst/recording/relaunch.hpp"

#include <algorithm>

#include "wavepatch/support/committed_steps.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

constexpr const char* kCycle = "cycle";
constexpr const char* kCallCycle = "call_cycle";

std::int64_t call_cycle_of(const CommittedStep& record) {
  try {
    const Attributes attributes = record.attributes();
    const auto found = attributes.find(kCallCycle);
    const auto* cycle =
        found == attributes.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
    return cycle != nullptr ? *cycle : record.step;
  } catch (const Error&) {
    // A damaged step must not keep the run from writing.
    return record.step;
  }
}

}  // namespace

void add_cycles(const Moment& moment, const Clock& channel, const Clock& simulation,
                Attributes& attributes) {
  if (moment.cycle && moment.cycle != moment.step) attributes.emplace(kCycle, *moment.cycle);
  if (simulation.cycle && simulation.cycle != channel.cycle && simulation.cycle != moment.step) {
    attributes.emplace(kCallCycle, *simulation.cycle);
  }
}

std::optional<EarlierStep> last_step_before(const Ranks& ranks, const std::string& path,
                                            const Moment& moment, const Clock& simulation) {
  // Without a cycle, only the simulation's time shows that a channel's clock has stood still.
  const std::optional<double> time =
      simulation.cycle ? moment.time : std::max(moment.time, simulation.time);
  Bytes found;
  ranks.first_does([&] {
    const std::vector<CommittedStep> steps = committed_steps(path);
    for (auto entry = steps.rbegin(); entry != steps.rend() && entry->step >= moment.step;
         ++entry) {
      if (is_later(time, entry->time) ||
          (simulation.cycle && call_cycle_of(*entry) < *simulation.cycle)) {
        return put(found, EarlierStep{entry->step, entry->time});
      }
    }
  });
  ranks.broadcast(found);
  if (found.empty()) return std::nullopt;
  return ByteReader(found).get<EarlierStep>();
}

}  // namespace wavepatch::in_situ
