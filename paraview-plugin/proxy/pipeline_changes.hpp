#pragma once

#include <vtkObject.h>
#include <vtkWeakPointer.h>

#include <functional>
#include <map>
#include <vector>

class vtkSMProxy;

namespace wavepatch::pv {

/// Reports the changes downstream of a reader after which no start of an update is announced.
///
/// ParaView saves an animation or its extracts as one long update, while key frames move slices
/// and Python cues add filters. Save Geometry writes its first frame without any update.
class PipelineChanges {
 public:
  PipelineChanges(vtkSMProxy* reader, std::function<void()> on_change);
  ~PipelineChanges();
  PipelineChanges(const PipelineChanges&) = delete;
  PipelineChanges& operator=(const PipelineChanges&) = delete;

 private:
  struct Observer {
    vtkWeakPointer<vtkObject> subject;
    unsigned long tag;
  };

  void watch(vtkSMProxy* proxy);
  void watch_downstream_of(vtkSMProxy* proxy);
  void forget_proxies();
  void on_update_started();
  void on_proxy_created(vtkObject* session, unsigned long event, void* id);
  void on_proxy_changed(vtkObject* proxy, unsigned long event, void* unused);

  vtkSMProxy* reader_;
  std::function<void()> on_change_;
  std::vector<Observer> on_session_;
  std::map<vtkSMProxy*, Observer> on_proxies_;
};

}  // namespace wavepatch::pv
