#include "writer/declare/declare.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/format/json.hpp"
#include "core/format/limits.hpp"
#include "writer/declare/declare_field.hpp"
#include "writer/declare/declare_particles.hpp"
#include "writer/declare/options.hpp"

namespace wavepatch::detail {
namespace {

Bytes to_bytes(const Json& json) {
  Bytes bytes;
  put_bytes(bytes, bytes_of(json.dump()));
  return bytes;
}

std::string shown(const Json& value) {
  const std::string text = value.dump(-1, ' ', true);
  return text.size() > 100 ? text.substr(0, 100) + "..." : text;
}

/// Adds what only `theirs` has to `ours`. Grids, particle sets and fields are matched by name.
void merge(Json& ours, const Json& theirs, const std::string& owner) {
  for (const auto& member : theirs.items()) {
    const std::string& key = member.key();
    if (!ours.contains(key)) {
      ours[key] = member.value();
    } else if (key == "attributes" && member.value().is_object() && ours[key] != member.value()) {
      merge(ours[key], member.value(), " among the attributes" + owner);
    } else if ((key == "grids" || key == "particles" || key == "fields") &&
               member.value().is_array()) {
      std::map<std::string, std::size_t> places;
      for (const Json& item : ours[key]) places.emplace(item["name"], places.size());
      for (const Json& item : member.value()) {
        const std::string name = item["name"];
        if (!places.contains(name)) {
          ours[key].push_back(item);
          continue;
        }
        const std::string kind =
            key == "particles" ? "particle set" : key.substr(0, key.size() - 1);
        merge(ours[key][places[name]], item,
              name.empty() ? " of the grid" : concat(" of ", kind, ' ', quote(name)));
      }
    } else if (ours[key] != member.value()) {
      reject("the ranks disagree on ", quote(key), owner, ": ", shown(ours[key]), " and ",
             shown(member.value()));
    }
  }
}

Bytes merge_all(const Ranks& ranks, Bytes mine) {
  return ranks.fold(std::move(mine), [](ByteSpan lower, ByteSpan higher) {
    Json merged = Json::parse(text_of(lower));
    merge(merged, Json::parse(text_of(higher)), "");
    return to_bytes(merged);
  });
}

Json declare_locally(const OutputStep& step, const WriteOptions& options) {
  const double time = step.time.value_or(static_cast<double>(step.step));
  if (step.step < 0) reject("a step's number is 0 or more, not ", step.step);
  if (!std::isfinite(time)) reject("a step's time is finite, not ", time);
  check_attributes(step.attributes);
  Json json{{"step", step.step},
            {"time", time},
            {"attributes", attributes_to_json(step.attributes)},
            {"grids", Json::array()},
            {"particles", declare_particles(step)}};
  std::set<std::string_view> grid_names;
  for (const OutputGrid& grid : step.grids) {
    const GridInfo info{grid.name, grid.geometry, options.patch, {}};
    check_grid(info);
    if (!grid_names.insert(grid.name).second) reject("two grids are named ", quote(grid.name));
    Json& entry = json["grids"].emplace_back(grid_to_json(info));
    entry["fields"] = Json::array();
    std::set<std::string_view> field_names;
    for (const OutputField& field : grid.fields) {
      in_context([&] { return describe_field(grid.name, field.name); },
                 [&] {
                   if (!field_names.insert(field.name).second) reject("it is added twice");
                   const Json declared = declare_field(field.name, field.type, field.options);
                   check_field(info, field_from_json(declared));
                   entry["fields"].push_back(declared);
                 });
    }
  }
  return json;
}

StepWork start_work(const Json& json, const WriteOptions& options) {
  StepWork work;
  StepInfo& step = work.metadata.info;
  step.step = json["step"];
  step.time = json["time"];
  step.attributes = attributes_from_json(json["attributes"]);
  step.order = options.order;
  step.layout = options.layout;
  for (const Json& entry : json["grids"]) {
    GridInfo& grid = step.grids.emplace_back(grid_from_json(entry));
    for (const Json& declared : entry["fields"]) {
      FieldWork& field = work.fields.emplace_back();
      field.grid = static_cast<int>(step.grids.size() - 1);
      field.field = static_cast<int>(grid.fields.size());
      const DeclaredField parsed = declared_field(declared);
      grid.fields.push_back(parsed.info);
      field.tolerance = parsed.tolerance;
      field.relative_tolerance = parsed.relative_tolerance;
      field.allow_gaps = parsed.allow_gaps;
    }
    work.metadata.storage.push_back({choose_base_level(grid), {}});
    work.metadata.storage.back().overviews.resize(grid.fields.size());
  }
  return work;
}

std::vector<LocalBox> checked_boxes(const OutputField& field, const FieldInfo& info,
                                    const Box& extent) {
  std::vector<LocalBox> boxes;
  for (const OutputBox& given : field.boxes) {
    const Box& box = given.box;
    if (box.hi[0] < box.lo[0] || box.hi[1] < box.lo[1] || box.hi[2] < box.lo[2]) {
      reject("the box ", box, " ends before it starts");
    }
    if (box.empty()) continue;
    if (!extent.contains(box)) {
      reject("the box ", box, " is not inside the grid's ", extent.hi, ' ', field.options.centering,
             's');
    }
    LocalBox& local = boxes.emplace_back(LocalBox{box, {}, given.source ? &given.source : nullptr});
    if (given.source && given.type == field.type) continue;
    local.views = checked_views(info, given.type, given.pointers, box, given.memory);
  }
  return boxes;
}

void attach_boxes(const OutputStep& step, StepWork& work) {
  std::map<std::pair<std::string_view, std::string_view>, FieldWork*> by_name;
  for (FieldWork& field : work.fields)
    by_name[{work.grid(field).name, work.info(field).name}] = &field;
  for (const OutputGrid& grid : step.grids) {
    for (const OutputField& field : grid.fields) {
      FieldWork& mine = *by_name.at({grid.name, field.name});
      mine.boxes = in_context([&] { return describe_field(grid.name, field.name); },
                              [&] {
                                return checked_boxes(field, work.info(mine),
                                                     grid.geometry.extent(field.options.centering));
                              });
    }
  }
}

}  // namespace

void declare_options(const Ranks& ranks, const std::filesystem::path& path,
                     const WriteOptions& options) {
  Bytes mine;
  ranks.all_do([&] {
    check_options(options);
    if (path.empty()) reject("the dataset's path is empty");
    if (path.string().find('\0') != std::string::npos) reject("the path has a null character");
    mine = to_bytes({{"path", quote(path.string())},
                     {"mode", name_of(options.mode)},
                     {"repeat", name_of(options.repeat)},
                     {"patch", options.patch},
                     {"files", options.files},
                     {"partition_factor", options.partition_factor.value_or(Index3{})},
                     {"rank_grid", options.rank_grid.value_or(Index3{})},
                     {"order", name_of(options.order)},
                     {"layout", name_of(options.layout)},
                     {"distribution", name_of(options.distribution)},
                     {"aggregation", name_of(options.aggregation)},
                     {"buffer_bytes", options.buffer_bytes},
                     {"sync", options.sync},
                     {"dataset attributes", attributes_to_json(options.attributes)}});
  });
  merge_all(ranks, std::move(mine));
}

StepWork declare_step(const Ranks& ranks, const OutputStep& step, const WriteOptions& options) {
  Bytes mine;
  ranks.all_do([&] { mine = to_bytes(declare_locally(step, options)); });
  const Bytes merged = merge_all(ranks, std::move(mine));
  StepWork work;
  ranks.all_do([&] {
    const Json declared = Json::parse(text_of(merged));
    work = start_work(declared, options);
    attach_boxes(step, work);
    start_particles(declared["particles"], step, work);
  });
  std::vector<std::uint64_t> counts;
  counts.reserve(work.particles.size());
  for (const ParticleWork& set : work.particles) counts.push_back(set.local_count());
  ranks.sum(counts);
  for (const ParticleWork& set : work.particles) {
    work.metadata.info.particles[set.set].count = static_cast<std::int64_t>(counts[set.set]);
  }
  return work;
}

}  // namespace wavepatch::detail
