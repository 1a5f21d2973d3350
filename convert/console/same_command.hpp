#pragma once

#include "wavepatch/communicator.hpp"

#include <span>
#include <string>

#include "wavepatch/convert/request.hpp"

// Ranks that share one piece of work have to be given the same one. Each call is collective, and
// throws the same UsageError on every rank.
namespace wavepatch::convert {

/// `words` come after the program's name.
void require_same_words(const CommunicatorPtr& communicator, std::span<const char* const> words);
/// A relative path names another file in another working directory.
void require_same_files(const CommunicatorPtr& communicator, const Request& request);

}  // namespace wavepatch::convert
