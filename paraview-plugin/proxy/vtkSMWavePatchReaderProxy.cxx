#include "vtkSMWavePatchReaderProxy.h"

#include <vtkClientServerStream.h>
#include <vtkCollection.h>
#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVProgressHandler.h>
#include <vtkProcessModule.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkWeakPointer.h>

#include <map>
#include <set>

#include "paraview-plugin/proxy/colouring.hpp"
#include "paraview-plugin/proxy/filters.hpp"
#include "paraview-plugin/proxy/pipeline_changes.hpp"
#include "paraview-plugin/proxy/point_size.hpp"
#include "paraview-plugin/proxy/selections.hpp"
#include "paraview-plugin/proxy/url_secrets.hpp"
#include "wavepatch/support/location.hpp"

using namespace wavepatch;
using namespace wavepatch::pv;
using vtkio::Need;

struct vtkSMWavePatchReaderProxy::Internals {
  explicit Internals(std::function<void()> before_render) : views(std::move(before_render)) {}

  vtkWeakPointer<vtkObject> progress;
  unsigned long progress_observer = 0;
  std::shared_ptr<const std::string> url_with_secrets;
  bool status_is_stale = true;
  Value status = Value::object();
  Views views;
  std::optional<PipelineChanges> changes;
  ColourRanges colour_ranges;
  /// The proxy's own calls start updates too, which it must not react to.
  bool is_working = false;
  /// What the reader was last told: by consumer and port, the needs other than the picture.
  std::map<std::pair<vtkTypeUInt32, int>, Need> routes;
  std::set<vtkTypeUInt32> adjusted;
  bool may_be_out_of_date = false;
  bool watches_data_information = false;
  Scene scene;
  Scene scene_when_asked;
};

namespace {

/// Sets a flag while it lives.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  ~Raised() { flag_ = before_; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
  bool before_;
};

/// A call of a method of the reader on the server.
template <class... Arguments>
vtkClientServerStream call(vtkSMProxy* reader, const char* method, const Arguments&... arguments) {
  vtkClientServerStream stream;
  stream << vtkClientServerStream::Invoke << VTKOBJECT(reader) << method;
  (void)(stream << ... << arguments);
  stream << vtkClientServerStream::End;
  return stream;
}

/// While a view is captured, the others do not count.
Scene scene_of(const std::vector<Shown>& all_shown) {
  Scene scene;
  scene.saving = std::ranges::any_of(all_shown, is_being_captured, &Shown::view);
  for (const Shown& shown : all_shown) {
    if (scene.saving && !is_being_captured(shown.view)) continue;
    if (!scene.time) scene.time = vtkSMPropertyHelper(shown.view, "ViewTime").GetAsDouble();
    if (shown.from_picture && shown.shows_samples) scene.drawings.push_back(shown.drawing);
  }
  return scene;
}

/// True if the reader may have to start its picture again.
bool may_change_blocks(const Scene& before, const Scene& now) {
  return !std::ranges::equal(before.drawings, now.drawings, [](const auto& a, const auto& b) {
    return a.needs_one_block == b.needs_one_block && a.contour == b.contour;
  });
}

}  // namespace

vtkStandardNewMacro(vtkSMWavePatchReaderProxy);

vtkSMWavePatchReaderProxy::vtkSMWavePatchReaderProxy()
    : State(std::make_unique<Internals>([this] { this->BeforeUpdate(); })) {
  this->AddObserver(vtkCommand::UpdatePropertyEvent, this,
                    &vtkSMWavePatchReaderProxy::OnPropertyUpdated);
}

vtkSMWavePatchReaderProxy::~vtkSMWavePatchReaderProxy() {
  if (this->State->progress != nullptr)
    this->State->progress->RemoveObserver(this->State->progress_observer);
}

