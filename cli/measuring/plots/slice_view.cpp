#include "cli/measuring/plots/slice_view.hpp"

#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::cli {
namespace {

/// From dark to light, and from blue through white to red.
constexpr std::array kValueColours{Colour{0.25, 0.02, 0.34}, Colour{0.24, 0.31, 0.55},
                                   Colour{0.13, 0.56, 0.55}, Colour{0.37, 0.78, 0.38},
                                   Colour{0.98, 0.90, 0.15}};
constexpr std::array kDifferenceColours{Colour{0.13, 0.35, 0.68}, Colour{0.98, 0.98, 0.98},
                                        Colour{0.72, 0.12, 0.15}};
constexpr Colour kMissingColour{0.78, 0.78, 0.78};

constexpr double kTitleHeight = 28;
constexpr double kLeftMargin = 44;

Colour colour_between(std::span<const Colour> colours, double fraction) {
  const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(colours.size() - 1);
  const std::size_t first = std::min(static_cast<std::size_t>(place), colours.size() - 2);
  Colour mixed;
  for (int i = 0; i < 3; ++i)
    mixed[i] =
        std::lerp(colours[first][i], colours[first + 1][i], place - static_cast<double>(first));
  return mixed;
}

/// Halves, since the whole width may overflow.
double fraction_within(const Interval& range, double value) {
  return range.max > range.min ? (value / 2 - range.min / 2) / (range.max / 2 - range.min / 2)
                               : 0.5;
}

}  // namespace

SliceView::SliceView(const measure::Slice& slice, double width) : slice_(slice), width_(width) {
  for (const Spot& place : slice.places) {
    for (int axis = 0; axis < 2; ++axis) extent_[axis].include({place[axis], place[axis]});
  }
  if (slice.places.empty())
    extent_ = {Interval{0, static_cast<double>(slice.width)},
               Interval{0, static_cast<double>(slice.height)}};
  const double shape = (extent_[1].max - extent_[1].min) / (extent_[0].max - extent_[0].min);
  const double tallness = std::isnan(shape) ? 1 : std::clamp(shape, 0.2, 4.0);
  const double height = std::min((width / 2 - kLeftMargin - 100) * tallness, 380.0);
  size_ = {std::round(height / tallness), std::round(height)};
}

double SliceView::height() const {
  return kTitleHeight + size_[1];
}

void SliceView::draw_panel(const Area& area, const std::vector<double>& values,
                           const Interval& range, std::span<const Colour> colours,
                           Canvas& canvas) const {
  const auto colour_at = [&](std::size_t i) {
    return std::isnan(values[i]) ? kMissingColour
                                 : colour_between(colours, fraction_within(range, values[i]));
  };
  if (slice_.width > 0) {
    canvas.image(area, static_cast<int>(slice_.width), static_cast<int>(slice_.height), colour_at);
  } else {
    canvas.fill(area, kMissingColour);
  }
  const double room = area.width * area.height / static_cast<double>(values.size() + 1);
  const double radius = std::clamp(0.5 * std::sqrt(room), 1.5, 6.0);
  for (std::size_t i = 0; i < slice_.places.size(); ++i) {
    const Spot& place = slice_.places[i];
    canvas.dot(
        {area.left + radius + fraction_within(extent_[0], place[0]) * (area.width - 2 * radius),
         area.bottom() - radius -
             fraction_within(extent_[1], place[1]) * (area.height - 2 * radius)},
        radius, colour_at(i));
  }
  canvas.frame(area);
  if (range.empty()) return;

  constexpr int kShades = 256;
  const Area bar{area.right() + 12, area.top, 12, area.height};
  canvas.image(bar, 1, kShades, [&](std::size_t i) {
    return colour_between(colours, static_cast<double>(i) / (kShades - 1));
  });
  canvas.frame(bar);
  for (const double part : {0.0, 0.5, 1.0}) {
    canvas.text(detail::significant(std::lerp(range.min, range.max, part), 4),
                {bar.right() + 6, bar.bottom() - part * (bar.height - 9)}, {11, 0, kFaintInk});
  }
}

void SliceView::draw(Spot corner, const std::array<std::string, 2>& titles, Canvas& canvas) const {
  Interval range;
  for (const double value : slice_.values) {
    if (!std::isnan(value)) range.include({value, value});
  }
  for (int side = 0; side < 2; ++side) {
    const Area area{corner[0] + side * width_ / 2 + kLeftMargin, corner[1] + kTitleHeight, size_[0],
                    size_[1]};
    canvas.text(titles[side], {area.left, area.top - 10},
                {.size = 13, .most_width = width_ / 2 - kLeftMargin});
    side == 0 ? draw_panel(area, slice_.values, range, kValueColours, canvas)
              : draw_panel(area, slice_.differences, {-slice_.bound, slice_.bound},
                           kDifferenceColours, canvas);
  }
}

}  // namespace wavepatch::cli
