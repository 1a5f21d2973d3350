#pragma once

#include <memory>
#include <span>
#include <vector>

#include "meshes/amr/read/shapes.hpp"

namespace wavepatch::detail {

/// A field of an AMR mesh as VTK can hold it, which is on the cells or on the points.
class ShownField {
 public:
  using Samples = std::shared_ptr<std::byte>;

  ShownField(AmrField stored, Centering centering, view::Content content);

  [[nodiscard]] const FieldInfo& info() const { return shown_; }
  /// An array for each shape.
  [[nodiscard]] std::vector<Samples> read(const Stages& stages,
                                          std::span<const AmrShape> shapes) const;

 private:
  struct Wanted {
    /// Its box is of the cells or the points that are shown.
    Tile samples;
    /// Where its refinement ends, points take their values from the coarser one.
    bool meets_coarser = false;
  };

  [[nodiscard]] std::vector<Samples> read_samples(const Stages& stages,
                                                  std::span<const Wanted> wanted) const;
  void match_coarser_points(const Stages& stages, std::span<const Wanted> wanted,
                            std::span<const Samples> arrays) const;

  AmrField stored_;
  view::Content content_;
  FieldInfo shown_;
  /// A shown sample is the mean of the stored ones that are this near.
  Index3 below_{};
  Index3 above_{};
};

}  // namespace wavepatch::detail
