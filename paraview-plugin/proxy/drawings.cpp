#include "paraview-plugin/proxy/drawings.hpp"

#include <vtkCamera.h>
#include <vtkMatrix4x4.h>
#include <vtkNew.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkTransform.h>

#include <algorithm>
#include <string_view>

namespace wavepatch::pv {
namespace {

using Triple = std::array<double, 3>;

Triple triple(vtkSMProxy* proxy, const char* name, Triple otherwise = {}) {
  if (proxy->GetProperty(name) != nullptr)
    vtkSMPropertyHelper(proxy, name).Get(otherwise.data(), 3);
  return otherwise;
}

std::vector<vtkSMProxy*> consumers_of(vtkSMProxy* proxy) {
  std::vector<vtkSMProxy*> consumers;
  for (unsigned i = 0; i < proxy->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* consumer = proxy->GetConsumerProxy(i);
    if (consumer != nullptr) consumer = consumer->GetTrueParentProxy();
    if (consumer != nullptr && std::count(consumers.begin(), consumers.end(), consumer) == 0)
      consumers.push_back(consumer);
  }
  return consumers;
}

bool is_filter(vtkSMProxy* consumer, vtkSMProxy* producer) {
  return consumer != producer && consumer->IsA("vtkSMSourceProxy") != 0 &&
         consumer->IsA("vtkSMRepresentationProxy") == 0;
}

void collect(vtkSMProxy* producer, vtkSMProxy* filter, std::vector<Drawing>& drawings) {
  for (vtkSMProxy* consumer : consumers_of(producer)) {
    if (vtkSMRepresentationProxy::SafeDownCast(consumer) == nullptr) {
      if (is_filter(consumer, producer))
        collect(consumer, filter != nullptr ? filter : consumer, drawings);
      continue;
    }
    if (vtkSMPropertyHelper(consumer, "Visibility", true).GetAsInt() == 0) continue;
    for (vtkSMProxy* user : consumers_of(consumer)) {
      if (auto* view = vtkSMRenderViewProxy::SafeDownCast(user))
        drawings.push_back({consumer, view, filter});
    }
  }
}

/// The Transforming group of the display properties.
void place_actor(vtkSMProxy* representation, vtkTransform* actor) {
  const Triple origin = triple(representation, "Origin");
  const Triple angles = triple(representation, "Orientation");
  actor->Translate(
      triple(representation, "Translation", triple(representation, "Position")).data());
  actor->Translate(origin.data());
  actor->RotateZ(angles[2]);
  actor->RotateX(angles[0]);
  actor->RotateY(angles[1]);
  actor->Scale(triple(representation, "Scale", {1, 1, 1}).data());
  actor->Translate(-origin[0], -origin[1], -origin[2]);
}

void add_viewport(const Drawing& drawing, vtkTransform* actor, Sight& sight) {
  std::array<int, 2> size{};
  vtkSMPropertyHelper(drawing.view, "ViewSize").Get(size.data(), 2);
  const double aspect = static_cast<double>(std::max(size[0], 1)) / std::max(size[1], 1);
  const vtkNew<vtkMatrix4x4> matrix;
  vtkMatrix4x4::Multiply4x4(
      drawing.view->GetActiveCamera()->GetCompositeProjectionTransformMatrix(aspect, -1, 1),
      actor->GetMatrix(), matrix);
  // Depth follows the clipping range, which changes with every pass and must not ask for another.
  std::fill_n(matrix->GetData() + 8, 4, 0.0);
  sight.viewports.insert(sight.viewports.end(), matrix->GetData(), matrix->GetData() + 16);
  sight.viewports.insert(sight.viewports.end(), size.begin(), size.end());
}

/// Those of the grid's faces that the camera sees from outside.
std::vector<double> front_faces(vtkCamera* camera, vtkTransform* actor,
                                const std::array<double, 6>& bounds) {
  std::array<double, 4> eye{0, 0, 0, 1};
  camera->GetPosition(eye.data());
  if (camera->GetParallelProjection() != 0) {
    camera->GetViewPlaneNormal(eye.data());
    eye[3] = 0;
  }
  actor->GetLinearInverse()->GetMatrix()->MultiplyPoint(eye.data(), eye.data());
  std::vector<double> planes;
  for (int face = 0; face < 6; ++face) {
    const double outside = (eye[face / 2] - bounds[face] * eye[3]) * (face % 2 == 0 ? -1 : 1);
    std::array<double, 4> plane{0, 0, 0, -bounds[face]};
    plane[face / 2] = 1;
    if (outside > 0) planes.insert(planes.end(), plane.begin(), plane.end());
  }
  return planes;
}

std::vector<double> slice_planes(vtkSMProxy* filter) {
  if (std::string_view(filter->GetXMLName()) != "Cut") return {};
  vtkSMProxy* function = vtkSMPropertyHelper(filter, "CutFunction").GetAsProxy();
  if (function == nullptr || std::string_view(function->GetXMLName()) != "Plane") return {};
  const Triple n = triple(function, "Normal");
  const Triple origin = triple(function, "Origin");
  const double length = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  const double d = -(n[0] * origin[0] + n[1] * origin[1] + n[2] * origin[2]) -
                   vtkSMPropertyHelper(function, "Offset", true).GetAsDouble() * length;
  std::vector<double> planes;
  std::vector<double> offsets = vtkSMPropertyHelper(filter, "ContourValues").GetDoubleArray();
  if (offsets.empty()) offsets.push_back(0);
  for (const double offset : offsets) {
    planes.insert(planes.end(), {n[0], n[1], n[2], d - offset});
  }
  return planes;
}

/// The planes outside which the drawing shows nothing; none if it may show anything.
std::vector<double> planes_of(const Drawing& drawing, vtkTransform* actor,
                              const std::array<double, 6>& bounds) {
  if (drawing.filter != nullptr) return slice_planes(drawing.filter);
  const bool opaque = drawing.style().starts_with("Surface") &&
                      vtkSMPropertyHelper(drawing.representation, "Opacity").GetAsDouble() == 1;
  return opaque ? front_faces(drawing.view->GetActiveCamera(), actor, bounds)
                : std::vector<double>();
}

}  // namespace

std::string_view Drawing::style() const {
  const char* name = vtkSMPropertyHelper(representation, "Representation", true).GetAsString();
  return name != nullptr ? name : "";
}

std::vector<Drawing> drawings_of(vtkSMProxy* reader) {
  std::vector<Drawing> drawings;
  collect(reader, nullptr, drawings);
  return drawings;
}

bool feeds_writer(vtkSMProxy* producer) {
  // Not through consumers_of(): an extractor's writer is a sub-proxy.
  for (unsigned i = 0; i < producer->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* consumer = producer->GetConsumerProxy(i);
    if (consumer != nullptr && consumer->IsA("vtkSMWriterProxy") != 0) return true;
  }
  const std::vector<vtkSMProxy*> consumers = consumers_of(producer);
  return std::any_of(consumers.begin(), consumers.end(), [&](vtkSMProxy* consumer) {
    return is_filter(consumer, producer) && feeds_writer(consumer);
  });
}

Sight sight_of(const std::vector<Drawing>& drawings, const std::array<double, 6>& bounds) {
  const auto is_outline = [](const Drawing& drawing) { return drawing.style() == "Outline"; };
  const bool only_outlines = std::all_of(drawings.begin(), drawings.end(), is_outline);
  Sight sight;
  bool all_flat = true;
  for (const Drawing& drawing : drawings) {
    if (is_outline(drawing) && !only_outlines) continue;
    const vtkNew<vtkTransform> actor;
    place_actor(drawing.representation, actor);
    add_viewport(drawing, actor, sight);
    const std::vector<double> planes = planes_of(drawing, actor, bounds);
    sight.planes.insert(sight.planes.end(), planes.begin(), planes.end());
    all_flat = all_flat && !planes.empty();
    // The volume mapper compiles and runs once per block, and takes seconds for a few dozen.
    sight.one_level = sight.one_level || (drawing.filter == nullptr && drawing.style() == "Volume");
  }
  if (!all_flat) sight.planes.clear();
  return sight;
}

}  // namespace wavepatch::pv
