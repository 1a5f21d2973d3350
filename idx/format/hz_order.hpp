#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::idx {

/// The points from `first` to `last`, both included, at strides that are powers of two.
struct Lattice {
  Index3 first{};
  Index3 last{};
  Index3 stride{1, 1, 1};

  /// Its points inside `box`, counted from `first`.
  [[nodiscard]] Box within(const Box& box) const;
};

/// The 2^bits HZ addresses from `address`, which is a multiple of that. Their points are a lattice.
struct Span {
  std::int64_t address = 0;
  int bits = 0;
  Index3 first{};

  [[nodiscard]] std::int64_t count() const { return std::int64_t{1} << bits; }
};

inline int level_of(std::int64_t address) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(address)));
}

/// Hierarchical Z order, as a bitmask such as "V012012" defines it.
class HzOrder {
 public:
  HzOrder() = default;
  /// Throws unless the mask is valid, with at most three axes.
  explicit HzOrder(std::string mask);
  /// The axes take turns at the finest levels, so that blocks are close to cubes.
  static HzOrder covering(const Index3& size, int dimensions);

  [[nodiscard]] const std::string& mask() const { return mask_; }
  [[nodiscard]] int bits() const { return static_cast<int>(mask_.size()) - 1; }
  [[nodiscard]] int dimensions() const;
  /// All points that have an address.
  [[nodiscard]] Box padded() const { return {{}, strides_[0]}; }
  [[nodiscard]] Lattice lattice(const Span& span) const;

  /// Calls `visit(span)`, in order, for each block of 2^bits addresses that has points in `box`.
  template <class Visit>
  void for_each_block(int block_bits, const Box& box, const Visit& visit) const {
    descend({0, bits(), {}}, [&](const Span& span) {
      if (lattice(span).within(box).empty()) return false;
      if (span.bits == block_bits) visit(span);
      return span.bits > block_bits;
    });
  }

  /// Calls `visit(span)`, in order, for spans that each lie in one level and together have just
  /// those addresses from `begin` up to `end` whose points are in `box`.
  template <class Visit>
  void for_each_span(std::int64_t begin, std::int64_t end, const Box& box,
                     const Visit& visit) const {
    descend({0, bits(), {}}, [&](const Span& span) {
      const std::int64_t span_end = span.address + span.count();
      if (span_end <= begin || span.address >= end) return false;
      const std::int64_t inside = lattice(span).within(box).volume();
      const bool whole = inside == span.count() && span.address >= begin && span_end <= end &&
                         (span.address > 0 || span.bits == 0);
      if (whole) visit(span);
      return !whole && inside > 0;
    });
  }

  /// Copies `bytes` of each sample of a span in one level to `out`, in order and `stride` apart.
  void gather(const Span& span, const detail::ConstView& from, std::size_t bytes, std::byte* out,
              std::size_t stride) const;
  /// The reverse, from samples that are packed.
  void scatter(const Span& span, const std::byte* in, std::size_t bytes,
               const detail::View& to) const;

 private:
  /// Goes on to the halves of each span for which `enter` returns true.
  template <class Enter>
  void descend(const Span& span, const Enter& enter) const {
    if (!enter(span)) return;
    const Span lower{span.address, span.bits - 1, span.first};
    Span upper{span.address + lower.count(), lower.bits, span.first};
    const int digit = span.address == 0 ? span.bits : level_of(span.address) - span.bits;
    upper.first[axis(digit)] += weight(digit);
    descend(lower, enter);
    descend(upper, enter);
  }

  template <class Copy>
  void for_each_offset(const Span& span, const Index3& strides, const Copy& copy) const;

  [[nodiscard]] int axis(int digit) const { return mask_[digit] - '0'; }
  [[nodiscard]] std::int64_t weight(int digit) const { return strides_[digit][axis(digit)]; }

  std::string mask_;
  /// Of the lattice that the levels up to each one form together.
  std::vector<Index3> strides_;
};

}  // namespace wavepatch::idx
