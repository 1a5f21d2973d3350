#pragma once

#include <algorithm>

#include "core/format/json.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "wavepatch/write_options.hpp"

// What declaring a field takes, of an array or of a table.
namespace wavepatch::detail {

/// Checks it, and returns what ranks must agree on.
Json declare_field(const std::string& name, Type type, const FieldOptions& options);

struct DeclaredField {
  /// Its tolerances are still the inherited errors.
  FieldInfo info;
  /// Exact where the type or the codec is.
  ErrorBound bound{};
  bool allow_gaps = false;
};

DeclaredField declared_field(const Json& json);

/// Whether all `fields` of a table or of an unstructured mesh are copies that bring no rows.
template <class Fields>
bool are_all_stored(const Fields& fields) {
  return !fields.empty() && std::ranges::all_of(fields, [](const auto& field) {
    return field.options.stored && field.arrays.empty();
  });
}

/// A view per component of one of the caller's arrays.
std::vector<ConstView> checked_views(const FieldInfo& field, Type type,
                                     const std::vector<const void*>& pointers, const Box& box,
                                     const Memory& memory);

}  // namespace wavepatch::detail
