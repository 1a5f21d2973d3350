#pragma once

#include <span>

#include "core/codec/component.hpp"

namespace wavepatch::detail {

/// What it takes to decode a window of an interpolated patch to the same bits: the residuals of its
/// own samples, and of the few around it from which those are predicted. It has no exceptions.
class Excerpt {
 public:
  /// Of a whole component, whose `streams` go by level. Nothing unless it is interpolated or a
  /// finite constant.
  static std::optional<Excerpt> of_patch(const PatchShape& shape, std::span<const ByteSpan> streams,
                                         Scratch& scratch);
  /// Reads what put() wrote, for a window of that size.
  static Excerpt get(ByteReader& in, Type type, const Index3& size, Scratch& scratch);

  /// In the indices of the patch that it is from.
  [[nodiscard]] const Box& window() const { return window_; }
  /// `window` lies inside this one's.
  [[nodiscard]] Excerpt narrowed(const Box& window) const;
  void put(Bytes& out, Scratch& scratch) const;
  /// `first` is where the window's first sample goes in `out`.
  void decode(const View& out, const Index3& first, Scratch& scratch) const;

 private:
  void get_header(ByteReader& in);
  /// Appends `count` to each list.
  void get_lists(ByteReader& in, std::size_t count, Scratch& scratch);
  template <class T>
  void decode_as(const View& out, const Index3& first, Scratch& scratch) const;

  Type type_ = Type::float32;
  Index3 patch_{};
  Box window_;
  MethodHeader header_;
  double root_ = 0;
  /// One list, or two if they are split. Each goes by pass, and then with x fastest.
  std::vector<std::vector<std::int32_t>> residuals_;
};

}  // namespace wavepatch::detail
