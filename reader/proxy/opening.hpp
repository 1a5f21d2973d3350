#pragma once

#include <nlohmann/json.hpp>

#include "reader/proxy/proxy.hpp"
#include "wavepatch/proxy/reader_proxy.hpp"

// What File > Open does beyond making a reader. ReaderProxy describes each.
namespace wavepatch::pv {

MeshesToOpen meshes_of(const Proxy& reader);
void show_new_picture(const Proxy& representation, const Proxy& reader,
                      const nlohmann::json& status);
void place_box(const Proxy& box, const nlohmann::json& status);

}  // namespace wavepatch::pv
