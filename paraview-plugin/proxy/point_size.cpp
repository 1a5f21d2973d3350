#include "paraview-plugin/proxy/point_size.hpp"

#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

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
  const char* text = shown.representation->GetAnnotation(kAnnotation);
  return detail::parse_number<double>(text != nullptr ? text : "").value_or(1);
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
    for (const char* name : {"PointSize", "GaussianRadius"}) {
      if (shown.representation->GetProperty(name) == nullptr) continue;
      vtkSMPropertyHelper size(shown.representation, name);
      size.Set(size.GetAsDouble() / scale_of(shown) * wanted);
    }
    shown.representation->SetAnnotation(kAnnotation, detail::concat(wanted).c_str());
    shown.representation->UpdateVTKObjects();
  }
  return true;
}

}  // namespace wavepatch::pv
