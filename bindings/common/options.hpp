#pragma once

#include <string_view>

#include "wavepatch/write_options.hpp"

// Options by the names of named_options(), for other languages. An underscore stands for a hyphen.
namespace wavepatch::bindings {

/// Throws if there is no such option.
bool is_field_option(std::string_view name, std::string_view value);
/// Each throws if the option belongs to the other, where it would have no effect.
void set_option(WriteOptions& options, std::string_view name, std::string_view value);
void set_option(FieldOptions& options, std::string_view name, std::string_view value);

}  // namespace wavepatch::bindings
