#include "paraview-plugin/proxy/filters.hpp"

#include <vtkDataObjectTypes.h>
#include <vtkSMDataTypeDomain.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

#include <cmath>
#include <map>
#include <regex>

#include "paraview-plugin/proxy/selections.hpp"

namespace wavepatch::pv {
namespace {

/// By the names of the proxies, which are not always those in the menus.
const std::map<std::string_view, Role> kRoles{
    {"Calculator", Role::pointwise},
    {"ExtractComponent", Role::pointwise},
    {"MergeVectorComponents", Role::pointwise},
    {"PassArrays", Role::pointwise},
    {"PassThrough", Role::pointwise},
    {"RenameArrays", Role::pointwise},
    {"TransformFilter", Role::transform},
    {"Cut", Role::slice},
    {"Clip", Role::clip},
    {"Contour", Role::contour},
    {"DataSetSurfaceFilter", Role::subset},
    {"ExtractGeometry", Role::subset},
    {"IsoVolume", Role::subset},
    {"MergeBlocks", Role::subset},
    {"Threshold", Role::subset},
    {"CleanPolyData", Role::local},
    {"ExtractEdges", Role::local},
    {"Glyph", Role::local},
    {"MaskPoints", Role::local},
    {"PolyDataNormals", Role::local},
    {"TriangleFilter", Role::local},
    {"TubeFilter", Role::local},
    {"CellDataToPointData", Role::stencil},
    {"Gradient", Role::stencil},
    {"PointDataToCellData", Role::stencil},
    {"OutlineCornerFilter", Role::outline},
    {"OutlineFilter", Role::outline},
    {"ExtractLocation", Role::probe},
    {"ExtractSelection", Role::probe},
    {"ExtractSelectionOverTime", Role::probe},
    {"ProbeLine", Role::probe},
    {"ProbePoint", Role::probe},
    {"ExtractGrid", Role::extent},
};

view::Vector vector_of(vtkSMProxy* proxy, const char* name, view::Vector otherwise = {}) {
  if (proxy->GetProperty(name) != nullptr)
    vtkSMPropertyHelper(proxy, name).Get(otherwise.data(), 3);
  return otherwise;
}

vtkSMProxy* helper_of(vtkSMProxy* proxy, const char* property, std::string_view kind) {
  vtkSMProxy* helper = vtkSMPropertyHelper(proxy, property, true).GetAsProxy();
  return helper != nullptr && helper->GetXMLName() == kind ? helper : nullptr;
}

std::optional<view::Places> planes_of(vtkSMProxy* function, std::vector<double> offsets) {
  if (function == nullptr) return std::nullopt;
  const view::Vector n = vector_of(function, "Normal");
  const view::Vector origin = vector_of(function, "Origin");
  const double length = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  const double d = -(n[0] * origin[0] + n[1] * origin[1] + n[2] * origin[2]);
  if (offsets.empty()) offsets.push_back(0);
  view::Places places;
  for (double offset : offsets) {
    offset += vtkSMPropertyHelper(function, "Offset", true).GetAsDouble();
    // VTK's cutters disagree on how far an offset moves a plane whose normal is not a unit vector.
    if (offset != 0 && std::abs(length - 1) > 1e-9) return std::nullopt;
    places.planes.push_back({n[0], n[1], n[2], d - offset});
  }
  return places;
}

view::Places one_probe(const view::Vector& from, const view::Vector& to, double radius = 0) {
  return {.probes = {{from, to, radius}}};
}

}  // namespace

Role role_of(vtkSMProxy* filter) {
  const auto found = kRoles.find(filter->GetXMLName());
  const bool moves_points = vtkSMPropertyHelper(filter, "CoordinateResults", true).GetAsInt() != 0;
  return found == kRoles.end() || moves_points ? Role::measuring : found->second;
}

std::optional<view::Places> places_of(vtkSMProxy* filter) {
  const std::string_view name = filter->GetXMLName();
  // A crinkled slice or clip has whole cells, with their ids in the input.
  if (vtkSMPropertyHelper(filter, "PreserveInputCells", true).GetAsInt() != 0) return std::nullopt;
  if (name == "Cut") {
    return planes_of(helper_of(filter, "CutFunction", "Plane"),
                     vtkSMPropertyHelper(filter, "ContourValues").GetDoubleArray());
  }
  if (name == "Clip") return planes_of(helper_of(filter, "ClipFunction", "Plane"), {});
  if (name == "ProbeLine")
    return one_probe(vector_of(filter, "Point1"), vector_of(filter, "Point2"));
  if (name == "ExtractLocation") {
    return one_probe(vector_of(filter, "Location"), vector_of(filter, "Location"));
  }
  if (name != "ProbePoint")
    return places_selected(vtkSMPropertyHelper(filter, "Selection").GetAsProxy());
  vtkSMProxy* points = helper_of(filter, "Source", "FixedRadiusPointSource");
  if (points == nullptr) return std::nullopt;
  return one_probe(vector_of(points, "Center"), vector_of(points, "Center"),
                   vtkSMPropertyHelper(points, "Radius").GetAsDouble());
}

view::Contour contour_of(vtkSMProxy* contour) {
  const char* field =
      vtkSMPropertyHelper(contour, "SelectInputScalars").GetInputArrayNameToProcess();
  return {field != nullptr ? field : "",
          vtkSMPropertyHelper(contour, "ContourValues").GetDoubleArray()};
}

bool is_geometry_writer(vtkSMProxy* proxy) {
  return proxy != nullptr && proxy->GetXMLName() != nullptr &&
         std::string_view(proxy->GetXMLName()) == "XMLPVAnimationWriter";
}

bool needs_blocks(vtkSMProperty* input) {
  auto* domain = input->FindDomain<vtkSMDataTypeDomain>();
  // The domain tells its types only in this text.
  const std::string text = domain != nullptr ? domain->GetDomainDescription() : "";
  static const std::regex kClass(R"(vtk\w+)");
  const std::sregex_iterator first(text.begin(), text.end(), kClass);
  const std::sregex_iterator end;
  return first != end && std::all_of(first, end, [](const std::smatch& name) {
           return vtkDataObjectTypes::TypeIdIsA(
               vtkDataObjectTypes::GetTypeIdFromClassName(name.str().c_str()),
               VTK_COMPOSITE_DATA_SET);
         });
}

void add_transform(vtkSMProxy* proxy, vtkTransform* transform) {
  if (vtkSMProxy* helper = vtkSMPropertyHelper(proxy, "Transform", true).GetAsProxy())
    proxy = helper;
  const view::Vector origin = vector_of(proxy, "Origin");
  const view::Vector angles = vector_of(proxy, "Rotation", vector_of(proxy, "Orientation"));
  transform->Translate(vector_of(proxy, "Translation", vector_of(proxy, "Position")).data());
  transform->Translate(origin.data());
  transform->RotateZ(angles[2]);
  transform->RotateX(angles[0]);
  transform->RotateY(angles[1]);
  transform->Scale(vector_of(proxy, "Scale", {1, 1, 1}).data());
  transform->Translate(-origin[0], -origin[1], -origin[2]);
}

std::string_view text_of(vtkSMProxy* proxy, const char* property) {
  const char* text = vtkSMPropertyHelper(proxy, property, true).GetAsString();
  return text != nullptr ? text : "";
}

}  // namespace wavepatch::pv
