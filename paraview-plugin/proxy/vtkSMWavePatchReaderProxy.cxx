#include "vtkSMWavePatchReaderProxy.h"

#include <vtkCommand.h>
#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMTransferFunctionManager.h>
#include <vtkSMTransferFunctionProxy.h>

#include <map>
#include <nlohmann/json.hpp>

#include "paraview-plugin/proxy/drawings.hpp"

using namespace wavepatch::pv;
using Value = nlohmann::json;  // VTK has a macro named Json.

struct vtkSMWavePatchReaderProxy::Internals {
  bool status_is_stale = true;
  Value status = Value::object();
  Sight refined_for;
  Sight last_seen;
  /// By colour map, the range that it was last extended to.
  std::map<vtkTypeUInt32, Value> extended;

  Sight look(vtkSMWavePatchReaderProxy* reader) const {
    reader->GetStatus();
    return sight_of(drawings_of(reader), status.value("bounds", std::array<double, 6>{}));
  }
};

namespace {

void set_all(vtkSMProxy* proxy, const char* name, const std::vector<double>& values) {
  vtkSMPropertyHelper property(proxy, name);
  property.SetNumberOfElements(values.size());
  if (!values.empty()) property.Set(values.data(), values.size());
}

/// Null if the field has no finite values.
Value shown_range(const Value& field, vtkSMProxy* colours) {
  const Value& ranges = field["ranges"];
  if (ranges.size() == 1) return ranges[0];
  if (vtkSMPropertyHelper(colours, "VectorMode").GetAsInt() == 0) return field["magnitude_range"];
  const std::size_t component = vtkSMPropertyHelper(colours, "VectorComponent").GetAsInt();
  return component < ranges.size() ? ranges[component] : Value();
}

}  // namespace

vtkStandardNewMacro(vtkSMWavePatchReaderProxy);

vtkSMWavePatchReaderProxy::vtkSMWavePatchReaderProxy() : State(std::make_unique<Internals>()) {
  this->AddObserver(vtkCommand::UpdatePropertyEvent, this,
                    &vtkSMWavePatchReaderProxy::OnPropertyUpdated);
}

vtkSMWavePatchReaderProxy::~vtkSMWavePatchReaderProxy() = default;

void vtkSMWavePatchReaderProxy::OnPropertyUpdated(vtkObject* /*caller*/, unsigned long /*event*/,
                                                  void* name) {
  if (name != nullptr && std::string_view(static_cast<const char*>(name)) == "Refine")
    this->Refine();
}

void vtkSMWavePatchReaderProxy::PostUpdateData(bool using_cache) {
  this->State->status_is_stale = true;
  this->Superclass::PostUpdateData(using_cache);
}

const char* vtkSMWavePatchReaderProxy::GetStatus() {
  const bool stale = std::exchange(this->State->status_is_stale, false);
  if (stale) this->UpdatePropertyInformation(this->GetProperty("Status"));
  const char* text = vtkSMPropertyHelper(this, "Status").GetAsString();
  if (stale) this->State->status = Value::parse(text);
  return text;
}

bool vtkSMWavePatchReaderProxy::ViewsAreMoving() {
  const Sight now = this->State->look(this);
  return std::exchange(this->State->last_seen, now) != now;
}

bool vtkSMWavePatchReaderProxy::NeedsRefinement() {
  if (vtkSMPropertyHelper(this, "Progressive").GetAsInt() == 0) return false;
  const Sight now = this->State->look(this);
  const Value& status = this->State->status;
  if (!status.contains("patches")) return false;  // Nothing has been loaded, as before Apply.
  return now != this->State->refined_for || (!status["done"] && !now.viewports.empty());
}

bool vtkSMWavePatchReaderProxy::Refine() {
  if (vtkSMPropertyHelper(this, "Progressive").GetAsInt() == 0) return false;
  // The plan starts from what is shown, at the time that is shown.
  for (const Drawing& drawing : drawings_of(this)) drawing.view->Update();
  const Sight sight = this->State->refined_for = this->State->look(this);
  const Value passes = this->State->status.value("passes", Value());
  set_all(this, "Viewports", sight.viewports);
  set_all(this, "Planes", sight.planes);
  vtkSMPropertyHelper(this, "OneLevel").Set(sight.one_level ? 1 : 0);
  this->UpdateVTKObjects();
  this->InvokeCommand("PlanPass");
  this->State->status_is_stale = true;
  this->GetStatus();
  const bool recoloured = this->ExtendColourRanges();
  return recoloured || this->State->status.value("passes", Value()) != passes;
}

/// The reader's arrays declare their true ranges, but those that filters make from them do not.
bool vtkSMWavePatchReaderProxy::ExtendColourRanges() {
  bool changed = false;
  for (const Drawing& drawing : drawings_of(this)) {
    if (drawing.representation->GetProperty("ColorArrayName") == nullptr) continue;
    const char* name =
        vtkSMPropertyHelper(drawing.representation, "ColorArrayName").GetInputArrayNameToProcess();
    vtkSMProxy* colours =
        vtkSMPropertyHelper(drawing.representation, "LookupTable", true).GetAsProxy();
    if (name == nullptr || colours == nullptr ||
        vtkSMPropertyHelper(colours, "AutomaticRescaleRangeMode").GetAsInt() ==
            vtkSMTransferFunctionManager::NEVER) {
      continue;
    }
    for (const Value& field : this->State->status.value("fields", Value::array())) {
      const Value range = field["name"] == name ? shown_range(field, colours) : Value();
      if (range.is_null() ||
          std::exchange(this->State->extended[colours->GetGlobalID()], range) == range)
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
