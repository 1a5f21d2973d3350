#pragma once

#include <memory>
#include <span>

#include "core/codec/component.hpp"

namespace wavepatch::detail {

/// What it takes to decode a window of a lossy patch to the same bits: the residuals of its own
/// samples, and of the few around it from which those are predicted. It has no exceptions.
class Excerpt {
 public:
  /// Of a whole component, whose `streams` go by level. Null if its method has no excerpts.
  static std::unique_ptr<Excerpt> of_patch(const PatchShape& shape,
                                           std::span<const ByteSpan> streams, Scratch& scratch);
  /// Reads what put() wrote, for a window of that size.
  static std::unique_ptr<Excerpt> get(ByteReader& in, Type type, const Index3& size,
                                      Scratch& scratch);

  virtual ~Excerpt() = default;

  /// In the indices of the patch that it is from.
  [[nodiscard]] const Box& window() const { return window_; }
  /// `window` lies inside this one's.
  [[nodiscard]] virtual std::unique_ptr<Excerpt> narrowed(const Box& window) const = 0;
  void put(Bytes& out, Scratch& scratch) const;
  /// `first` is where the window's first sample goes in `out`.
  virtual void decode(const View& out, const Index3& first, Scratch& scratch) const = 0;

 protected:
  Excerpt(const PatchShape& source, const Box& window) : source_(source), window_(window) {}

  /// From the method on.
  virtual void put_contents(Bytes& out, Scratch& scratch) const = 0;

  /// Copies `box` between packed arrays of the boxes `from_box` and `to_box`.
  template <class T>
  static void copy_between(const T* from, const Box& from_box, T* to, const Box& to_box,
                           const Box& box) {
    if (box.empty()) return;
    copy_box(packed_view(reinterpret_cast<const std::byte*>(from), from_box, sizeof(T)),
             packed_view(reinterpret_cast<std::byte*>(to), to_box, sizeof(T)), box, sizeof(T));
  }

  PatchShape source_;
  Box window_;
};

}  // namespace wavepatch::detail
