#include "vtkSMWavePatchReaderProxy.h"

#include <vtkClientServerStream.h>
#include <vtkCollection.h>
#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVProgressHandler.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMTransferFunctionManager.h>
#include <vtkSMTransferFunctionProxy.h>
#include <vtkWeakPointer.h>

#if __has_include(<vtkSMColorMapEditorHelper.h>)
#include <vtkSMColorMapEditorHelper.h>
using Colouring = vtkSMColorMapEditorHelper;
#else
#include <vtkSMPVRepresentationProxy.h>
using Colouring = vtkSMPVRepresentationProxy;
#endif

#include <map>
#include <nlohmann/json.hpp>

#include "paraview-plugin/proxy/drawings.hpp"
#include "paraview-plugin/proxy/point_size.hpp"
#include "paraview-plugin/proxy/url_secrets.hpp"
#include "reader/location.hpp"

using namespace wavepatch::pv;
using Value = nlohmann::json;  // VTK has a macro named Json.

struct vtkSMWavePatchReaderProxy::Internals {
  vtkWeakPointer<vtkObject> progress;
  unsigned long progress_observer = 0;
  std::shared_ptr<const std::string> url_with_secrets;
  bool feeds_writer = false;
  bool status_is_stale = true;
  Value status = Value::object();
  Sight refined_for;
  double refined_for_share = 1;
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

vtkSMWavePatchReaderProxy::~vtkSMWavePatchReaderProxy() {
  if (this->State->progress != nullptr)
    this->State->progress->RemoveObserver(this->State->progress_observer);
}

/// No event says that a writer was connected downstream, but every update starts progress first.
void vtkSMWavePatchReaderProxy::CreateVTKObjects() {
  this->Superclass::CreateVTKObjects();
  if (this->State->progress != nullptr || this->GetSession() == nullptr || this->GetLocation() == 0)
    return;
  if (this->State->url_with_secrets) this->SendSecrets();
  this->State->progress = this->GetSession()->GetProgressHandler();
  this->State->progress_observer = this->State->progress->AddObserver(
      vtkCommand::StartEvent, this, &vtkSMWavePatchReaderProxy::BeforeUpdate);
}

void vtkSMWavePatchReaderProxy::WithBareUrl(const std::string& url,
                                            const std::function<void(const std::string&)>& create) {
  const auto kept_for_the_readers = share_secrets(url);
  create(wavepatch::detail::shown_location(url));
}

void vtkSMWavePatchReaderProxy::SetPropertyModifiedFlag(const char* name, int flag) {
  if (flag != 0 && std::string_view(name) == "FileName") this->TakeSecretsFromFileName();
  this->Superclass::SetPropertyModifiedFlag(name, flag);
}

void vtkSMWavePatchReaderProxy::TakeSecretsFromFileName() {
  vtkSMPropertyHelper property(this, "FileName");
  const std::string typed = property.GetNumberOfElements() > 0 ? property.GetAsString() : "";
  const auto url = share_secrets(typed);
  const bool changed = std::exchange(this->State->url_with_secrets, url) != url;
  if (changed && this->State->progress != nullptr) this->SendSecrets();
  const std::string bare = wavepatch::detail::shown_location(typed);
  if (bare != typed) property.Set(bare.c_str());
}

void vtkSMWavePatchReaderProxy::SendSecrets() {
  const auto& url = this->State->url_with_secrets;
  vtkClientServerStream call;
  call << vtkClientServerStream::Invoke << VTKOBJECT(this) << "SetUrlWithSecrets"
       << (url ? url->c_str() : "") << vtkClientServerStream::End;
  this->ExecuteStream(call);
}

void vtkSMWavePatchReaderProxy::BeforeUpdate() {
  this->FixLevelForSlices();
  const bool feeds = vtkSMPropertyHelper(this, "Progressive").GetAsInt() != 0 && feeds_writer(this);
  if (!std::exchange(this->State->feeds_writer, feeds) && !feeds) return;
  vtkClientServerStream call;
  call << vtkClientServerStream::Invoke << VTKOBJECT(this) << "SetFeedsWriter" << (feeds ? 1 : 0)
       << vtkClientServerStream::End;
  this->ExecuteStream(call);
  this->MarkModified(this);
}

void vtkSMWavePatchReaderProxy::OnPropertyUpdated(vtkObject* /*caller*/, unsigned long /*event*/,
                                                  void* name) {
  if (name != nullptr && std::string_view(static_cast<const char*>(name)) == "Refine")
    this->Refine();
}

void vtkSMWavePatchReaderProxy::PostUpdateData(bool using_cache) {
  this->State->status_is_stale = true;
  this->Superclass::PostUpdateData(using_cache);
  if (this->State->feeds_writer) this->NeedsUpdate = true;  // The update has been refused.
}

const char* vtkSMWavePatchReaderProxy::GetStatus() {
  const bool stale = std::exchange(this->State->status_is_stale, false);
  if (stale) this->UpdatePropertyInformation(this->GetProperty("Status"));
  const char* text = vtkSMPropertyHelper(this, "Status").GetAsString();
  if (stale) this->State->status = Value::parse(text);
  return text;
}

/// Not an information property, since ParaView fetches those all the time.
bool vtkSMWavePatchReaderProxy::HasNewSteps() {
  vtkClientServerStream call;
  call << vtkClientServerStream::Invoke << VTKOBJECT(this) << "GetHasNewSteps"
       << vtkClientServerStream::End;
  this->ExecuteStream(call, false, vtkPVSession::DATA_SERVER_ROOT);
  int answer = 0;
  this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, &answer);
  return answer != 0;
}

