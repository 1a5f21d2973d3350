#pragma once

#include <array>
#include <map>
#include <string_view>

#include "bindings/python/library/call.hpp"

namespace wavepatch::python {

using Handler = Json (*)(Call&);
using Calls = std::map<std::string_view, Handler>;

Calls reading_calls();
Calls viewing_calls();
Calls describing_calls();
Calls writing_calls();

inline constexpr std::array kListsOfCalls{reading_calls, viewing_calls, describing_calls,
                                          writing_calls};

}  // namespace wavepatch::python
