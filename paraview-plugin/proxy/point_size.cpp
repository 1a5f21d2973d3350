#include "paraview-plugin/proxy/point_size.hpp"

#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

#include <algorithm>
#include <cmath>

#include "core/util/text.hpp"

namespace wavepatch::pv {
namespace {

/// An annotation goes into state files together with the sizes that it explains.
constexpr const char* kAnnotation = "WavePatchPointScale";
/// Larger points hide the shape that they are to show.
constexpr double kLargestScale = 4;

double scale_of(const Drawing& drawing) {
  const char* text = drawing.representation->GetAnnotation(kAnnotation);
  return detail::parse_number<double>(text != nullptr ? text : "").value_or(1);
}

}  // namespace

double point_scale(double fraction) {
  return 1 / std::max(std::cbrt(fraction), 1 / kLargestScale);
}

bool have_point_scale(const std::vector<Drawing>& drawings, double scale) {
  return std::ranges::all_of(drawings,
                             [&](const Drawing& drawing) { return scale_of(drawing) == scale; });
}

bool set_point_scale(const std::vector<Drawing>& drawings, double scale) {
  if (have_point_scale(drawings, scale)) return false;
  for (const Drawing& drawing : drawings) {
    for (const char* name : {"PointSize", "GaussianRadius"}) {
      if (drawing.representation->GetProperty(name) == nullptr) continue;
      vtkSMPropertyHelper size(drawing.representation, name);
      size.Set(size.GetAsDouble() / scale_of(drawing) * scale);
    }
    drawing.representation->SetAnnotation(kAnnotation, detail::concat(scale).c_str());
    drawing.representation->UpdateVTKObjects();
  }
  return true;
}

}  // namespace wavepatch::pv
