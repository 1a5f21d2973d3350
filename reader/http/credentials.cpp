#include "reader/http/credentials.hpp"

#include <algorithm>
#include <cstdlib>

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail::http {
namespace {

constexpr const char* kTokenVariable = "WAVEPATCH_BEARER_TOKEN";
constexpr const char* kOriginVariable = "WAVEPATCH_BEARER_TOKEN_ORIGIN";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return std::string(trimmed(value != nullptr ? value : ""));
}

bool keeps_secrets(const std::string& origin) {
  return origin.starts_with("https:") || is_loopback(origin);
}

}  // namespace

Credentials choose_credentials(const DatasetUrl& url, std::string_view given_token) {
  Credentials chosen{std::string(trimmed(given_token)), ""};
  if (chosen.empty()) chosen.user_and_password = url.credentials();
  if (chosen.empty() && origin_of(variable(kOriginVariable)) == url.origin()) {
    chosen.token = variable(kTokenVariable);
  }
  if (std::ranges::any_of(chosen.token, [](char c) { return c <= ' ' || c > '~'; })) {
    reject("the bearer token has a space, a line break or a character that is not ASCII in it");
  }
  if (!chosen.empty() && !keeps_secrets(url.origin())) {
    reject("a ", chosen.token.empty() ? "password" : "bearer token", " is not sent to ",
           quote(url.origin()),
           ", since plain http is not encrypted; use https://, or a tunnel to localhost");
  }
  return chosen;
}

std::string advice_on_credentials(const std::string& origin) {
  if (!keeps_secrets(origin)) return "a bearer token or a password needs an https:// URL";
  if (variable(kTokenVariable).empty()) {
    return concat("if it takes a password, put that in the URL; if a bearer token, set ",
                  kTokenVariable, " to it and ", kOriginVariable, " to ", origin);
  }
  return concat(kTokenVariable, " was not sent; if it is meant for this server, set ",
                kOriginVariable, " to ", origin);
}

}  // namespace wavepatch::detail::http
