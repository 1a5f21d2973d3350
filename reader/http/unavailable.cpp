#include "reader/http/web_source.hpp"

namespace wavepatch::detail {

std::unique_ptr<Source> open_url(std::string_view /*url*/, const ReadOptions& /*options*/) {
  fail(ErrorKind::unsupported,
       "this wavepatch cannot read URLs; build it with libcurl and -DWAVEPATCH_HTTP=ON");
}

}  // namespace wavepatch::detail
