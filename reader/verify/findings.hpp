#pragma once

#include <map>
#include <mutex>

#include "reader/verify/verify.hpp"

namespace wavepatch::detail {

/// Runs `work`, and returns what kept it from reading a file, if anything.
template <class Work>
std::optional<std::string> fault_of(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (!is_finding(error)) throw;
    return error.what();
  }
}

/// Thread-safe, and in an order that does not depend on threads.
class Findings {
 public:
  void add(Finding finding, std::string cause) {
    finding.cause = std::move(cause);
    const std::lock_guard lock(mutex_);
    by_message_.emplace(finding.message(), finding);
  }

  /// Runs `work`. If that fails, it adds `loss` and returns false.
  template <class Work>
  bool check(const Finding& loss, const Work& work) {
    const std::optional<std::string> fault = fault_of(work);
    if (fault) add(loss, *fault);
    return !fault;
  }

  [[nodiscard]] std::size_t size() const { return by_message_.size(); }
  [[nodiscard]] std::vector<Finding> all() const {
    std::vector<Finding> findings;
    findings.reserve(by_message_.size());
    for (const auto& entry : by_message_) findings.push_back(entry.second);
    return findings;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Finding> by_message_;
};

}  // namespace wavepatch::detail
