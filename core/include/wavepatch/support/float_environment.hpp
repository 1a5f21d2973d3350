#pragma once

#include <cfenv>

namespace wavepatch::detail {

/// While it lives, this thread rounds to nearest, keeps subnormals and does not trap. Simulations
/// change all three, and a decoder has to repeat the encoder's arithmetic bit for bit.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  std::fenv_t callers_{};
};

}  // namespace wavepatch::detail
