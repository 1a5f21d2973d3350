#pragma once

#include <string>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// From packed samples. An empty shape is one number, which is a plain double or integer if it has
/// that type.
Attribute attribute_from_samples(Type type, const void* samples, std::vector<std::int64_t> shape);

/// Packed, in their type.
std::vector<std::byte> samples_of(const Numbers& numbers);

/// Text stays as it is. The items of a list are set apart by `separator`.
std::string attribute_text(const Attribute& attribute, std::string_view separator = " ");

/// Null if there is no such attribute, or if it is not one text.
const std::string* text_attribute(const Attributes& attributes, const std::string& name);

}  // namespace wavepatch::detail
