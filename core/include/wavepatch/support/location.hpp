#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "wavepatch/support/text.hpp"

// Tells URLs from paths, with or without libcurl.
namespace wavepatch::detail {

/// In lower case, and empty for a path. One letter is a drive.
inline std::string scheme_of(std::string_view location) {
  location = trimmed(location);
  const std::size_t end = location.find("://");
  if (end == std::string_view::npos || end < 2) return {};
  const std::string scheme = lower_case(location.substr(0, end));
  const bool fits =
      scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos &&
      scheme[0] != '.';
  return fits ? scheme : "";
}

inline bool is_web_url(std::string_view location) {
  const std::string scheme = scheme_of(location);
  return scheme == "http" || scheme == "https";
}

/// START[CREDENTIALS@]HOST PATH QUERY, where START ends with "://" and QUERY starts with '?'.
struct UrlParts {
  std::string start;
  std::string_view credentials{};
  std::string_view host{};
  std::string_view path{};
  std::string_view query{};
};

inline UrlParts split_url(std::string_view url) {
  const auto cut_at = [](std::string_view& text, std::string_view marks) {
    const std::string_view rest = text.substr(std::min(text.find_first_of(marks), text.size()));
    text.remove_suffix(rest.size());
    return rest;
  };
  UrlParts parts{scheme_of(url) + "://"};
  parts.host = trimmed(url).substr(parts.start.size());
  parts.path = cut_at(parts.host, "/?#");
  cut_at(parts.path, "#");
  parts.query = cut_at(parts.path, "?");
  if (const std::size_t at = parts.host.rfind('@'); at != std::string_view::npos) {
    parts.credentials = parts.host.substr(0, at);
    parts.host.remove_prefix(at + 1);
  }
  return parts;
}

/// As when a password has one of / ? # in it, so that its start is taken for the host.
inline bool has_doubtful_host(const UrlParts& parts) {
  const std::size_t colon = parts.host.rfind(':');
  const bool has_port = colon != std::string_view::npos && !parts.host.ends_with(']');
  return (has_port && !parse_number<std::uint16_t>(parts.host.substr(colon + 1))) ||
         (!parts.credentials.empty() && parts.path.find('@') != std::string_view::npos);
}

/// A path as it is; a URL without credentials, and without the query, which may hold some.
inline std::string shown_location(std::string_view location) {
  if (scheme_of(location).empty()) return std::string(location);
  const UrlParts parts = split_url(location);
  if (const std::size_t at = location.rfind('@');
      at != std::string_view::npos && has_doubtful_host(parts)) {
    return shown_location(concat(parts.start, location.substr(at + 1)));
  }
  return concat(parts.start, parts.host, parts.path);
}

/// Takes the credentials and the query of a URL in `word` out of a message that may repeat the
/// word. The URL may follow other text, as in "--in=https://...", and may have lost a slash.
inline void erase_secrets(std::string_view word, std::string& message) {
  const std::size_t scheme = lower_case(word).find("http");
  if (scheme == std::string::npos || word.find(":/", scheme) > scheme + 5) return;
  const std::string_view rest =
      word.substr(std::min(word.find_first_not_of(":/", word.find(":/", scheme)), word.size()));
  // A password may hold a slash that was not encoded, even after digits that look like a port.
  const std::size_t end = rest.find(':') < rest.find('/') ? rest.size() : rest.find('/');
  const std::size_t login = rest.substr(0, end).rfind('@');
  for (const std::string_view secret :
       {rest.substr(0, login + 1), rest.substr(std::min(rest.find('?'), rest.size()))}) {
    while (secret.size() > 1 && message.find(secret) != std::string::npos)
      message.erase(message.find(secret), secret.size());
  }
}

}  // namespace wavepatch::detail
