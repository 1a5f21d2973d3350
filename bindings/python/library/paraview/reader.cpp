// The portable plugin's reader on the server: wavepatch_paraview/server/.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/paraview/arrays.hpp"
#include "bindings/python/library/paraview/partner.hpp"
#include "wavepatch/pipeline/output.hpp"
#include "wavepatch/proxy/messages.hpp"

namespace wavepatch::python {
namespace {

using namespace vtkio;

/// Python copies every array once, and keeps the copy for as long as its key is in use.
class ArrayKeys {
 public:
  std::int64_t key_of(const std::shared_ptr<std::byte>& values) {
    auto& [memory, key] = by_address_[values.get()];
    if (memory.expired()) key = ++last_;
    memory = values;
    return key;
  }

  std::vector<std::int64_t> in_use() {
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.first.expired(); });
    std::vector<std::int64_t> keys;
    keys.reserve(by_address_.size());
    for (const auto& entry : by_address_) keys.push_back(entry.second.second);
    return keys;
  }

 private:
  std::map<const std::byte*, std::pair<std::weak_ptr<std::byte>, std::int64_t>> by_address_;
  std::int64_t last_ = 0;
};

class PythonReader final : public Host, public Partner {
 public:
  ReaderSettings settings() override {
    const auto all = ask<std::map<std::string, Json>>("settings");
    const auto take = [&](const char* name, auto& value) { read(all.at(name), value); };
    ReaderSettings settings{.location = as<ByteString>(all.at("location")).bytes};
    take("grid", settings.grid);
    take("particles", settings.particles);
    take("level", settings.level);
    take("fraction", settings.fraction);
    take("fill_as_nan", settings.fill_as_nan);
    take("refinement", settings.refinement);
    take("resample", settings.resample);
    take("point_values", settings.point_values);
    take("progressive", settings.progressive);
    take("always_whole", settings.always_whole);
    take("memory_budget", settings.memory_budget);
    take("pixels_per_cell", settings.pixels_per_cell);
    if (const auto region = as<std::optional<std::array<int, 6>>>(all.at("region"))) {
      settings.region = from_extent(region->data());
    }
    for (const auto& corner : as<std::vector<view::Vector>>(all.at("refine_corners"))) {
      view::Hull& hull =
          settings.refine_region ? *settings.refine_region : settings.refine_region.emplace();
      for (std::size_t axis = 0; axis < 3; ++axis) hull[axis].include({corner[axis], corner[axis]});
    }
    using Values = std::optional<std::tuple<std::string, double, double>>;
    if (const auto values = as<Values>(all.at("refine_values"))) {
      const auto& [field, a, b] = *values;
      settings.refine_values = {field, {std::min(a, b), std::max(a, b)}};
    }
    return settings;
  }

  void list_meshes(const Contents& contents) override {
    ask("list_meshes", contents.grids, contents.particle_sets);
  }
  bool list_array(ArrayKind kind, const std::string& name) override {
    return ask<bool>("list_array", kind, name);
  }
  void update_data_object() override { ask("update_data_object"); }
  void picture_has_changed() override { ask("picture_has_changed"); }
  void report_error(const std::string& message) override { ask("report_error", message); }
  void warn(const std::string& message) override { ask("warn", message); }

  view::Piece piece_of_this_process() override {
    const auto [index, count] = ask<std::pair<int, int>>("piece_of_this_process");
    return {index, count};
  }
  std::vector<double> gather(const std::vector<double>& mine) override {
    return ask<std::vector<double>>("gather", plain_list(mine));
  }
  double memory_within_limits() override { return ask<double>("memory_within_limits"); }
  [[nodiscard]] bool copies_arrays() const override { return true; }

  PipelineReader reader{*this};
  ArrayKeys keys;
};

class PythonPort final : public Port {
 public:
  explicit PythonPort(PythonReader& python) : python_(python) {}

  Request request() override {
    const auto [time, piece, pieces, ghost_layers, extent] =
        python_.ask<std::tuple<double, int, int, int, std::array<int, 6>>>("request");
    return {time, {piece, pieces}, ghost_layers, from_extent(extent.data())};
  }
  void set_type(DataType type) override { python_.ask("set_type", class_name(type)); }
  void set_times(const std::vector<double>& times) override { python_.ask("set_times", times); }
  void set_layout(const OutputLayout& layout) override {
    python_.ask("set_layout", extent_or_null(layout.whole_extent), layout.origin, layout.spacing,
                layout.direction, layout.takes_pieces);
  }
  void request_whole_extent() override { python_.ask("request_whole_extent"); }
  void set_data(const DataSets& parts, double time) override {
    Json described = Json::array();
    for (const DataSet& part : parts) described.push_back(describe(part));
    python_.ask("set_data", described, plain(time));
  }
  void set_partition_count(std::size_t count) override {
    python_.ask("set_partition_count", count);
  }

