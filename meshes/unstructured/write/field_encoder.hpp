#pragma once

#include "meshes/unstructured/write/mesh_plan.hpp"

namespace wavepatch::detail {

struct FieldToEncode {
  const GivenField* values;
  ErrorBound bound;
  /// Null unless a mask may hide some of its samples.
  const GivenField* mask = nullptr;
};

struct EncodedFields {
  /// With their tolerances, ranges and sizes.
  std::vector<FieldInfo> fields;
  /// By Detail, with a stream for each field.
  std::vector<GivenChunks> lists;
};

/// The fields have the values that this rank imports. Collective.
EncodedFields encode_fields(const Ranks& ranks, const MeshPlan& plan,
                            std::span<const FieldToEncode> fields, int threads);

}  // namespace wavepatch::detail
