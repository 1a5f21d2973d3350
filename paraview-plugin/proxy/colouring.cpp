#include "paraview-plugin/proxy/colouring.hpp"

#include <vtkBoundingBox.h>
#include <vtkDataObject.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMTransferFunctionManager.h>
#include <vtkSMTransferFunctionProxy.h>

#include <cmath>

#if __has_include(<vtkSMColorMapEditorHelper.h>)
#include <vtkSMColorMapEditorHelper.h>
using Colouring = vtkSMColorMapEditorHelper;
#else
#include <vtkSMPVRepresentationProxy.h>
using Colouring = vtkSMPVRepresentationProxy;
#endif

namespace wavepatch::pv {
namespace {

/// Null if the field has no finite values.
Value shown_range(const Value& field, vtkSMProxy* colours) {
  const Value& ranges = field["ranges"];
  if (ranges.size() == 1) return ranges[0];
  if (vtkSMPropertyHelper(colours, "VectorMode").GetAsInt() == 0) return field["magnitude_range"];
  const std::size_t component = vtkSMPropertyHelper(colours, "VectorComponent").GetAsInt();
  return component < ranges.size() ? ranges[component] : Value();
}

}  // namespace

void colour_by_first(vtkSMProxy* representation, const Value& fields) {
  if (fields.empty()) return;
  Colouring::SetScalarColoring(
      representation, fields[0]["name"].get<std::string>().c_str(),
      fields[0]["centering"] == "cell" ? vtkDataObject::CELL : vtkDataObject::POINT);
}

void set_opacity_distance(const Shown& shown, double cells) {
  constexpr const char* kProperty = "ScalarOpacityUnitDistance";
  if (shown.representation->GetProperty(kProperty) == nullptr) return;
  vtkSMPropertyHelper distance(shown.representation, kProperty);
  vtkPVDataInformation* loaded = shown.source->GetDataInformation();
  const double diagonal = vtkBoundingBox(loaded->GetBounds()).GetDiagonalLength();
  const double by_default = diagonal / std::cbrt(static_cast<double>(loaded->GetNumberOfCells()));
  if (!(std::abs(distance.GetAsDouble() / by_default - 1) < 1e-9)) return;
  distance.Set(diagonal / std::cbrt(cells));
  shown.representation->UpdateProperty(kProperty);
}

bool ColourRanges::extend(const std::vector<Shown>& all_shown, const Value& fields) {
  bool changed = false;
  for (const Shown& shown : all_shown) {
    if (!shown.from_picture || shown.representation->GetProperty("ColorArrayName") == nullptr)
      continue;
    const char* name =
        vtkSMPropertyHelper(shown.representation, "ColorArrayName").GetInputArrayNameToProcess();
    vtkSMProxy* colours =
        vtkSMPropertyHelper(shown.representation, "LookupTable", true).GetAsProxy();
    if (name == nullptr || colours == nullptr ||
        vtkSMPropertyHelper(colours, "AutomaticRescaleRangeMode").GetAsInt() ==
            vtkSMTransferFunctionManager::NEVER) {
      continue;
    }
    for (const Value& field : fields) {
      const Value range = field["name"] == name ? shown_range(field, colours) : Value();
      if (range.is_null() || std::exchange(extended_[colours->GetGlobalID()], range) == range)
        continue;
      for (vtkSMProxy* map :
           {colours, vtkSMPropertyHelper(colours, "ScalarOpacityFunction").GetAsProxy()}) {
        vtkSMTransferFunctionProxy::RescaleTransferFunction(map, range[0].get<double>(),
                                                            range[1].get<double>(), true);
      }
      changed = true;
    }
  }
  return changed;
}

}  // namespace wavepatch::pv
