#pragma once

#include <array>
#include <vector>

class vtkSMProxy;
class vtkSMRenderViewProxy;

// How a reader's data is being shown, as found from the proxies downstream of it.
namespace wavepatch::pv {

struct Drawing {
  vtkSMProxy* representation;
  vtkSMRenderViewProxy* view;
  /// The filter right after the reader; null where the reader itself is shown.
  vtkSMProxy* filter;
};

/// The visible representations, in render views, of the reader and of all that is made from it.
std::vector<Drawing> drawings_of(vtkSMProxy* reader);

/// The values of the reader's properties of the same names.
struct Sight {
  std::vector<double> viewports;
  std::vector<double> planes;
  bool one_level = false;

  friend bool operator==(const Sight&, const Sight&) = default;
};

/// `bounds` are the whole grid's.
Sight sight_of(const std::vector<Drawing>& drawings, const std::array<double, 6>& bounds);

}  // namespace wavepatch::pv
