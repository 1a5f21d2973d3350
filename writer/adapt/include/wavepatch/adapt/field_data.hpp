#pragma once

#include "wavepatch/adapt/input.hpp"
#include "wavepatch/support/ranks.hpp"

// Field data, the values that belong to a whole piece, become attributes of the step.
namespace wavepatch::adapt {

/// An attribute that holds `number` exactly.
Attribute attribute_of(const Number& number);

/// Adds `count` values. Several become one text, with `separator` between them.
void add_field_data(const std::string& block, const std::string& name, std::int64_t count,
                    const std::function<Attribute(std::int64_t)>& value_at, char separator,
                    Input& input);

/// The attributes that `all` ranks' annotations make. Field data on which blocks differ is named
/// BLOCK/NAME, and where a block's pieces differ it has a line for each. Collective.
Attributes merge_field_data(const detail::Ranks& ranks, const Input& mine, const Annotations& all);

}  // namespace wavepatch::adapt
