#pragma once

#include <memory>
#include <string_view>

#include "reader/sources/source.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::detail {

/// For an http:// or https:// URL. It asks the server for nothing yet.
std::unique_ptr<Source> open_url(std::string_view url, const ReadOptions& options);

}  // namespace wavepatch::detail
