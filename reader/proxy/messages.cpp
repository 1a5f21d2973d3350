#include "wavepatch/proxy/messages.hpp"

#include <nlohmann/json.hpp>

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Drawing, camera, outer_faces, planes, contour, needs_one_block,
                                   is_whole_surface)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, from, to, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Places, planes, probes)

}  // namespace wavepatch::view

namespace wavepatch::vtkio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Need, kind, places, plane, wants_point_values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scene, drawings, time, saving, budget_share)

}  // namespace wavepatch::vtkio

namespace wavepatch::pv {
namespace {

/// Names of fields need not be UTF-8.
std::string dumped(const nlohmann::json& message) {
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// JSON has no numbers that are not finite.
template <class Message>
Message parsed(const std::string& text, Message if_not_finite) {
  try {
    return nlohmann::json::parse(text).get<Message>();
  } catch (const nlohmann::json::exception&) {
    return if_not_finite;
  }
}

}  // namespace

std::string to_text(const vtkio::Need& need) {
  return dumped(need);
}

std::string to_text(const vtkio::Scene& scene) {
  return dumped(scene);
}

vtkio::Need parse_need(const std::string& text) {
  // All of the data gives what any reader would.
  return parsed(text, vtkio::Need{vtkio::Need::Kind::exact});
}

vtkio::Scene parse_scene(const std::string& text) {
  // A view with a degenerate camera shows nothing.
  return parsed(text, vtkio::Scene());
}

}  // namespace wavepatch::pv
