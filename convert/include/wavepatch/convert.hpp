#pragma once

#include "wavepatch/communicator.hpp"

#include "wavepatch/convert/request.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {

/// Converts the request's input to its output, on the ranks of `communicator`.
/// It throws the same UsageError or Error on every rank. Collective.
Summary run(const CommunicatorPtr& communicator, Request request, const Progress& progress);

/// Throws a UsageError if `path` names a dataset of another format, which only `convert` reads.
void refuse_foreign_dataset(const std::string& path);

}  // namespace wavepatch::convert
