// The calls for reading.
#include "bindings/python/library/calls.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::python {
namespace {

Json version(Call& /*call*/) {
  return WAVEPATCH_VERSION;
}

/// Returns the number of steps.
Json open_dataset(Call& call) {
  const ReadOptions options{call.get<int>("threads"), call.get<std::size_t>("cache_bytes"),
                            call.get<std::string>("bearer_token"),
                            call.get<double>("timeout_seconds")};
  return call.make<Dataset>(call.get<ByteString>("path").bytes, options).step_count();
}

Json dataset_attributes(Call& call) {
  return plain(call.self<Dataset>().attributes());
}

Json dataset_steps(Call& call) {
  Json steps = Json::array();
  for (const StepEntry& entry : call.self<Dataset>().steps()) {
    steps.push_back(Json::array({entry.step, plain(entry.time)}));
  }
  return steps;
}

/// It refreshes a copy, since other threads may be using the dataset. Null if nothing has changed.
Json refreshed_dataset(Call& call) {
  auto& copy = call.make<Dataset>(call.self<Dataset>());
  return copy.refresh() ? Json(copy.step_count()) : Json();
}

Json read_statistics(Call& call) {
  const ReadStatistics now = call.self<Dataset>().statistics();
  return {now.bytes_read, now.reads, now.files_opened, now.chunks_decoded, now.cached_bytes};
}

/// Returns its token.
Json open_step(Call& call) {
  return call.make<Step>(call.self<Dataset>().step(call.get<std::int64_t>("number"))).token();
}

Json open_step_at(Call& call) {
  return call.make<Step>(call.self<Dataset>().step_at(call.get<std::int64_t>("index"))).token();
}

constexpr std::array kKindsInPython{kGridKind, kAmrKind, kCurvilinearKind, kUnstructuredKind,
                                    kParticleKind};

Json describe_step(Call& call) {
  const StepInfo& info = call.self<Step>().info();
  Json step{{"step", info.step},
            {"time", plain(info.time)},
            {"attributes", plain(info.attributes)},
            {"grids", plain_list(info.grids)},
            {"amr", plain_list(info.amr)},
            {"curvilinear", plain_list(info.curvilinear)},
            {"unstructured", plain_list(info.unstructured)},
            {"variables", plain_list(info.variables)},
            {"particles", Json::array()},
            {"unreadable", Json::array()}};
  for (const ParticleSetInfo& set : info.particles) {
    step["particles"].push_back({{"name", set.name},
                                 {"count", set.count},
                                 {"attributes", plain(set.attributes)},
                                 {"fields", plain_list(set.fields)}});
  }
  for (const MeshInfo& mesh : info.meshes) {
    // A kind that only the library knows would otherwise be left out of copies.
    if (std::ranges::count(kKindsInPython, mesh.kind) > 0) continue;
    step["unreadable"].push_back(
        {{"name", mesh.name}, {"kind", mesh.kind}, {"fields", plain_list(mesh.fields)}});
  }
  return step;
}

Json verify_step(Call& call) {
  return call.self<Step>().verify();
}

Json open_field(Call& call) {
  const auto name = call.get<std::string>("name");
  call.make<Field>(call.self<Step>().field(name, call.get<std::string>("grid")));
  return {};
}

Json read_boxes(Call& call) {
  const auto& field = call.self<Field>();
  const int level = call.get<int>("level");
  std::vector<Region> regions;
  for (const auto& [lo, hi, out] :
       call.get<std::vector<std::tuple<Index3, Index3, Array>>>("boxes")) {
    const Box box{lo, hi};
    const std::int64_t samples = box.at_level(level).volume() * field.info().components;
    regions.push_back({box, level, out.packed(field.info().type, samples)});
  }
  field.read(regions);
  return {};
}

Json patch_ranges(Call& call) {
  const std::vector<Interval> ranges = call.self<Field>().patch_ranges(call.get<int>("component"));
  void* out = call.get<Array>("out").packed(Type::float64, 2 * std::ssize(ranges));
  std::ranges::copy(ranges, static_cast<Interval*>(out));
  return {};
}

Json patches_meeting(Call& call) {
  return call.self<Field>().patches_meeting({call.get<double>("low"), call.get<double>("high")},
                                            call.get<int>("component"));
}

Json open_particles(Call& call) {
  call.make<ParticleSet>(call.self<Step>().particles(call.get<std::string>("name")));
  return {};
}

Json count_of_fraction(Call& call) {
  return call.self<ParticleSet>().fraction(call.get<double>("fraction")).end;
}

Json places_of_level(Call& call) {
  const ParticleRange range = call.self<ParticleSet>().level(
      call.get<int>("level"), call.get<int>("readers"), call.get<std::int64_t>("per_reader"),
      call.get<double>("scale"));
  return {range.first, range.end};
}

Json read_particles(Call& call) {
  ParticleQuery query{.range = {call.get<std::int64_t>("first"), call.get<std::int64_t>("end")}};
  call.get_conditions(query);
  Json names = Json::array();
  for (const ParticleColumn& column :
       call.make<Particles>(call.self<ParticleSet>().read(query)).columns) {
    names.push_back(column.name);
  }
  return names;
}

/// Each column gets an owner of its own, so that keeping one does not keep all.
Json take_column(Call& call) {
  ParticleColumn& column = call.self<Particles>().columns.at(call.get<std::size_t>("index"));
  return call.keep(std::move(column.bytes));
}

}  // namespace

Calls reading_calls() {
  return {{"version", version},
          {"open_dataset", open_dataset},
          {"dataset_attributes", dataset_attributes},
          {"dataset_steps", dataset_steps},
          {"refreshed_dataset", refreshed_dataset},
          {"read_statistics", read_statistics},
          {"open_step", open_step},
          {"open_step_at", open_step_at},
          {"describe_step", describe_step},
          {"verify_step", verify_step},
          {"open_field", open_field},
          {"read_boxes", read_boxes},
          {"patch_ranges", patch_ranges},
          {"patches_meeting", patches_meeting},
          {"open_particles", open_particles},
          {"count_of_fraction", count_of_fraction},
          {"places_of_level", places_of_level},
          {"read_particles", read_particles},
          {"take_column", take_column}};
}

}  // namespace wavepatch::python
