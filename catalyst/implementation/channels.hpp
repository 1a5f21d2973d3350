#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "catalyst/recording/recorder.hpp"

namespace wavepatch::in_situ {

/// Turns the nodes of catalyst_execute into frames.
class Channels {
 public:
  /// A frame for each channel that any rank has, unless it only repeats itself. They point to the
  /// node and the recorder. Collective.
  std::vector<Frame> frames_of(const detail::Ranks& ranks, Node catalyst, const Recorder& recorder);

 private:
  /// Of channels that count for themselves.
  std::map<std::string, std::int64_t> last_cycles_;
};

}  // namespace wavepatch::in_situ
