#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail {

/// Calls `visit(index)` for each index in the box, x fastest.
template <class Visit>
void for_each_index(const Box& box, const Visit& visit) {
  for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
    for (std::int64_t y = box.lo[1]; y < box.hi[1]; ++y) {
      for (std::int64_t x = box.lo[0]; x < box.hi[0]; ++x) visit(Index3{x, y, z});
    }
  }
}

inline std::int64_t volume(const Index3& size) {
  return size[0] * size[1] * size[2];
}
inline Index3 size_at_level(const Index3& size, int level) {
  return Box{{}, size}.at_level(level).hi;
}

/// How a grid's points or cells are cut into patches, numbered with x fastest. Points and cells
/// share the numbering, so a patch at an upper face can hold points and no cells.
///
/// A sparse array lists its patches, wherever they lie. Their positions are those of one long row.
class PatchGrid {
 public:
  PatchGrid(const GridInfo& grid, Centering centering);
  PatchGrid(const GridInfo& grid, Centering centering, const BoxList& listed);

  [[nodiscard]] bool is_sparse() const { return listed_.has_value(); }
  /// No patch has more samples.
  [[nodiscard]] std::int64_t most_samples() const {
    return Box{{}, patch_}.intersection(extent_).volume();
  }
  [[nodiscard]] const Box& extent() const { return extent_; }
  [[nodiscard]] const Index3& counts() const { return counts_; }
  [[nodiscard]] std::int64_t count() const { return volume(counts_); }
  [[nodiscard]] Index3 position(std::int64_t patch) const;
  [[nodiscard]] std::int64_t number(const Index3& position) const;
  [[nodiscard]] Box box(std::int64_t patch) const;
  /// The patches that hold samples of `box`, which lies inside the extent.
  [[nodiscard]] std::vector<std::int64_t> patches_in(const Box& box) const;

 private:
  Box extent_;
  Index3 patch_;
  Index3 counts_{};
  std::optional<BoxList> listed_;
};

}  // namespace wavepatch::detail
