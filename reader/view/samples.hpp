#pragma once

#include "wavepatch/support/packing.hpp"
#include "wavepatch/view.hpp"

// The arrays of blocks, for all kinds of mesh.
namespace wavepatch::detail {

/// Those of `all` that the content asks for, and the flags that hide samples.
std::vector<FieldInfo> chosen_fields(const std::vector<FieldInfo>& all,
                                     const view::Content& content);
/// The packing that is taken off a field before it is shown, if any.
std::optional<Packing> shown_packing(const FieldInfo& stored, const view::Content& content);

/// A field as blocks have it. That is in another type if it is packed, or if its fill value has to
/// become NaN.
FieldInfo as_shown(FieldInfo stored, const view::Content& content);

std::vector<FieldInfo> shown_fields(std::vector<FieldInfo> stored, const view::Content& content);

inline std::size_t tuple_bytes(const FieldInfo& field) {
  return size_of(field.type) * field.components;
}
double tuple_bytes(const std::vector<FieldInfo>& fields);

/// Its values are still to be set.
std::shared_ptr<std::byte> allocate_samples(const FieldInfo& field, std::int64_t count);
/// Turns stored samples into those of as_shown(), in place if their type stays.
void convert_samples(std::shared_ptr<std::byte>& samples, std::int64_t count,
                     const FieldInfo& stored, const view::Content& content);

}  // namespace wavepatch::detail
