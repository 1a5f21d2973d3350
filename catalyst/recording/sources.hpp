#pragma once

#include "catalyst/recording/settings.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::in_situ {

/// The settings that the program gives, overridden by the JSON files that "config" lists, and those
/// by the environment. Only rank 0 calls `given` and reads the others. Collective; an error names
/// the source and the key.
Settings gather_settings(const detail::Ranks& ranks, const std::function<Settings()>& given);

}  // namespace wavepatch::in_situ
