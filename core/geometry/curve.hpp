#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wavepatch/types.hpp"

namespace wavepatch::detail {

/// The order of an array's patches in its files. A patch's *place* counts along the curve. It has
/// no table, so a question takes a time that grows only with the logarithm of the patches.
class Curve {
 public:
  Curve(const Index3& counts, Order order);

  [[nodiscard]] std::int64_t place_of(const Index3& position) const;
  /// The numbers of the patches at `count` places from `first` on.
  [[nodiscard]] std::vector<std::int32_t> patches(std::int64_t first, std::int64_t count) const;
  /// Around the positions of those patches.
  [[nodiscard]] Box around(std::int64_t first, std::int64_t count) const;

 private:
  /// An aligned cube of positions, which the curve goes through in one piece.
  struct Cube {
    Index3 corner{};
    int bits = 0;
    /// How the curve is turned in it: the axis of each number of the key, and whether it is
    /// inverted.
    std::array<int, 3> axes{};
    std::array<int, 3> flips{};
    /// The last bit of the key so far.
    int parity = 0;
  };

  [[nodiscard]] Cube child(const Cube& cube, int digit) const;
  [[nodiscard]] Box positions_in(const Cube& cube) const;
  template <class Visit>
  void descend(const Cube& cube, std::int64_t first, std::int64_t end, const Visit& visit) const;

  Index3 counts_;
  Order order_;
  /// The axes with several patches, so that a flat grid gets a true 2D curve.
  int dimensions_ = 0;
  Cube whole_;
};

/// The numbers of `counts` patches in the order in which the curve visits them.
std::vector<std::int32_t> curve_order(const Index3& counts, Order order);

/// Sorts the boxes of a sparse array's patches along the curve. Their indices are 0 or more.
void sort_along_curve(std::span<Box> boxes, const Index3& patch, Order order);

}  // namespace wavepatch::detail
