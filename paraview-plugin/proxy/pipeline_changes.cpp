#include "paraview-plugin/proxy/pipeline_changes.hpp"

#include <vtkCommand.h>
#include <vtkPVProgressHandler.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSession.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewProxy.h>

#include <string_view>

namespace wavepatch::pv {
namespace {

/// Views and representations are left out, since rendering reports their changes.
bool is_filter_or_writer(vtkSMProxy* proxy) {
  return proxy != nullptr && proxy->IsA("vtkSMSourceProxy") != 0 &&
         proxy->IsA("vtkSMRepresentationProxy") == 0;
}

/// That behind Save Geometry, which takes its data from representations.
bool is_geometry_writer(vtkSMProxy* proxy) {
  return proxy != nullptr && proxy->GetXMLName() != nullptr &&
         std::string_view(proxy->GetXMLName()) == "XMLPVAnimationWriter";
}

void update_views_of(vtkSMProxy* representation) {
  for (unsigned i = 0; i < representation->GetNumberOfConsumers(); ++i) {
    if (auto* view = vtkSMViewProxy::SafeDownCast(representation->GetConsumerProxy(i)))
      view->Update();
  }
}

}  // namespace

PipelineChanges::PipelineChanges(vtkSMProxy* reader, std::function<void()> on_change)
    : reader_(reader), on_change_(std::move(on_change)) {
  vtkSMSession* session = reader->GetSession();
  vtkObject* progress = session->GetProgressHandler();
  on_session_ = {{progress, progress->AddObserver(vtkCommand::StartEvent, this,
                                                  &PipelineChanges::on_update_started)},
                 {progress, progress->AddObserver(vtkCommand::EndEvent, this,
                                                  &PipelineChanges::forget_proxies)},
                 {session, session->AddObserver(vtkPVSessionBase::RegisterRemoteObjectEvent, this,
                                                &PipelineChanges::on_proxy_created)}};
}

PipelineChanges::~PipelineChanges() {
  forget_proxies();
  for (const Observer& observer : on_session_) {
    if (observer.subject != nullptr) observer.subject->RemoveObserver(observer.tag);
  }
}

void PipelineChanges::watch(vtkSMProxy* proxy) {
  Observer& observer = on_proxies_[proxy];
  if (observer.subject != nullptr) return;
  observer = {
      proxy, proxy->AddObserver(vtkCommand::UpdateEvent, this, &PipelineChanges::on_proxy_changed)};
}

/// A filter's plane, point or transform is a proxy of its own, which is among its producers.
void PipelineChanges::watch_downstream_of(vtkSMProxy* proxy) {
  for (unsigned i = 0; i < proxy->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* consumer = proxy->GetConsumerProxy(i);
    if (!is_filter_or_writer(consumer)) continue;
    watch(consumer);
    for (unsigned j = 0; j < consumer->GetNumberOfProducers(); ++j) {
      if (vtkSMProxy* producer = consumer->GetProducerProxy(j)) watch(producer);
    }
    watch_downstream_of(consumer);
  }
}

void PipelineChanges::forget_proxies() {
  for (const auto& [proxy, observer] : on_proxies_) {
    if (observer.subject != nullptr) observer.subject->RemoveObserver(observer.tag);
  }
  on_proxies_.clear();
}

void PipelineChanges::on_update_started() {
  watch_downstream_of(reader_);
}

void PipelineChanges::on_proxy_created(vtkObject* /*session*/, unsigned long /*event*/, void* id) {
  vtkSMSession* session = reader_->GetSession();
  if (session == nullptr) return;
  auto* proxy =
      vtkSMProxy::SafeDownCast(session->GetRemoteObject(*static_cast<vtkTypeUInt32*>(id)));
  if (is_geometry_writer(proxy) || (session->GetPendingProgress() && is_filter_or_writer(proxy))) {
    watch(proxy);
  }
}

void PipelineChanges::on_proxy_changed(vtkObject* proxy, unsigned long /*event*/,
                                       void* /*unused*/) {
  watch_downstream_of(reader_);
  on_change_();
  auto* writer = vtkSMProxy::SafeDownCast(proxy);
  if (!is_geometry_writer(writer)) return;
  // In ParaView 6 it takes what the representations have, even if that is out of date.
  const vtkSMPropertyHelper saved(writer, "Representations");
  for (unsigned i = 0; i < saved.GetNumberOfElements(); ++i) update_views_of(saved.GetAsProxy(i));
}

}  // namespace wavepatch::pv
