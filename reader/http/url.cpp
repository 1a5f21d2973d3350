#include "reader/http/url.hpp"

#include <curl/curl.h>
// On Windows, the header above has inet_pton.
#ifndef _WIN32
#include <arpa/inet.h>
#endif

#include <array>
#include <memory>

#include "core/format/manifest.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::detail::http {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

std::string decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const CurlText decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!decoded) throw std::bad_alloc();
  return {decoded.get(), static_cast<std::size_t>(size)};
}

/// Leaves alone a URL's own punctuation and what is encoded already, so a browser's address bar
/// gives the same as its link, and a signed query stays as it was signed.
std::string encode(std::string_view text) {
  constexpr std::string_view kPunctuation = "!#$&'()*+,/:;=?@";
  std::string encoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape =
        text[i] == '%' && text.size() > i + 2 && decode(text.substr(i, 3)).size() == 1;
    if (is_escape || kPunctuation.find(text[i]) != std::string_view::npos) {
      encoded += text[i];
      continue;
    }
    const CurlText escaped(curl_easy_escape(nullptr, &text[i], 1), curl_free);
    if (!escaped) throw std::bad_alloc();
    encoded += escaped.get();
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
    const CurlText owner(text, curl_free);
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
