#include "reader/http/url.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <array>
#include <memory>

#include "core/format/manifest.hpp"
#include "reader/sources/location.hpp"

namespace wavepatch::detail::http {
namespace {

constexpr std::string_view kDigits = "0123456789ABCDEFabcdef";

bool has_escape_at(std::string_view text, std::size_t i) {
  return text[i] == '%' && text.size() > i + 2 &&
         text.substr(i + 1, 2).find_first_not_of(kDigits) == std::string_view::npos;
}

std::string decode(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (has_escape_at(text, i)) {
      std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16);
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// Leaves alone what is encoded already, so a browser's address bar gives the same as its link.
std::string encode(std::string_view text) {
  constexpr std::string_view kUnsafe = "\"%<>[\\]^`{|}";
  std::string encoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool safe = byte > ' ' && byte < 127 && kUnsafe.find(text[i]) == std::string_view::npos;
    if (safe || has_escape_at(text, i)) {
      encoded += text[i];
    } else {
      encoded += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return encoded;
}

}  // namespace

std::string origin_of(const std::string& url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (!is_web_url(url) || url.find('\0') != std::string::npos ||
      curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    return {};
  }
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return lower_case(text != nullptr ? text : "");
  };
  return concat(part(CURLUPART_SCHEME), "://", part(CURLUPART_HOST), ':', part(CURLUPART_PORT));
}

bool is_loopback(const std::string& origin) {
  const std::string_view host_and_port = split_url(origin).host;
  const std::string host(host_and_port.substr(0, host_and_port.rfind(':')));
  std::array<unsigned char, 4> address{};
  return host == "localhost" || host == "[::1]" ||
         (::inet_pton(AF_INET, host.c_str(), address.data()) == 1 && address[0] == 127);
}

DatasetUrl::DatasetUrl(std::string_view typed) {
  const UrlParts parts = split_url(typed);
  auto [start, credentials, host, path, query] = parts;
  credentials_ = decode(credentials);
  query_ = encode(query);
  if (path.ends_with(concat('/', kManifestName))) path = path.substr(0, path.rfind('/'));
  while (path.ends_with('/')) path.remove_suffix(1);

  shown_ = concat(start, host, path);
  encoded_ = concat(start, host, encode(path));
  origin_ = origin_of(encoded_);
  if (host.empty() || has_doubtful_host(parts) || origin_.empty()) {
    reject("the URL has no valid host and port; in a password, write / ? # @ as %2F %3F %23 %40");
  }
}

std::string DatasetUrl::of(const std::string& name, const std::string& parameter) const {
  const char* separator = query_.empty() ? "?" : "&";
  return concat(encoded_, '/', name, query_, parameter.empty() ? "" : separator, parameter);
}

std::string DatasetUrl::shown(const std::string& name) const {
  return name.empty() ? shown_ : concat(shown_, '/', name);
}

}  // namespace wavepatch::detail::http
