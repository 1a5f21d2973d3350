#pragma once

#include <cstddef>
#include <string_view>

namespace wavepatch::detail::http {

/// As much of a file's start as is_error_page looks at.
constexpr std::size_t kTellingBytes = 256;

/// Whether `start` is of a text for people, and cannot be of the dataset's file `name`. Servers
/// send error and login pages with status 200, and label files as they please.
bool is_error_page(std::string_view name, std::string_view start);

}  // namespace wavepatch::detail::http
