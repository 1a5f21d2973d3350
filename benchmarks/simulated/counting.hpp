#pragma once

#include "wavepatch/communicator.hpp"

namespace wavepatch::benchmarks {

/// What has reached one rank. A collective call counts with the size of its result.
struct Traffic {
  double collectives = 0;
  double messages = 0;
  double bytes = 0;
};

/// Passes all calls on to `inner`, and adds them and those of its duplicates to `traffic`.
CommunicatorPtr counting(CommunicatorPtr inner, Traffic& traffic);

}  // namespace wavepatch::benchmarks
