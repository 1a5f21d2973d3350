#pragma once

#include <string>
#include <string_view>

namespace wavepatch::detail::http {

/// Scheme, host and port in one spelling, or nothing unless `url` is a valid http(s) URL.
std::string origin_of(const std::string& url);

/// Whether an origin is this machine, by its name alone.
bool is_loopback(const std::string& origin);

/// A dataset's URL, as a user typed or pasted it.
class DatasetUrl {
 public:
  explicit DatasetUrl(std::string_view typed);

  /// Encoded and without credentials. `parameter`, if any, is added to the query.
  [[nodiscard]] std::string of(const std::string& name, const std::string& parameter = {}) const;
  /// Without credentials, and without the query, which may hold some.
  [[nodiscard]] std::string shown(const std::string& name) const;
  [[nodiscard]] const std::string& origin() const { return origin_; }
  /// "user:password", or nothing.
  [[nodiscard]] const std::string& credentials() const { return credentials_; }

 private:
  std::string shown_;
  std::string encoded_;
  std::string query_;
  std::string origin_;
  std::string credentials_;
};

}  // namespace wavepatch::detail::http
