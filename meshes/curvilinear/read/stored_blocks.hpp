#pragma once

#include <mutex>

#include "meshes/curvilinear/description.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/view.hpp"

namespace wavepatch::detail {

/// The points or cells of a block of so many `points` at a level, which keeps the last points.
Box level_extent(const Index3& points, Centering centering, int level);

/// A box of a level's samples, and where they go.
struct LevelRegion {
  Box box;
  int level = 0;
  void* out = nullptr;
  Memory memory{};
};

/// The blocks of a curvilinear mesh. Thread-safe.
class StoredBlocks {
 public:
  /// `place` is among the step's meshes.
  StoredBlocks(std::shared_ptr<const StoredStep> step, std::size_t place);
  static const StoredBlocks& of(const CurvilinearMesh& mesh) { return *mesh.stored_; }

  [[nodiscard]] const CurvilinearInfo& info() const { return *info_; }

  /// Nothing if the block lacks it.
  [[nodiscard]] std::optional<Field> find_field(int block, std::string_view name) const;
  [[nodiscard]] Field field(int block, std::string_view name) const;

  void read(int block, std::string_view name, std::span<const LevelRegion> regions) const;

  /// By patch, a box that holds the cells from its points to those of its upper neighbours.
  [[nodiscard]] const std::vector<view::Hull>& hulls(int block) const;
  /// Around the points of those of a patch's cells whose boxes `is_wanted` takes. It reads the
  /// positions.
  [[nodiscard]] Box points_of_cells_where(
      int block, std::int64_t patch, const std::function<bool(const view::Hull&)>& is_wanted) const;

 private:
  [[nodiscard]] std::optional<Field> field_in(int array, std::string_view name) const;
  void read_last_points(int block, const Field& whole, int axes, const LevelRegion& region) const;

  std::shared_ptr<const StoredStep> step_;
  const MeshRecord& record_;
  const CurvilinearInfo* info_;
  std::vector<BlockArrays> arrays_;
  mutable std::mutex mutex_;
  mutable std::map<int, std::vector<view::Hull>> hulls_;
};

}  // namespace wavepatch::detail
