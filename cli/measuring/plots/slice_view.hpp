#pragma once

#include "cli/measuring/plots/canvas.hpp"

namespace wavepatch::cli {

/// A slice's values, and its differences beside them.
class SliceView {
 public:
  /// `width` is that of both together.
  SliceView(const measure::Slice& slice, double width);

  [[nodiscard]] double height() const;
  void draw(Spot corner, const std::array<std::string, 2>& titles, Canvas& canvas) const;

 private:
  void draw_panel(const Area& area, const std::vector<double>& values, const Interval& range,
                  std::span<const Colour> colours, Canvas& canvas) const;

  const measure::Slice& slice_;
  double width_;
  /// Of its places, or its indices.
  std::array<Interval, 2> extent_;
  /// Of each panel.
  Spot size_{};
};

}  // namespace wavepatch::cli
