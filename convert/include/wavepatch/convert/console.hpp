#pragma once

#include <span>

#include "wavepatch/communicator.hpp"
#include "wavepatch/convert/request.hpp"

// What the command and the pvbatch script both show of a conversion. Only rank 0 prints.
namespace wavepatch::convert {

/// run(), with a progress line and a report. A signal ends it cleanly. Collective.
void run_and_report(const CommunicatorPtr& communicator, const Request& request);

/// Runs `work`, which is told whether this rank prints, and turns what it throws into a message and
/// an exit status. Ranks whose `words` differ are refused, and no secret in them is shown.
/// Collective.
int exit_status_of(std::span<const char* const> words, const CommunicatorPtr& communicator,
                   const std::function<void(bool speak)>& work);

/// Throws if standard output could not be written.
void flush_output();

}  // namespace wavepatch::convert