/// No event says that the pipeline downstream has changed, but every update starts progress first.
void vtkSMWavePatchReaderProxy::CreateVTKObjects() {
  this->Superclass::CreateVTKObjects();
  if (this->State->progress != nullptr || this->GetSession() == nullptr || this->GetLocation() == 0)
    return;
  if (this->State->url_with_secrets) this->SendSecrets();
  this->State->progress = this->GetSession()->GetProgressHandler();
  this->State->progress_observer = this->State->progress->AddObserver(
      vtkCommand::StartEvent, this, &vtkSMWavePatchReaderProxy::OnUpdateStarted);
  this->State->changes.emplace(this, [this] { this->BeforeUpdate(); });
  // There is no progress in this mode, and so no chance to keep the picture from measurements.
  if (vtkProcessModule::GetSymmetricMPIMode()) this->ExecuteStream(call(this, "SetAlwaysWhole", 1));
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
  this->ExecuteStream(call(this, "SetUrlWithSecrets", url ? url->c_str() : ""));
}

bool vtkSMWavePatchReaderProxy::IsProgressive() {
  return vtkSMPropertyHelper(this, "Progressive").GetAsInt() != 0;
}

void vtkSMWavePatchReaderProxy::ExportInEveryFrame(vtkSMProxy* view) {
  this->State->views.export_in_every_frame(view);
  this->BeforeUpdate();
}

void vtkSMWavePatchReaderProxy::OnUpdateStarted() {
  if (this->State->is_working) return;
  this->State->views.end_export();
  this->BeforeUpdate();
}

void vtkSMWavePatchReaderProxy::BeforeUpdate() {
  if (this->State->is_working) return;
  const Raised working(this->State->is_working);
  const Demands demands = this->Synchronize(true);
  if (this->State->scene.saving && this->IsProgressive()) {
    this->ReadPass(demands, ViewSession::kForever);
    set_point_scale(demands.shown, this->GetPointScale());
  }
  this->State->status_is_stale = true;
}

Demands vtkSMWavePatchReaderProxy::Synchronize(bool before_update) {
  const Raised working(this->State->is_working);
  Demands demands = demands_on(this, this->IsProgressive(), this->State->views);
  if (this->IsProgressive() && this->SelectByPosition(demands)) {
    demands = demands_on(this, true, this->State->views);
  }
  this->AdjustNewRepresentations(demands);
  // ParaView connects a consumer to the reader's own output again whenever its input is set.
  this->SendRoutes(demands, before_update);
  this->SendScene(demands);
  return demands;
}

void vtkSMWavePatchReaderProxy::AdjustNewRepresentations(const Demands& demands) {
  for (const Shown& shown : demands.shown) {
    if (shown.source != this ||
        !this->State->adjusted.insert(shown.representation->GetGlobalID()).second)
      continue;
    this->GetStatus();
    const Value& status = this->State->status;
    if (status.value("picture", false) && status.contains("cells"))
      set_opacity_distance(shown, status["cells"]);
  }
}

/// Uses the routes from before this update, since the selection was made on their data.
bool vtkSMWavePatchReaderProxy::SelectByPosition(const Demands& demands) {
  bool changed = false;
  for (const Shown& shown : demands.shown) {
    const auto route = this->State->routes.find({shown.branch->GetGlobalID(), 0});
    const bool was_exact = route != this->State->routes.end() && !route->second.follows_picture();
    if (shown.source->GetSelectionInput(0) == nullptr || (was_exact && shown.source != this))
      continue;
    this->GetStatus();
    if (!this->State->status.value("picture", false)) return false;
    changed = select_by_position(
                  shown,
                  [&](const std::vector<Picked>& picked, bool are_cells) {
                    this->ExecuteStream(call(this, "Locate", VTKOBJECT(shown.representation),
                                             to_text(picked), are_cells ? 1 : 0));
                    const char* answer = "{}";
                    this->GetLastResult().GetArgument(0, 0, &answer);
                    return Value::accept(answer) ? Value::parse(answer).get<Located>() : Located();
                  }) ||
              changed;
  }
  return changed;
}

