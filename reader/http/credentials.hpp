#pragma once

#include <string>
#include <string_view>

#include "reader/http/url.hpp"

namespace wavepatch::detail::http {

/// At most one is set.
struct Credentials {
  std::string token;
  std::string user_and_password;

  [[nodiscard]] bool empty() const { return token.empty() && user_and_password.empty(); }
};

/// The caller's token, or else the URL's password, or else the environment's token if it is meant
/// for the URL's origin. Throws if they would leave this machine without encryption.
Credentials choose_credentials(const DatasetUrl& url, std::string_view given_token);

/// What to set, for a server that was sent no credentials and denies access.
std::string advice_on_credentials(const std::string& origin);

}  // namespace wavepatch::detail::http
