#include "wavepatch/proxy/url_secrets.hpp"

#include <map>

#include "wavepatch/support/location.hpp"

namespace wavepatch::pv {

std::shared_ptr<const std::string> share_secrets(const std::string& location) {
  static std::map<std::string, std::weak_ptr<const std::string>> by_bare_url;
  const std::string bare = detail::shown_location(location);
  if (bare == location) {
    const auto found = by_bare_url.find(bare);
    return found != by_bare_url.end() ? found->second.lock() : nullptr;
  }
  std::shared_ptr<const std::string> url = by_bare_url[bare].lock();
  if (!url || *url != location) url = std::make_shared<const std::string>(location);
  by_bare_url[bare] = url;
  return url;
}

}  // namespace wavepatch::pv