bool vtkSMWavePatchReaderProxy::ViewsAreMoving() {
  const Sight now = this->State->look(this);
  return std::exchange(this->State->last_seen, now) != now;
}

std::vector<vtkSMWavePatchReaderProxy*> vtkSMWavePatchReaderProxy::GetReadersOfDataset() {
  const auto path_of = [](vtkSMProxy* reader) {
    const char* path = vtkSMPropertyHelper(reader, "FileName").GetAsString();
    return std::string_view(path != nullptr ? path : "");
  };
  const vtkNew<vtkCollection> sources;
  this->GetSessionProxyManager()->GetProxies("sources", sources);
  std::vector<vtkSMWavePatchReaderProxy*> readers{this};
  for (int i = 0; i < sources->GetNumberOfItems(); ++i) {
    auto* other = SafeDownCast(sources->GetItemAsObject(i));
    if (other != nullptr && other != this && path_of(other) == path_of(this))
      readers.push_back(other);
  }
  return readers;
}

double vtkSMWavePatchReaderProxy::GetBudgetShare() {
  const std::vector<vtkSMWavePatchReaderProxy*> readers = this->GetReadersOfDataset();
  const auto others = std::count_if(readers.begin() + 1, readers.end(), [](vtkSMProxy* reader) {
    return vtkSMPropertyHelper(reader, "Progressive").GetAsInt() != 0 &&
           !drawings_of(reader).empty();
  });
  return 1 / static_cast<double>(others + 1);
}

double vtkSMWavePatchReaderProxy::GetPointScale() {
  this->GetStatus();
  const bool wanted = vtkSMPropertyHelper(this, "ScalePoints").GetAsInt() != 0;
  return point_scale(wanted ? this->State->status.value("fraction", 1.0) : 1);
}

bool vtkSMWavePatchReaderProxy::NeedsRefinement() {
  if (!have_point_scale(drawings_of(this), this->GetPointScale())) return true;
  if (vtkSMPropertyHelper(this, "Progressive").GetAsInt() == 0) return false;
  this->BeforeUpdate();
  if (this->State->feeds_writer) return false;
  const Sight now = this->State->look(this);
  const Value& status = this->State->status;
  if (!status.contains("fraction_done")) return false;  // Nothing is loaded, as before Apply.
  return now != this->State->refined_for ||
         this->GetBudgetShare() != this->State->refined_for_share ||
         (!status["done"] && !now.viewports.empty());
}

