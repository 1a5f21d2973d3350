#pragma once

#include <array>
#include <map>
#include <string_view>

#include "bindings/python/library/call.hpp"

namespace wavepatch::python {

using Handler = Json (*)(Call&);
using Calls = std::map<std::string_view, Handler>;

Calls reading_calls();
Calls describing_calls();
Calls amr_calls();
Calls curvilinear_calls();
Calls unstructured_calls();
Calls writing_calls();
Calls variable_calls();
Calls surveying_calls();
Calls convention_calls();
Calls removing_calls();
Calls measuring_calls();
// For the portable plugin.
Calls reader_calls();
Calls proxy_calls();
Calls saving_calls();

inline constexpr std::array kListsOfCalls{
    reading_calls, describing_calls, amr_calls,       curvilinear_calls, unstructured_calls,
    writing_calls, variable_calls,   surveying_calls, removing_calls,    measuring_calls,
    reader_calls,  proxy_calls,      saving_calls,    convention_calls};

}  // namespace wavepatch::python
