#pragma once

#include <memory>
#include <string>

namespace wavepatch::pv {

/// The URL with its password and query, or null if `location` has none. While a result lives, the
/// bare URL gives it too, so that a state or a copy of a reader works beside the first.
std::shared_ptr<const std::string> share_secrets(const std::string& location);

}  // namespace wavepatch::pv
