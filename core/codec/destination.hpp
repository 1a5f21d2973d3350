#pragma once

#include <optional>

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {

/// The caller's array, for a level that is decoded only to be copied there. A method hands over a
/// few rows at a time, so that the level as a whole never passes through memory of its own.
class Destination {
 public:
  /// `level` is the patch's box and `wanted` a part of it, both in the indices of `view`.
  Destination(const View& view, const Box& level, const Box& wanted, std::size_t sample_bytes)
      : view_(view), level_(level), wanted_(wanted), sample_bytes_(sample_bytes) {}

  struct Rows {
    /// What is wanted, in the indices of the patch's level.
    Box box;
    /// Starts with the box's first sample, and has no corner.
    View view;
  };
  /// For a method that writes there itself. Nothing unless each row's samples lie side by side.
  [[nodiscard]] std::optional<Rows> packed_rows() const;

  // `first` and `count` are in the level's packed samples.
  /// Takes whole rows.
  void copy(const std::byte* samples, std::int64_t first, std::int64_t count) const;
  void fill(SampleBits value, std::int64_t first, std::int64_t count) const;

 private:
  View view_;
  Box level_;
  Box wanted_;
  std::size_t sample_bytes_;
};

}  // namespace wavepatch::detail
