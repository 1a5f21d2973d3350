#include "vtkSMWavePatchReaderProxy.h"

#include <vtkCommand.h>
#include <vtkObjectFactory.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVProgressHandler.h>
#include <vtkProcessModule.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyListDomain.h>
#include <vtkWeakPointer.h>

#include "paraview-plugin/proxy/client.hpp"
#include "paraview-plugin/proxy/pipeline_changes.hpp"
#include "vtkWavePatchReader.h"
#include "wavepatch/proxy/reader_proxy.hpp"
#include "wavepatch/proxy/url_secrets.hpp"
#include "wavepatch/support/location.hpp"

using namespace wavepatch;
using namespace wavepatch::pv;

struct vtkSMWavePatchReaderProxy::Internals {
  explicit Internals(vtkSMSourceProxy* reader) : client(client_of(reader, views)) {}

  Views views{[this] { proxy.before_update(); }};
  std::unique_ptr<Client> client;
  ReaderProxy proxy{*client};
  vtkWeakPointer<vtkObject> progress;
  unsigned long progress_observer = 0;
  std::shared_ptr<const std::string> url_with_secrets;
  std::optional<PipelineChanges> changes;
  bool may_be_out_of_date = false;
  bool watches_data_information = false;
};

vtkStandardNewMacro(vtkSMWavePatchReaderProxy);

vtkSMWavePatchReaderProxy::vtkSMWavePatchReaderProxy() : State(std::make_unique<Internals>(this)) {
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
  this->State->changes.emplace(this, [this] { this->State->proxy.before_update(); });
  // There is no progress in this mode, and so no chance to keep the picture from measurements.
  if (vtkProcessModule::GetSymmetricMPIMode())
    call_reader(this, this->GetLocation(), "SetAlwaysWhole", 1);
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
  call_reader(this, this->GetLocation(), "SetUrlWithSecrets", url ? url->c_str() : "");
}

void vtkSMWavePatchReaderProxy::ExportInEveryFrame(vtkSMProxy* view) {
  this->State->views.export_in_every_frame(view);
  this->State->proxy.before_update();
}

void vtkSMWavePatchReaderProxy::OnUpdateStarted() {
  if (this->State->proxy.is_working()) return;
  this->State->views.end_export();
  this->State->proxy.before_update();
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
    this->State->proxy.refine(ViewSession::kForever);
}

void vtkSMWavePatchReaderProxy::PostUpdateData(bool using_cache) {
  this->State->proxy.after_update();
  this->State->may_be_out_of_date =
      this->State->proxy.has_side_outputs() || this->State->may_be_out_of_date;
  if (!std::exchange(this->State->watches_data_information, true)) {
    this->GetDataInformation(0)->AddObserver(vtkCommand::ModifiedEvent, this,
                                             &vtkSMWavePatchReaderProxy::ReportWholeMesh);
  }
  this->Superclass::PostUpdateData(using_cache);
}

void vtkSMWavePatchReaderProxy::ReportWholeMesh(vtkObject* information, unsigned long /*event*/,
                                                void* /*unused*/) {
  const WholeMesh whole = this->State->proxy.whole_mesh();
  auto* reported = vtkPVDataInformation::SafeDownCast(information);
  for (std::size_t axis = 0; whole.points && axis < 3; ++axis) {
    reported->GetExtent()[2 * axis] = 0;
    reported->GetExtent()[2 * axis + 1] = static_cast<int>((*whole.points)[axis] - 1);
  }
  for (int place = 0; place < std::ssize(whole.arrays); ++place) {
    for (const vtkio::DataArray& array : whole.arrays[place]) {
      if (vtkPVArrayInformation* found = reported->GetArrayInformation(array.name.c_str(), place)) {
        found->CopyFromArray(vtkWavePatchReader::MakeArray(array));
      }
    }
  }
}

const char* vtkSMWavePatchReaderProxy::GetStatus() {
  return this->State->proxy.status().c_str();
}

/// Not an information property, since ParaView fetches those all the time.
bool vtkSMWavePatchReaderProxy::HasNewSteps() {
  call_reader(this, vtkPVSession::DATA_SERVER_ROOT, "GetHasNewSteps");
  int answer = 0;
  this->GetLastResult(vtkPVSession::DATA_SERVER_ROOT).GetArgument(0, 0, &answer);
  return answer != 0;
}

ReaderProxy& vtkSMWavePatchReaderProxy::GetReaderProxy() {
  return this->State->proxy;
}

std::vector<vtkSMProxy*> vtkSMWavePatchReaderProxy::GetReadersOfDataset() {
  std::vector<vtkSMProxy*> readers;
  for (const Handle reader : this->State->proxy.readers_of_dataset())
    readers.push_back(proxy_of(reader));
  return readers;
}

void vtkSMWavePatchReaderProxy::ShowAsPicture(vtkSMProxy* representation) {
  this->State->proxy.show_as_picture(handle_of(representation));
  if (auto* choices = this->GetProperty("RefineRegion")->FindDomain<vtkSMProxyListDomain>()) {
    this->State->proxy.place_region_box(handle_of(choices->FindProxy("implicit_functions", "Box")));
  }
}
