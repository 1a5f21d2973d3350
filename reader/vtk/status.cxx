// What the reader tells panels and scripts about itself.
#include <nlohmann/json.hpp>

#include "reader/vtk/reader_internals.hpp"

using namespace wavepatch;
using namespace wavepatch::vtkio;
using Json = nlohmann::json;

namespace {

Json describe(const FieldInfo& field) {
  Json ranges = Json::array();
  for (const Interval& range : field.range)
    ranges.push_back(range.empty() ? Json() : Json{range.min, range.max});
  const Interval& magnitude = field.magnitude_range;
  return {{"name", field.name},
          {"tolerance", *std::max_element(field.tolerance.begin(), field.tolerance.end())},
          {"ranges", ranges},
          {"magnitude_range", magnitude.empty() ? Json() : Json{magnitude.min, magnitude.max}}};
}

Json describe(const MeshLoader& loader) {
  Json json{
      {"max_level", loader.grid.max_level()}, {"fields", Json::array()}, {"bounds", Json::array()}};
  std::uint64_t stored_bytes = 0;
  for (const Field& field : loader.fields) {
    json["fields"].push_back(describe(field.info()));
    stored_bytes += field.info().stored_bytes;
  }
  json["stored_bytes"] = stored_bytes;
  const Geometry& geometry = loader.grid.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    const double first = geometry.coordinate(axis, 0);
    const double last = geometry.coordinate(axis, geometry.points[axis] - 1);
    json["bounds"].push_back(std::min(first, last));
    json["bounds"].push_back(std::max(first, last));
  }
  return json;
}

std::vector<std::int64_t> count_by_level(const ProgressiveView& view) {
  std::vector<std::int64_t> counts(view.loader().grid.max_level() + 1);
  for (const std::int8_t level : view.state().levels) {
    if (level != detail::kNotShown) ++counts[level];
  }
  return counts;
}

}  // namespace

const char* vtkWavePatchReader::GetStatus() {
  Internals& state = *this->State;
  Json json = Json::object();
  if (state.loader) {
    const MeshLoader& loader = *state.loader;
    const Box all = loader.grid.geometry.extent(Centering::point);
    const std::array mine = state.on_this_rank();
    json = describe(loader);
    json["step"] = state.step;
    const std::array names{"bytes_read", "step_bytes_read", "files_opened", "memory_bytes"};
    for (std::size_t i = 0; i < names.size(); ++i)
      json[names[i]] = mine[i] + state.on_other_ranks[i];
    json["level_in_budget"] = loader.level_that_fits(all, 0, this->MemoryBudget * (1 << 20))
                                  .value_or(loader.grid.max_level());
    json["progressive"] = this->Progressive;
    json["done"] = true;
    json["passes"] = state.passes;
    if (!this->Progressive && state.level) json["level"] = *state.level;
  }
  if (this->Progressive && state.is_showing_selection()) {
    const detail::Refinement& refinement = state.view->state();
    const bool current = state.refined_at >= this->GetMTime();
    json["done"] = state.failed || (current && refinement.fraction_done == 1);
    json["failed"] = state.failed;
    json["fraction_done"] = refinement.fraction_done;
    json["limited_by_budget"] = refinement.limited_by_budget;
    json["patches"] = refinement.levels.size();
    json["patches_by_level"] = count_by_level(*state.view);
  }
  state.status = json.dump();
  return state.status.c_str();
}
