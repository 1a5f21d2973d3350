#include "cli/measuring/plots/chart.hpp"

#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// They stay apart for the colour-blind.
constexpr std::array kCurveColours{Colour{0.0, 0.45, 0.70}, Colour{0.84, 0.37, 0.0},
                                   Colour{0.0, 0.62, 0.45}};
constexpr Colour kGridColour{0.9, 0.9, 0.91};

class Axis {
 public:
  Axis(const std::vector<double>& values, bool is_logarithmic) : is_logarithmic_(is_logarithmic) {
    for (const double value : values) {
      if (shows(value)) span_.include({scaled(value), scaled(value)});
    }
    if (span_.empty()) span_ = {0, 1};
    const double margin =
        std::max(0.06 * (span_.max - span_.min), span_.max - span_.min < 0.5 ? 0.3 : 0);
    span_ = {span_.min - margin, span_.max + margin};
  }

  [[nodiscard]] bool shows(double value) const { return std::isfinite(scaled(value)); }
  /// From 0 to 1.
  [[nodiscard]] double place(double value) const {
    return (scaled(value) - span_.min) / (span_.max - span_.min);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    constexpr double kMostTicks = 6;
    const double width = span_.max - span_.min;
    double step = is_logarithmic_ ? 1 : std::pow(10, std::floor(std::log10(width / kMostTicks)));
    for (int i = 0; width / step > kMostTicks; ++i)
      step *= i % 3 == 1 && !is_logarithmic_ ? 2.5 : 2;
    const bool has_between = is_logarithmic_ && width < 2.2;
    std::vector<double> ticks;
    for (std::int64_t i = std::llround(span_.min / step) - 1;
         static_cast<double>(i) * step <= span_.max; ++i) {
      const double at = static_cast<double>(i) * step;
      for (const double times : {1.0, 2.0, 5.0}) {
        const double tick = is_logarithmic_ ? times * std::pow(10, at) : at;
        if ((times == 1 || has_between) && place(tick) >= 0 && place(tick) <= 1)
          ticks.push_back(tick);
      }
    }
    return ticks;
  }

 private:
  [[nodiscard]] double scaled(double value) const {
    return is_logarithmic_ ? std::log10(value) : value;
  }

  bool is_logarithmic_;
  Interval span_;
};

std::string tick_text(double tick) {
  if (tick <= 0 || (tick > 0.0099 && tick < 10001)) return significant(tick, 4);
  const auto exponent = static_cast<int>(std::floor(std::log10(tick) + 1e-9));
  return concat(significant(tick / std::pow(10, exponent), 2), 'e', exponent);
}

}  // namespace

void draw_chart(const Chart& chart, const Area& area, Canvas& canvas) {
  const Area plot{area.left + 44, area.top + 42, area.width - 56, area.height - 84};
  std::vector<double> all;
  for (const Curve& curve : chart.curves) all.insert(all.end(), curve.y.begin(), curve.y.end());
  const Axis x(chart.x, true);
  const Axis y(all, chart.is_y_logarithmic);
  const auto across = [&](double value) { return plot.left + x.place(value) * plot.width; };
  const auto down = [&](double value) { return plot.bottom() - y.place(value) * plot.height; };

  canvas.text(chart.title, {plot.left, area.top + 14}, {.size = 13, .most_width = plot.width});
  canvas.text(chart.x_label, {plot.left + plot.width / 2, plot.bottom() + 32},
              {11, 0.5, kFaintInk});
  for (const double tick : x.ticks()) {
    const double at = std::floor(across(tick)) + 0.5;
    canvas.line({{at, plot.top}, {at, plot.bottom()}}, kGridColour, 1);
    canvas.text(tick_text(tick), {at, plot.bottom() + 15}, {11, 0.5, kFaintInk});
  }
  for (const double tick : y.ticks()) {
    const double at = std::floor(down(tick)) + 0.5;
    canvas.line({{plot.left, at}, {plot.right(), at}}, kGridColour, 1);
    canvas.text(tick_text(tick), {plot.left - 6, at + 4}, {11, 1, kFaintInk});
  }
  canvas.frame(plot);

  double legend = plot.left;
  for (std::size_t c = 0; c < chart.curves.size(); ++c) {
    const Curve& curve = chart.curves[c];
    const Colour& colour = curve.is_reference ? kFaintInk : kCurveColours.at(c);
    std::vector<Spot> spots;
    for (std::size_t i = 0; i < chart.x.size(); ++i) {
      if (x.shows(chart.x[i]) && y.shows(curve.y[i]))
        spots.push_back({across(chart.x[i]), down(curve.y[i])});
    }
    if (spots.empty()) continue;
    if (curve.is_reference) spots = {{plot.left, spots[0][1]}, {plot.right(), spots[0][1]}};
    canvas.line(spots, colour, curve.is_reference ? 1 : 2, curve.is_reference);
    for (const Spot& spot : spots) canvas.dot(spot, curve.is_reference ? 0 : 3.2, colour);
    if (curve.label.empty()) continue;
    canvas.line({{legend, plot.top - 12}, {legend + 12, plot.top - 12}}, colour, 2,
                curve.is_reference);
    legend += 25 + canvas.text(curve.label, {legend + 16, plot.top - 8}, {11, 0, kFaintInk});
  }
}

}  // namespace wavepatch::cli