 private:
  static Json extent_or_null(const std::optional<Box>& box) {
    return box ? Json(to_extent(*box)) : Json();
  }

  Json describe(std::span<const DataArray> arrays) {
    Json described = Json::array();
    for (const DataArray& array : arrays) {
      described.push_back(describe_array(array));
      described.back()["key"] = array.count > 0 ? Json(python_.keys.key_of(array.values)) : Json();
    }
    return described;
  }

  Json describe(const DataSet& part) {
    Json described{{"class", class_name(part.type)},
                   {"extent", to_extent(part.points)},
                   {"owned", extent_or_null(part.owned)},
                   {"origin", part.origin},
                   {"spacing", part.spacing},
                   {"direction", part.direction}};
    if (const std::optional<DataSet::AmrPlace>& place = part.amr) {
      described["class"] = "vtkUniformGrid";
      described["amr"] = {{"refinement", place->refinement},
                          {"corner", place->corner},
                          {"origin", place->origin},
                          {"ratio", place->ratio},
                          {"is_here", place->is_here}};
    }
    if (part.type == DataType::rectilinear) {
      described["structure"] = describe(part.coordinates);
    } else if (part.type != DataType::image) {
      described["structure"] =
          describe(std::array{part.positions, part.offsets, part.connectivity, part.cell_types});
      described["further_cells"] = describe(part.further_cells);
    }
    for (const std::vector<DataArray>& arrays : part.arrays)
      described["arrays"].push_back(describe(arrays));
    return described;
  }

  PythonReader& python_;
};

/// Python keeps the reader alive for longer.
struct PythonOutput {
  PythonReader& python;
  std::unique_ptr<Output> output;
};

template <auto kWork>
Json on_reader(Call& call) {
  auto& python = call.self<PythonReader>();
  return python.during(call, [&] { return kWork(python, call); });
}

Json new_reader(Call& call) {
  call.make<PythonReader>();
  return {};
}

Json own_output(PythonReader& python, Call& call) {
  call.make<PythonOutput>(PythonOutput{python, std::make_unique<OwnOutput>(python.reader)});
  return {};
}

/// Null if the reader's own output meets the need. Otherwise, whether it follows the picture.
Json side_output(PythonReader& python, Call& call) {
  const Need need = python.reader.simplify(pv::parse_need(call.get<std::string>("need")));
  if (need.kind == Need::Kind::picture) return {};
  call.make<PythonOutput>(PythonOutput{python, std::make_unique<SideOutput>(python.reader, need)});
  return need.follows_picture();
}

Json reload(PythonReader& python, Call& /*call*/) {
  python.reader.reload();
  return {};
}

Json set_scene(PythonReader& python, Call& call) {
  python.reader.set_scene(pv::parse_scene(call.get<std::string>("scene")));
  return {};
}

Json refine_for(PythonReader& python, Call& call) {
  python.reader.refine_for(call.get<double>("seconds"));
  return python.keys.in_use();
}

Json reader_status(PythonReader& python, Call& /*call*/) {
  return python.reader.status();
}

Json grid_size(PythonReader& python, Call& /*call*/) {
  return {{"max_level", python.reader.max_level()},
          {"refinements", python.reader.refinements()},
          {"extent", to_extent(python.reader.grid_points())}};
}

Json answer(Call& call) {
  auto& own = call.self<PythonOutput>();
  PythonPort port(own.python);
  const auto stage = static_cast<Stage>(call.get<int>("stage"));
  const bool answered = own.python.during(call, [&] { return own.output->answer(stage, port); });
  return {{"answered", answered},
          {"failed", own.output->has_failed()},
          {"keys", own.python.keys.in_use()}};
}

}  // namespace

Calls reader_calls() {
  return {{"new_reader", new_reader},
          {"own_output", on_reader<own_output>},
          {"side_output", on_reader<side_output>},
          {"reload", on_reader<reload>},
          {"set_scene", on_reader<set_scene>},
          {"refine_for", on_reader<refine_for>},
          {"reader_status", on_reader<reader_status>},
          {"grid_size", on_reader<grid_size>},
          {"answer", answer}};
}

}  // namespace wavepatch::python
