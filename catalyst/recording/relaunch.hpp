#pragma once

#include "catalyst/recording/numbering.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/types.hpp"

// Where a run's first step belongs in a dataset whose numbers are not the simulation's cycles.
namespace wavepatch::in_situ {

/// Records the cycles that the step's number does not tell, unless the input has taken their names.
void add_cycles(const Moment& moment, const Clock& channel, const Clock& simulation,
                Attributes& attributes);

struct EarlierStep {
  std::int64_t number = 0;
  double time = 0;
};

/// The dataset's last step with at least the moment's number that came before it, by time or by the
/// simulation's cycle. Collective.
std::optional<EarlierStep> last_step_before(const detail::Ranks& ranks, const std::string& path,
                                            const Moment& moment, const Clock& simulation);

}  // namespace wavepatch::in_situ
