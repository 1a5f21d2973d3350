// What the reader tells panels and scripts about itself.
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/geometry/patch_grid.hpp"
#include "reader/pipeline/amr_data.hpp"
#include "reader/pipeline/ranks.hpp"
#include "reader/pipeline/status_text.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/pipeline/reader.hpp"

namespace wavepatch::vtkio {
namespace {

using Json = nlohmann::json;

Json describe(const FieldInfo& field) {
  Json ranges = Json::array();
  for (const Interval& range : field.range)
    ranges.push_back(range.empty() ? Json() : Json{range.min, range.max});
  const Interval& magnitude = field.magnitude_range;
  return {{"name", field.name},
          {"type", to_string(field.type)},
          {"centering", to_string(field.centering)},
          {"tolerance", *std::max_element(field.tolerance.begin(), field.tolerance.end())},
          {"pointwise_tolerance", field.pointwise_tolerance},
          {"ranges", ranges},
          {"magnitude_range", magnitude.empty() ? Json() : Json{magnitude.min, magnitude.max}}};
}

std::array<double, 6> bounds_of(const MeshInfo& mesh) {
  std::array<double, 6> bounds{};
  for (std::size_t axis = 0; mesh.points > 0 && axis < 3; ++axis) {
    bounds[2 * axis] = mesh.bounds[axis].min;
    bounds[2 * axis + 1] = mesh.bounds[axis].max;
  }
  return bounds;
}

void add_refinements(const ViewSession& session, double budget, Json& json) {
  const AmrInfo& mesh = *session.amr();
  std::int64_t cells = 0;
  json["refinement_in_budget"] = 0;
  for (int r = 0; r < mesh.geometry.refinements(); ++r) {
    cells += mesh.boxes[r].volume();
    if (static_cast<double>(cells) * detail::tuple_bytes(session.fields()) <= budget)
      json["refinement_in_budget"] = r;
  }
  json["cells"] = cells;
  json["points"] = finest_points(mesh);
}

Json describe(const ViewSession& session, double budget) {
  Json json{{"fields", Json::array()}};
  std::uint64_t stored_bytes = 0;
  for (const FieldInfo& field : session.fields()) {
    const auto is_named = [&](const FieldInfo& stored) { return stored.name == field.name; };
    if (std::ranges::none_of(session.mesh().fields, is_named)) continue;
    // VTK has no array for the coordinates of a mesh, so they could not be chosen for anything.
    if ((session.curvilinear() != nullptr || session.unstructured() != nullptr) &&
        &field == session.fields().data()) {
      stored_bytes += field.stored_bytes;
      continue;
    }
    if (json["fields"].empty() || json["fields"].back()["name"] != field.name)
      stored_bytes += field.stored_bytes;
    json["fields"].push_back(describe(field));
  }
  json["stored_bytes"] = stored_bytes;
  json["bounds"] = bounds_of(session.mesh());
  if (session.amr() != nullptr) {
    add_refinements(session, budget, json);
  } else if (const GridInfo* grid = session.grid()) {
    json["level_in_budget"] = session.finest_level_within(budget).value_or(grid->max_level());
    json["cells"] = grid->geometry.extent(Centering::cell).volume();
    json["points"] = grid->geometry.points;
    json["max_level"] = grid->max_level();
  } else if (const CurvilinearInfo* blocks = session.curvilinear()) {
    std::int64_t cells = 0;
    for (const GridInfo& block : blocks->blocks)
      cells += block.geometry.extent(Centering::cell).volume();
    json["level_in_budget"] = session.finest_level_within(budget).value_or(blocks->max_level);
    json["cells"] = cells;
    json["max_level"] = blocks->max_level;
    if (blocks->blocks.size() == 1) json["points"] = blocks->blocks[0].geometry.points;
  } else if (const UnstructuredInfo* mesh = session.unstructured()) {
    json["cells"] = mesh->cells;
    json["chunks"] = mesh->chunks;
  } else {
    json["particles"] = session.mesh().points;
    // Reading takes twice what stays.
    json["fraction_in_budget"] = std::min(2 * budget / std::max(session.bytes_of({}), 1.0), 1.0);
  }
  return json;
}

/// Of a grid, or of all blocks of a curvilinear mesh. 0 for any other.
std::int64_t count_patches(const ViewSession& session) {
  std::span<const GridInfo> grids(session.grid(), session.grid() != nullptr ? 1 : 0);
  if (session.curvilinear() != nullptr) grids = session.curvilinear()->blocks;
  std::int64_t count = 0;
  for (const GridInfo& grid : grids) count += detail::PatchGrid(grid, Centering::point).count();
  return count;
}

void add_picture(const ViewSession& session, const view::Picture& picture, Json& json) {
  json["fraction_done"] = picture.fraction_done;
  json["limited_by_budget"] = picture.limited_by_budget;
  if (session.amr() != nullptr) {
    json["fraction_by_refinement"] = picture.fraction_by_refinement;
    json["coarsest_level"] = picture.coarsest_level;
  } else if (count_patches(session) > 0) {
    json["patches"] = count_patches(session);
    json["patches_by_level"] = picture.patches_by_level;
  } else if (session.unstructured() != nullptr) {
    json["full_chunks"] = picture.full_chunks;
    json["only_surface"] = picture.is_surface;
  } else {
    json["fraction"] = picture.fraction;
    json["particles_shown"] = std::llround(picture.points);
  }
}

/// A small step, which comes whole, is described like a picture that is done.
view::Picture whole_picture(const ViewSession& session) {
  view::Picture picture;
  picture.fraction_done = 1;
  picture.patches_by_level = {count_patches(session)};
  if (const GridInfo* grid = session.grid()) picture.patches_by_level.resize(grid->max_level() + 1);
  if (const UnstructuredInfo* mesh = session.unstructured()) picture.full_chunks = mesh->chunks;
  picture.points = static_cast<double>(session.mesh().points);
  return picture;
}

void add_part(const ViewSession& session, const view::Measurement& part, Json& json) {
  if (const AmrInfo* mesh = session.amr()) {
    json["refinement"] = mesh->geometry.refinements() - 1;
  } else if (count_patches(session) > 0) {
    json["level"] = part.level;
  } else if (const UnstructuredInfo* cells = session.unstructured()) {
    json["full_chunks"] = cells->chunks;
  } else {
    json["fraction"] = part.fraction;
    json["particles_shown"] =
        std::llround(part.fraction * static_cast<double>(session.mesh().points));
  }
}

}  // namespace

PipelineReader::Usage PipelineReader::usage_here() {
  if (!timeline_) return {};
  const ReadStatistics read = timeline_->dataset().statistics();
  const double shown = picture() != nullptr ? picture()->bytes : is_picture_ ? 0 : part_bytes_;
  const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
  return {real(read.bytes_read), real(read.bytes_read) - real(read_before_step_),
          real(read.files_opened), real(read.chunks_decoded), real(read.cached_bytes) + shown};
}

/// ParaView asks only the first rank for the status.
void PipelineReader::sum_usage_over_ranks() {
  const Usage mine = usage_here();
  const std::vector<double> all = gather_over(host_, piece_, {mine.begin(), mine.end()});
  std::ranges::transform(mine, usage_elsewhere_.begin(), std::negate<>());
  for (std::size_t i = 0; i < all.size(); ++i) usage_elsewhere_[i % mine.size()] += all[i];
}

std::string PipelineReader::status() {
  take_settings();
  const ViewSession* session = current_.session.get();
  Json json =
      session != nullptr ? describe(*session, settings_.memory_budget * (1 << 20)) : Json::object();
  const Usage mine = usage_here();
  const std::array names{"bytes_read", "step_bytes_read", "files_opened", "chunks_decoded",
                         "memory_bytes"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    json[names[i]] = std::llround(mine[i] + usage_elsewhere_[i]);
  }
  if (session != nullptr && session->amr() != nullptr)
    json["finest_refinement"] = current_.finest_refinement;
  if (current_.step >= 0) json["step"] = current_.step;
  json["progressive"] = settings_.progressive;
  json["picture"] = is_picture_;
  json["passes"] = changes_;
  json["failed"] = failed_;
  json["done"] = true;

  if (const view::Picture* shown = picture()) {
    add_picture(*session, *shown, json);
    const bool in_time = timeline_->snap(scene_.time.value_or(current_.time)) == current_.time;
    json["done"] = failed_ || (in_time && session->is_done(focus()));
    json["sharp"] = session->is_sharp(focus());
  } else if (session != nullptr && !is_picture_ && part_shown_) {
    if (settings_.progressive) add_picture(*session, whole_picture(*session), json);
    add_part(*session, *part_shown_, json);
    json["sharp"] = session->is_sharp(focus(), *part_shown_);
  }
  json["text"] = status_in_words(json);
  return json.dump();
}

}  // namespace wavepatch::vtkio
