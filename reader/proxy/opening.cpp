#include "reader/proxy/opening.hpp"

#include "reader/proxy/colouring.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::pv {

MeshesToOpen meshes_of(const Proxy& reader) {
  constexpr std::size_t kMostReaders = 100;
  MeshesToOpen found;
  for (const std::string& name : reader.texts("GridNames")) found.meshes.push_back({"Grid", name});
  // The reader of the only grid is named after the dataset alone.
  if (found.meshes.size() == 1) found.meshes[0].name.clear();
  for (const std::string& name : reader.texts("ParticleSetNames")) {
    // The empty name stands for the grids.
    if (!name.empty()) found.meshes.push_back({"Particles", name});
  }
  if (found.meshes.size() > kMostReaders) {
    found.warning = detail::concat("Only the first ", kMostReaders, " of the ", found.meshes.size(),
                                   " grids and particle sets of ", reader.text("FileName"),
                                   " are shown. Choose others in the Grid or Particles property of "
                                   "a reader.");
    found.meshes.resize(kMostReaders);
  }
  return found;
}

void show_new_picture(const Proxy& representation, const Proxy& reader, const Json& status) {
  Json fields = status.value("fields", Json::array());
  const std::string style = representation.text("Representation");
  if (style.empty()) return;
  if (status.contains("particles")) {
    // Integers are mostly ids, which colour as noise.
    std::erase_if(fields.get_ref<Json::array_t&>(), [](const Json& field) {
      return field["name"] == kPosition || !field["type"].get<std::string>().starts_with("float");
    });
  } else if (style == "Outline") {
    reader.client().set_representation_type(representation.handle(), "Surface");
    // Particles inside the grid have to show through it.
    if (reader.is_on("HasParticles")) representation.set("Opacity", {0.3});
  } else {
    return;
  }
  colour_by_first(representation, fields);
}

void place_box(const Proxy& box, const Json& status) {
  if (!status.contains("bounds")) return;
  const std::array<double, 6> bounds = status["bounds"];
  std::vector<double> position;
  std::vector<double> size;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double length = bounds[2 * axis + 1] - bounds[2 * axis];
    position.push_back(length > 0 ? bounds[2 * axis] + length / 4 : bounds[2 * axis] - 0.5);
    size.push_back(length > 0 ? length / 2 : 1.0);
  }
  box.set("Position", position);
  box.set("Length", size);
}

}  // namespace wavepatch::pv
