#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

/// A request that is wrong whatever the files hold. A command then ends with status 2.
class UsageError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit UsageError(const Parts&... parts) : std::runtime_error(detail::concat(parts...)) {}
};

/// An option that is defined apart from the parser.
struct Option {
  std::string name;
  /// The form of its value, such as "N".
  std::string value;
  std::string help;
  /// Throws an Error if the text is no value for it.
  std::function<void(const std::string&)> set;
};

}  // namespace wavepatch::convert
