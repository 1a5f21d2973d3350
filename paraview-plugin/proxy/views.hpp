#pragma once

#include <vtkCamera.h>
#include <vtkSmartPointer.h>
#include <vtkWeakPointer.h>

#include <functional>
#include <vector>

#include "wavepatch/proxy/client.hpp"

class vtkSMProxy;
class vtkSMRenderViewProxy;

namespace wavepatch::pv {

/// Keeps track of the render views that show one reader.
class Views {
 public:
  /// `before_render` is called before a watched view renders in the course of another update.
  explicit Views(std::function<void()> before_render) : before_render_(std::move(before_render)) {}
  ~Views();
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  RenderView watch_and_describe(vtkSMRenderViewProxy* view);
  void end_export() { exported_ = nullptr; }
  /// Null ends the export.
  void export_in_every_frame(vtkSMProxy* view) { exported_in_every_frame_ = view; }

 private:
  struct Watched {
    vtkWeakPointer<vtkSMRenderViewProxy> view;
    std::array<unsigned long, 2> observers;
    /// A large image is rendered in tiles, each with a camera of its own. This is the whole's.
    vtkSmartPointer<vtkCamera> camera;
  };

  Watched& watch(vtkSMRenderViewProxy* view);
  void on_render(vtkObject* caller, unsigned long event, void* interactive);
  void on_updated(vtkObject* caller, unsigned long event, void* unused);

  std::function<void()> before_render_;
  std::vector<Watched> watched_;
  bool is_updating_again_ = false;
  vtkSMProxy* exported_ = nullptr;
  vtkSMProxy* exported_in_every_frame_ = nullptr;
};

}  // namespace wavepatch::pv