bool vtkSMWavePatchReaderProxy::Refine() {
  const bool refined = vtkSMPropertyHelper(this, "Progressive").GetAsInt() != 0 && this->PlanPass();
  return set_point_scale(drawings_of(this), this->GetPointScale()) || refined;
}

bool vtkSMWavePatchReaderProxy::PlanPass() {
  // The plan starts from what is shown, at the time that is shown.
  for (const Drawing& drawing : drawings_of(this)) drawing.view->Update();
  const Sight sight = this->State->refined_for = this->State->look(this);
  const Value passes = this->State->status.value("passes", Value());
  set_all(this, "Viewports", sight.viewports);
  set_all(this, "Planes", sight.planes);
  vtkSMPropertyHelper(this, "OneLevel").Set(sight.one_level ? 1 : 0);
  this->State->refined_for_share = this->GetBudgetShare();
  vtkSMPropertyHelper(this, "BudgetShare").Set(this->State->refined_for_share);
  this->UpdateVTKObjects();
  this->InvokeCommand("PlanPass");
  this->State->status_is_stale = true;
  this->GetStatus();
  const bool recoloured = this->ExtendColourRanges();
  return recoloured || this->State->status.value("passes", Value()) != passes;
}

/// The Slice representation picks a plane by its index in one image, which cannot change level.
void vtkSMWavePatchReaderProxy::FixLevelForSlices() {
  if (vtkSMPropertyHelper(this, "Progressive").GetAsInt() == 0) return;
  std::vector<Drawing> slices = drawings_of(this);
  std::erase_if(slices, [](const Drawing& drawing) {
    return drawing.filter != nullptr || drawing.style() != "Slice";
  });
  if (slices.empty()) return;
  this->GetStatus();
  vtkSMPropertyHelper(this, "Level").Set(this->State->status.value("level_in_budget", 0));
  vtkSMPropertyHelper(this, "Progressive").Set(0);
  this->UpdateVTKObjects();
}

void vtkSMWavePatchReaderProxy::PlaceRegionBox() {
  auto* choices = this->GetProperty("RefineRegion")->FindDomain<vtkSMProxyListDomain>();
  vtkSMProxy* box = choices != nullptr ? choices->FindProxy("implicit_functions", "Box") : nullptr;
  this->GetStatus();
  if (box == nullptr || box == vtkSMPropertyHelper(this, "RefineRegion").GetAsProxy() ||
      !this->State->status.contains("bounds"))
    return;
  const std::array<double, 6> bounds = this->State->status["bounds"];
  for (unsigned axis = 0; axis < 3; ++axis) {
    const double length = bounds[2 * axis + 1] - bounds[2 * axis];
    vtkSMPropertyHelper(box, "Position")
        .Set(axis, length > 0 ? bounds[2 * axis] + length / 4 : bounds[2 * axis] - 0.5);
    vtkSMPropertyHelper(box, "Length").Set(axis, length > 0 ? length / 2 : 1.0);
  }
  box->UpdateVTKObjects();
}

void vtkSMWavePatchReaderProxy::ShowAsPicture(vtkSMProxy* representation) {
  this->GetStatus();
  Value fields = this->State->status.value("fields", Value::array());
  const char* style = vtkSMPropertyHelper(representation, "Representation", true).GetAsString();
  if (style == nullptr) return;
  if (this->State->status.contains("particles")) {
    // Integers are mostly ids, which colour as noise.
    std::erase_if(fields.get_ref<Value::array_t&>(), [](const Value& field) {
      return field["name"] == "position" || !field["type"].get<std::string>().starts_with("float");
    });
  } else if (std::string_view(style) == "Outline") {
    vtkSMRepresentationProxy::SetRepresentationType(representation, "Surface");
    // Particles inside the grid have to show through it.
    if (vtkSMPropertyHelper(this, "HasParticles").GetAsInt() != 0) {
      vtkSMPropertyHelper(representation, "Opacity").Set(0.3);
    }
  } else {
    return;
  }
  if (fields.empty()) return;
  Colouring::SetScalarColoring(
      representation, fields[0]["name"].get<std::string>().c_str(),
      fields[0]["centering"] == "cell" ? vtkDataObject::CELL : vtkDataObject::POINT);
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
