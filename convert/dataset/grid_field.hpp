#pragma once

#include <functional>
#include <memory>

#include "wavepatch/reader.hpp"

namespace wavepatch::convert {

/// A field on a uniform or rectilinear grid: a stored one, or one of an AMR mesh that is resampled.
class GridField {
 public:
  explicit GridField(const Field& stored);
  /// `info` is one of the grid's fields.
  GridField(std::shared_ptr<const GridInfo> grid, const FieldInfo& info, const Index3& first_index,
            std::function<void(const Region&)> read)
      : grid_(std::move(grid)), info_(&info), first_index_(first_index), read_(std::move(read)) {}

  [[nodiscard]] const FieldInfo& info() const { return *info_; }
  [[nodiscard]] const GridInfo& grid() const { return *grid_; }
  [[nodiscard]] Box extent() const { return grid().geometry.extent(info().centering); }
  /// What users call the sample that is at 0 here.
  [[nodiscard]] const Index3& first_index() const { return first_index_; }
  void read(const Region& region) const { read_(region); }

 private:
  std::shared_ptr<const GridInfo> grid_;
  const FieldInfo* info_;
  Index3 first_index_{};
  std::function<void(const Region&)> read_;
};

inline GridField::GridField(const Field& stored)
    : grid_(std::make_shared<Field>(stored), &stored.grid()),
      info_(&stored.info()),
      read_([stored](const Region& region) {
        stored.read({&region, 1});
      }) {}

}  // namespace wavepatch::convert
