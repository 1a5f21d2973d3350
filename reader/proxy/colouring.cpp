#include "reader/proxy/colouring.hpp"

#include <cmath>

namespace wavepatch::pv {
namespace {

/// Null if the field has no finite values.
Json shown_range(const Json& field, const Proxy& colours) {
  const Json& ranges = field["ranges"];
  if (ranges.size() == 1) return ranges[0];
  if (!colours.is_on("VectorMode")) return field["magnitude_range"];
  const auto component = static_cast<std::size_t>(colours.number("VectorComponent"));
  return component < ranges.size() ? ranges[component] : Json();
}

}  // namespace

void colour_by_first(const Proxy& representation, const Json& fields) {
  if (fields.empty()) return;
  representation.client().colour_by(representation.handle(), fields[0]["name"],
                                    fields[0]["centering"] == "cell");
}

void set_opacity_distance(const Shown& shown, double cells) {
  constexpr const char* kProperty = "ScalarOpacityUnitDistance";
  const double distance = shown.representation.number(kProperty);
  if (distance == 0) return;
  const auto [diagonal, loaded_cells] = shown.source.client().loaded_size();
  if (!(std::abs(distance / (diagonal / std::cbrt(loaded_cells)) - 1) < 1e-9)) return;
  shown.representation.set(kProperty, {diagonal / std::cbrt(cells)});
}

bool ColourRanges::extend(const std::vector<Shown>& all_shown, const Json& fields) {
  constexpr int kNeverRescale = -1;
  bool changed = false;
  for (const Shown& shown : all_shown) {
    const Proxy colours = shown.representation.proxy("LookupTable");
    if (!shown.from_picture || !colours ||
        colours.number("AutomaticRescaleRangeMode") == kNeverRescale)
      continue;
    const std::string name = shown.representation.text("ColorArrayName");
    for (const Json& field : fields) {
      const Json range = field["name"] == name ? shown_range(field, colours) : Json();
      if (range.is_null() || std::exchange(extended_[colours.id()], range) == range) continue;
      for (const Proxy& map : {colours, colours.proxy("ScalarOpacityFunction")}) {
        if (map) map.client().extend_range(map.handle(), range[0], range[1]);
      }
      changed = true;
    }
  }
  return changed;
}

}  // namespace wavepatch::pv
