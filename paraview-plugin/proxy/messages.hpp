#pragma once

#include <nlohmann/json.hpp>

#include "wavepatch/support/need.hpp"

// What the proxy on the client and the reader on the server tell each other.
namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

}  // namespace nlohmann

namespace wavepatch::view {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Camera, matrix, eye, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contour, field, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Drawing, camera, outer_faces, planes, contour, needs_one_block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, from, to, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Places, planes, probes)

}  // namespace wavepatch::view

namespace wavepatch::vtkio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Need, kind, places, plane)

}  // namespace wavepatch::vtkio

namespace wavepatch::pv {

using Value = nlohmann::json;  // VTK has a macro named Json.

/// All that the views show of a reader's picture.
struct Scene {
  std::vector<view::Drawing> drawings;
  std::optional<double> time;
  bool saving = false;
  double budget_share = 1;

  friend bool operator==(const Scene&, const Scene&) = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, drawings, time, saving, budget_share)

/// A point or cell that was selected with the mouse.
struct Picked {
  /// Its block's flat index; 0 if the data has no blocks.
  std::int64_t block = 0;
  /// -1 for any.
  std::int64_t process = -1;
  std::int64_t id = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picked, block, process, id)

/// Where such points or cells are, and how far from there the exact data may have its own.
struct Located {
  std::vector<view::Vector> positions;
  double distance = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Located, positions, distance)

/// Names of fields need not be UTF-8.
inline std::string to_text(const Value& message) {
  return message.dump(-1, ' ', false, Value::error_handler_t::replace);
}

}  // namespace wavepatch::pv
