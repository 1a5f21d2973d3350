#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "catalyst/recording/recorder.hpp"

namespace wavepatch::in_situ {

/// Of the node of catalyst_execute, a frame for each channel that any rank has. They point to the
/// node and the recorder. Collective.
std::vector<Frame> frames_of(Node catalyst, const Recorder& recorder);

}  // namespace wavepatch::in_situ
