#include "reader/proxy/point_size.hpp"

#include <algorithm>
#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::pv {
namespace {

/// An annotation goes into state files together with the sizes that it explains.
constexpr const char* kAnnotation = "WavePatchPointScale";
/// Larger points hide the shape that they are to show.
constexpr double kLargestScale = 4;

double scale_of(const Shown& shown) {
  const Proxy& points = shown.representation;
  return detail::parse_number<double>(points.client().annotation_of(points.handle(), kAnnotation))
      .value_or(1);
}

/// Exact data has all the particles.
double scale_for(const Shown& shown, double scale) {
  return shown.from_picture ? scale : 1;
}

}  // namespace

double point_scale(double fraction) {
  return 1 / std::max(std::cbrt(fraction), 1 / kLargestScale);
}

bool have_point_scale(const std::vector<Shown>& all_shown, double scale) {
  return std::ranges::all_of(
      all_shown, [&](const Shown& shown) { return scale_of(shown) == scale_for(shown, scale); });
}

bool set_point_scale(const std::vector<Shown>& all_shown, double scale) {
  if (have_point_scale(all_shown, scale)) return false;
  for (const Shown& shown : all_shown) {
    const double wanted = scale_for(shown, scale);
    const Proxy& points = shown.representation;
    for (const char* name : {"PointSize", "GaussianRadius"}) {
      for (const double size : points.numbers(name))
        points.set(name, {size / scale_of(shown) * wanted});
    }
    points.client().annotate(points.handle(), kAnnotation, detail::concat(wanted));
  }
  return true;
}

}  // namespace wavepatch::pv
