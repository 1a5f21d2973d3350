#include "core/format/version_1.hpp"

#include "core/format/json.hpp"

namespace wavepatch::detail {
namespace {

Json empty_mesh(const Json& name, const char* kind) {
  return {{"name", name},
          {"kind", kind},
          {"attributes", Json::object()},
          {"description", Json::object()},
          {"arrays", Json::array()},
          {"tables", Json::array()},
          {"shared", Json::array()}};
}

}  // namespace

void upgrade_from_version_1(Json& step) {
  Json meshes = Json::array();
  Json arrays = Json::array();
  Json tables = Json::array();
  for (Json& grid : step.at("grids")) {
    Json& mesh = meshes.emplace_back(empty_mesh(grid.at("name"), kGridKind));
    for (const char* member : {"dimensions", "origin", "spacing", "coordinates"}) {
      mesh["description"][member] = std::move(grid.at(member));
    }
    mesh["arrays"].push_back(arrays.size());
    arrays.push_back(std::move(grid));
  }
  for (Json& set : step["particles"]) {
    Json& mesh = meshes.emplace_back(empty_mesh(set.at("name"), kParticleKind));
    mesh["attributes"] = set.at("attributes");
    mesh["tables"].push_back(tables.size());
    tables.push_back(std::move(set));
  }
  for (Json& file : step.at("files")) {
    for (Json& run : file.at("runs")) run["array"] = run.at("grid");
  }
  step["version"] = 1;
  step["curve"] = step.at("order");
  step["meshes"] = std::move(meshes);
  step["arrays"] = std::move(arrays);
  step["tables"] = std::move(tables);
}

void stop_version_1_readers(Json& step) {
  step["order"] = "format 2 needs a newer wavepatch";
}

}  // namespace wavepatch::detail
