#include "reader/proxy/filters.hpp"

#include <cmath>
#include <map>

#include "reader/proxy/selections.hpp"

namespace wavepatch::pv {
namespace {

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

std::optional<view::Places> planes_of(const Proxy& function, std::vector<double> offsets) {
  if (function.name() != "Plane") return std::nullopt;
  const view::Vector n = function.vector("Normal");
  const view::Vector origin = function.vector("Origin");
  const double length = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  const double d = -(n[0] * origin[0] + n[1] * origin[1] + n[2] * origin[2]);
  if (offsets.empty()) offsets.push_back(0);
  view::Places places;
  for (double offset : offsets) {
    offset += function.number("Offset");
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

Role role_of(const Proxy& filter) {
  const auto found = kRoles.find(filter.name());
  const bool moves_points = filter.is_on("CoordinateResults");
  return found == kRoles.end() || moves_points ? Role::measuring : found->second;
}

std::optional<view::Places> places_of(const Proxy& filter) {
  const std::string& name = filter.name();
  // A crinkled slice or clip has whole cells, with their ids in the input.
  if (filter.is_on("PreserveInputCells")) return std::nullopt;
  if (name == "Cut") return planes_of(filter.proxy("CutFunction"), filter.numbers("ContourValues"));
  if (name == "Clip") return planes_of(filter.proxy("ClipFunction"), {});
  if (name == "ProbeLine") return one_probe(filter.vector("Point1"), filter.vector("Point2"));
  if (name == "ExtractLocation")
    return one_probe(filter.vector("Location"), filter.vector("Location"));
  if (name != "ProbePoint") return places_selected(filter.proxy("Selection"));
  const Proxy points = filter.proxy("Source");
  if (points.name() != "FixedRadiusPointSource") return std::nullopt;
  return one_probe(points.vector("Center"), points.vector("Center"), points.number("Radius"));
}

view::Contour contour_of(const Proxy& contour) {
  return {contour.text("SelectInputScalars"), contour.numbers("ContourValues")};
}

}  // namespace wavepatch::pv