void vtkSMWavePatchReaderProxy::SendRoutes(const Demands& demands, bool even_if_unchanged) {
  decltype(Internals::routes) routes;
  for (const Branch& branch : demands.branches) {
    if (branch.need != Need() && branch.consumer->GetObjectsCreated() != 0) {
      routes[{branch.consumer->GetGlobalID(), branch.port}] = branch.need;
    }
  }
  const auto before = std::exchange(this->State->routes, routes);
  if (routes == before && (routes.empty() || !even_if_unchanged)) return;
  for (const Branch& branch : demands.branches) {
    if (branch.consumer->GetObjectsCreated() == 0) continue;
    const auto old = before.find({branch.consumer->GetGlobalID(), branch.port});
    const Need was = old != before.end() ? old->second : Need();
    if (branch.need == Need() && was == Need()) continue;
    this->ExecuteStream(call(this, "Route", SIPROXY(this), SIPROXY(branch.consumer), branch.port,
                             to_text(branch.need)));
    if (branch.need != was) this->MarkDirtyFromHere(branch);
  }
  this->ExecuteStream(call(this, "EndRoutes"));
}

void vtkSMWavePatchReaderProxy::SendScene(const Demands& demands) {
  Scene scene = scene_of(demands.shown);
  scene.budget_share = this->GetBudgetShare();
  const Scene before = std::exchange(this->State->scene, scene);
  if (scene == before) return;
  this->ExecuteStream(call(this, "SetScene", to_text(scene)));
  this->State->status_is_stale = true;
  if (this->IsProgressive() && may_change_blocks(before, scene)) this->MarkPictureDirty(demands);
}

void vtkSMWavePatchReaderProxy::MarkDirtyFromHere(const Branch& branch) {
  (branch.consumer->*&vtkSMWavePatchReaderProxy::MarkDirtyFromProducer)(this, this, branch.input);
}

/// The exact branches stay as they are.
void vtkSMWavePatchReaderProxy::MarkPictureDirty(const Demands& demands) {
  for (const Branch& branch : demands.branches) {
    if (branch.need.follows_picture()) this->MarkDirtyFromHere(branch);
  }
}

/// An update of a side output counts as one of the reader, though its own output has not run.
void vtkSMWavePatchReaderProxy::UpdatePipeline() {
  this->NeedsUpdate = this->NeedsUpdate || this->State->may_be_out_of_date;
  this->Superclass::UpdatePipeline();
  this->State->may_be_out_of_date = false;
}

void vtkSMWavePatchReaderProxy::OnPropertyUpdated(vtkObject* /*caller*/, unsigned long /*event*/,
                                                  void* name) {
  if (name != nullptr && std::string_view(static_cast<const char*>(name)) == "Refine")
    this->Refine(ViewSession::kForever);
}

void vtkSMWavePatchReaderProxy::PostUpdateData(bool using_cache) {
  this->State->status_is_stale = true;
  this->State->may_be_out_of_date = this->State->may_be_out_of_date || !this->State->routes.empty();
  if (!std::exchange(this->State->watches_data_information, true)) {
    this->GetDataInformation(0)->AddObserver(vtkCommand::ModifiedEvent, this,
                                             &vtkSMWavePatchReaderProxy::ReportGridExtent);
  }
  this->Superclass::PostUpdateData(using_cache);
}

/// The slider of the Slice representation and the box of Extract Subset take their ranges from the
/// reported extent. Both count at full resolution, whereas the picture may be coarse or absent.
void vtkSMWavePatchReaderProxy::ReportGridExtent(vtkObject* information, unsigned long /*event*/,
                                                 void* /*unused*/) {
  this->GetStatus();
  const Value& status = this->State->status;
  if (!status.value("picture", false) || !status.contains("points")) return;
  int* extent = vtkPVDataInformation::SafeDownCast(information)->GetExtent();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    extent[2 * axis] = 0;
    extent[2 * axis + 1] = status["points"][axis].get<int>() - 1;
  }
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
  this->ExecuteStream(call(this, "GetHasNewSteps"), false, vtkPVSession::DATA_SERVER_ROOT);
  int answer = 0;
  this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, &answer);
  return answer != 0;
}

