#pragma once

#include "cli/measuring/plots/canvas.hpp"

namespace wavepatch::cli {

struct Curve {
  std::string label;
  /// One for each x of the chart. Those that its axis cannot show are left out.
  std::vector<double> y;
  /// A dashed line without dots, to compare the others with.
  bool is_reference = false;
};

/// Curves over a logarithmic axis.
struct Chart {
  std::string title;
  std::string x_label;
  std::vector<double> x;
  std::vector<Curve> curves{};
  bool is_y_logarithmic = true;
};

void draw_chart(const Chart& chart, const Area& area, Canvas& canvas);

}  // namespace wavepatch::cli
