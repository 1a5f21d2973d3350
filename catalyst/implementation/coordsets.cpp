#include "catalyst/implementation/coordsets.hpp"

#include <cmath>

#include "catalyst/implementation/fields.hpp"
#include "wavepatch/adapt/boxes.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

constexpr double kMostPoints = 0x1p53;
constexpr std::int64_t kMostListedPoints = INT32_MAX;
/// Zero in any type.
constexpr std::array<std::byte, sizeof(double)> kZero{};

Coordinates explicit_coordinates(Node values) {
  require_names(values, {"x", "y", "z"}, "x, y and z");
  const Leaf x = values.required("x").leaf();
  // This refuses axes of different lengths.
  static_cast<void>(components_of(values));
  Coordinates coordinates{
      {x, values["y"] ? values["y"].leaf() : Leaf{x.type, x.count, kZero.data(), 0}}};
  if (values["z"]) coordinates.axes.push_back(values["z"].leaf());
  return coordinates;
}

Coordinates lattice_coordinates(Node coordset) {
  const Geometry geometry = geometry_of(coordset);
  const Box points = geometry.extent(Centering::point);
  if (points.volume() > kMostListedPoints) {
    coordset.refuse("has ", geometry.points, " points; an unstructured topology can have ",
                    kMostListedPoints);
  }
  const int axes =
      coordset["dims"]["k"] || coordset["origin"]["z"] || coordset["values"]["z"] ? 3 : 2;
  const auto values = std::make_shared<std::vector<double>>();
  values->reserve(axes * points.volume());
  Coordinates coordinates{{}, values};
  for (int axis = 0; axis < axes; ++axis) {
    coordinates.axes.push_back({Type::float64, points.volume(),
                                reinterpret_cast<const std::byte*>(values->data() + values->size()),
                                sizeof(double)});
    for_each_index(points, [&](const Index3& point) {
      values->push_back(geometry.coordinate(axis, point[axis]));
    });
  }
  return coordinates;
}

}  // namespace

bool is_cartesian(Node coordset) {
  return !coordset["values"]["r"] && !coordset["origin"]["r"] && !coordset["spacing"]["dr"] &&
         !coordset["spacing"]["r"];
}

bool is_lattice(Node coordset) {
  return coordset["type"].text() == "uniform" || coordset["type"].text() == "rectilinear";
}

bool has_no_points(Node coordset) {
  return coordset["type"].text() == "explicit" && components_of(coordset["values"])[0].count == 0;
}

void require_names(Node node, std::initializer_list<std::string_view> names, const char* expected) {
  if (node.is_numbers() || node.is_text() || node.is_list())
    node.refuse("needs the children ", expected);
  for (const auto& child : node.children()) {
    if (std::count(names.begin(), names.end(), child.first) > 0) continue;
    node.refuse("has ", quote(child.first), ", which is none of ", expected);
  }
}

Geometry geometry_of(Node coordset) {
  Geometry geometry;
  const bool uniform = coordset["type"].text() == "uniform";
  static_cast<void>(uniform ? coordset.required("dims").required("i")
                            : coordset.required("values").required("x"));
  if (uniform) {
    require_names(coordset["dims"], {"i", "j", "k"}, "i, j and k");
    require_names(coordset["origin"], {"x", "y", "z"}, "x, y and z");
    require_names(coordset["spacing"], {"dx", "dy", "dz", "x", "y", "z"}, "dx, dy and dz");
  } else {
    require_names(coordset["values"], {"x", "y", "z"}, "x, y and z");
  }
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (uniform) {
      geometry.points[axis] = coordset["dims"][kIndices[axis]].integer().value_or(1);
      geometry.origin[axis] = coordset["origin"][kAxes[axis]].number().value_or(0);
      geometry.spacing[axis] = coordset["spacing"][concat('d', kAxes[axis])].number().value_or(
          coordset["spacing"][kAxes[axis]].number().value_or(1));
    } else if (const Node values = coordset["values"][kAxes[axis]]) {
      const Leaf leaf = values.leaf();
      geometry.points[axis] = leaf.count;
      for (std::int64_t i = 0; i < leaf.count; ++i) {
        if (!std::isfinite(leaf.number(i))) values.refuse("holds ", leaf.number(i));
        geometry.coordinates[axis].push_back(leaf.number(i));
      }
    } else {
      geometry.coordinates[axis] = {0};
    }
    points *= static_cast<double>(geometry.points[axis]);
    if (geometry.points[axis] < 0 || geometry.points[axis] > kMostPointsPerAxis ||
        points > kMostPoints) {
      coordset.refuse("cannot have ", geometry.points, " points");
    }
  }
  return geometry;
}

Coordinates coordinates_of(Node coordset) {
  return is_lattice(coordset) ? lattice_coordinates(coordset)
                              : explicit_coordinates(coordset.required("values"));
}

}  // namespace wavepatch::in_situ