bool vtkSMWavePatchReaderProxy::ViewsAreMoving() {
  this->Synchronize(false);
  return std::exchange(this->State->scene_when_asked, this->State->scene) != this->State->scene;
}

std::vector<vtkSMWavePatchReaderProxy*> vtkSMWavePatchReaderProxy::GetReadersOfDataset() {
  const vtkNew<vtkCollection> sources;
  this->GetSessionProxyManager()->GetProxies("sources", sources);
  std::vector<vtkSMWavePatchReaderProxy*> readers{this};
  for (int i = 0; i < sources->GetNumberOfItems(); ++i) {
    auto* other = SafeDownCast(sources->GetItemAsObject(i));
    if (other != nullptr && other != this &&
        text_of(other, "FileName") == text_of(this, "FileName"))
      readers.push_back(other);
  }
  return readers;
}

double vtkSMWavePatchReaderProxy::GetBudgetShare() {
  const std::vector<vtkSMWavePatchReaderProxy*> readers = this->GetReadersOfDataset();
  const auto others = std::count_if(readers.begin() + 1, readers.end(), [](vtkSMProxy* reader) {
    return vtkSMPropertyHelper(reader, "Progressive").GetAsInt() != 0 && is_shown(reader);
  });
  return 1 / static_cast<double>(others + 1);
}

double vtkSMWavePatchReaderProxy::GetPointScale() {
  this->GetStatus();
  const bool wanted = vtkSMPropertyHelper(this, "ScalePoints").GetAsInt() != 0;
  return point_scale(wanted ? this->State->status.value("fraction", 1.0) : 1);
}

bool vtkSMWavePatchReaderProxy::NeedsRefinement() {
  const Demands demands = this->Synchronize(false);
  if (!have_point_scale(demands.shown, this->GetPointScale())) return true;
  return !this->State->status.value("done", true);
}

bool vtkSMWavePatchReaderProxy::Refine(double seconds) {
  const Demands demands = this->Synchronize(true);
  const Raised working(this->State->is_working);
  bool changed = false;
  if (this->IsProgressive()) {
    changed = this->ReadPass(demands, seconds);
    const Value& status = this->State->status;
    if (status.value("picture", false)) {
      changed = this->State->colour_ranges.extend(demands.shown,
                                                  status.value("fields", Value::array())) ||
                changed;
    }
  }
  return set_point_scale(demands.shown, this->GetPointScale()) || changed;
}

/// True if the picture has changed.
bool vtkSMWavePatchReaderProxy::ReadPass(const Demands& demands, double seconds) {
  this->GetStatus();
  const Value passes = this->State->status.value("passes", Value());
  this->GetSession()->PrepareProgress();
  this->ExecuteStream(call(this, "RefineFor", seconds));
  this->GetSession()->CleanupPendingProgress();
  this->State->status_is_stale = true;
  this->GetStatus();
  if (this->State->status.value("passes", Value()) == passes) return false;
  this->MarkPictureDirty(demands);
  // The panels go by the reader's own output, which may have no consumer to update it.
  this->State->scene.time ? this->UpdatePipeline(*this->State->scene.time) : this->UpdatePipeline();
  return true;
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
  const std::string_view style = text_of(representation, "Representation");
  if (style.empty()) return;
  if (this->State->status.contains("particles")) {
    // Integers are mostly ids, which colour as noise.
    std::erase_if(fields.get_ref<Value::array_t&>(), [](const Value& field) {
      return field["name"] == "position" || !field["type"].get<std::string>().starts_with("float");
    });
  } else if (style == "Outline") {
    vtkSMRepresentationProxy::SetRepresentationType(representation, "Surface");
    // Particles inside the grid have to show through it.
    if (vtkSMPropertyHelper(this, "HasParticles").GetAsInt() != 0) {
      vtkSMPropertyHelper(representation, "Opacity").Set(0.3);
    }
  } else {
    return;
  }
  colour_by_first(representation, fields);
}
