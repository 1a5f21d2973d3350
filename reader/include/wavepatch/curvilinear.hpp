#pragma once

#include <memory>

#include "wavepatch/field.hpp"

namespace wavepatch {

namespace detail {
class StoredBlocks;
}

/// One block of a curvilinear mesh. Its field kPosition says where its points are.
///
/// Level k has every 2^k-th point along each axis, and also the last one, so that blocks still
/// meet. Boxes here are in the indices of their level.
class CurvilinearBlock {
 public:
  /// Of its geometry, only `points` and `dimensions` mean anything.
  [[nodiscard]] const GridInfo& info() const&;
  [[nodiscard]] GridInfo info() const&& { return info(); }

  /// As on a grid: for restarts, value queries, and levels without the last points.
  [[nodiscard]] Field field(std::string_view name) const;

  /// All its points or cells at a level.
  [[nodiscard]] Box extent(Centering centering, int level = 0) const;

  /// `out` is of the field's type.
  void read(std::string_view name, const Box& box, int level, void* out,
            const Memory& memory = {}) const;

  /// Packed, with x fastest and the components of a sample side by side. The default is all.
  template <class T>
  [[nodiscard]] std::vector<T> read(std::string_view name, int level = 0,
                                    const std::optional<Box>& box = {}) const {
    const FieldInfo& found = check_request(name, type_of<T>(), level, box);
    const Box wanted = box.value_or(extent(found.centering, level));
    std::vector<T> samples(wanted.volume() * found.components);
    read(name, wanted, level, samples.data());
    return samples;
  }

  /// Boxes of points at level 0, at most one for each patch. Together they hold every cell whose
  /// points have a box that meets `bounds`, both ends included. It reads only positions nearby.
  [[nodiscard]] std::vector<Box> boxes_meeting(const Bounds& bounds) const;

 private:
  friend class CurvilinearMesh;
  CurvilinearBlock(std::shared_ptr<const detail::StoredBlocks> stored, int number)
      : stored_(std::move(stored)), number_(number) {}
  [[nodiscard]] const FieldInfo& check_request(std::string_view name, Type type, int level,
                                               const std::optional<Box>& box) const;

  std::shared_ptr<const detail::StoredBlocks> stored_;
  int number_;
};

/// One curvilinear mesh of one step. It and its blocks are cheap to copy, keep what they need of
/// their dataset alive, and may be used from several threads at once.
class CurvilinearMesh {
 public:
  [[nodiscard]] const CurvilinearInfo& info() const&;
  [[nodiscard]] CurvilinearInfo info() const&& { return info(); }

  /// By its place in `info().blocks`.
  [[nodiscard]] CurvilinearBlock block_at(int index) const;
  /// The name may be left empty where the mesh has only one block.
  [[nodiscard]] CurvilinearBlock block(std::string_view name = {}) const;

 private:
  friend class Step;
  friend class detail::StoredBlocks;
  explicit CurvilinearMesh(std::shared_ptr<const detail::StoredBlocks> stored)
      : stored_(std::move(stored)) {}

  std::shared_ptr<const detail::StoredBlocks> stored_;
};

}  // namespace wavepatch
