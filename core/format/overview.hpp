#pragma once

#include <optional>

#include "core/format/part.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {

/// A copy of a field's coarsest levels over the whole grid, so that a first picture opens one file
/// however many hold the step. Its samples are the ones that the patches decode to.
class Overview {
 public:
  /// Holds `level` and all coarser ones, zeroed.
  Overview(const PatchArray& array, const FieldInfo& field, int level);

  /// The finest level that keeps an overview small, if there is one.
  static std::optional<int> choose_level(const PatchArray& array, const FieldInfo& field);

  [[nodiscard]] View view(int level, int component);
  [[nodiscard]] Bytes pack() const;
  void unpack(ByteSpan packed);

 private:
  Box extent_;
  int level_;
  int components_;
  std::size_t sample_bytes_;
  Bytes samples_;
};

}  // namespace wavepatch::detail
