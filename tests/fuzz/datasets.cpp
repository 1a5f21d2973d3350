// One file of a small dataset is replaced, and all of it is read through the public reader.
#include <cmath>

#include "tests/fuzz/attempts.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::fuzz {
namespace {

/// Valid metadata may describe far more than is worth reading here; the tests of limits do that.
constexpr std::int64_t kMostPatches = 256;
constexpr double kMostValues = 1 << 16;

template <class T>
std::vector<T> waves(std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(9 * std::sin(0.157 * i) + 3);
  return values;
}

void write_datasets(const fs::path& folder) {
  const auto floats = waves<float>(20000);
  const auto doubles = waves<double>(3000);
  const auto shorts = waves<std::int16_t>(1200);
  const auto longs = waves<std::int64_t>(100);
  const auto bytes = waves<std::int8_t>(100);
  const auto write = [&](const char* name, const OutputStep& step, WriteOptions options) {
    options.sync = false;
    options.mode = Mode::append;
    Writer(folder / name, options).write(step);
  };

  OutputStep grids{7, 0.5, {{"text", "a"}, {"whole", std::int64_t{1}}, {"nan", double{NAN}}}};
  grids.add_grid({.points = {40, 33, 1}, .dimensions = 2})
      .add_field<float>("f", {.tolerance = 0.5, .fill = 3.0})
      .add_box({{}, {40, 33, 1}}, floats.data());
  grids.add_grid({.points = {3, 3, 2}, .coordinates = {{{1, 2, 4}, {}, {}}}}, "g")
      .add_field<double>(
          "v", {.components = 2, .centering = Centering::cell, .tolerance = 1, .codec = Codec::zfp})
      .add_box({{}, {2, 2, 1}}, doubles.data());
  write("grids.wvp", grids, {.patch = {32, 32, 32}, .files = 2, .attributes = {{"pi", 3.14}}});
  for (const int number : {1, 3}) write("grids.wvp", {number}, {});

  OutputStep long_axis;
  std::vector<double>& x = long_axis.add_grid({.points = {4096, 1, 1}}).geometry.coordinates[0];
  for (int i = 0; i < 4096; ++i) x.push_back(i);
  write("shared.wvp", long_axis, {});

  OutputStep many_files;
  many_files.add_grid({.points = {136, 1, 1}})
      .add_field<std::int16_t>("s")
      .add_box({{}, {136, 1, 1}}, shorts.data());
  write("overview.wvp", many_files, {.patch = {8, 8, 8}, .files = 17, .layout = Layout::patch});

  OutputStep refined;
  OutputAmr& mesh =
      refined.add_amr({.domain = {{-2, 0, 0}, {6, 4, 1}}, .ratios = {{2, 4, 1}}, .dimensions = 2});
  for (const Nodal& nodal : {Nodal{}, Nodal{true, false, false}}) {
    mesh.add_field<float>(nodal[0] ? "faces" : "cells", {.tolerance = 0.5}, nodal)
        .add_box(0, samples_on(mesh.geometry.domain, nodal), floats.data())
        .add_box(1, samples_on({{0, 4, 0}, {4, 12, 1}}, nodal), floats.data())
        .add_box(1, samples_on({{8, 0, 0}, {12, 4, 1}}, nodal), floats.data());
  }
  write("amr.wvp", refined, {.patch = {8, 8, 8}, .files = 2});

  OutputStep few;
  OutputParticles& set = few.add_particles("few");
  set.add_field<float>(kPosition, {.components = 2, .tolerance = 1}).add_array(60, floats.data());
  set.add_field<double>("mass", {.fill = 3.0}).add_array(60, doubles.data());
  set.add_field<std::int64_t>("id").add_array(60, longs.data());
  set.add_field<std::int8_t>("kind").add_array(60, bytes.data());
  write("few.wvp", few, {.files = 2});

  OutputStep leaves;
  leaves.add_particles("leaves")
      .add_field<float>(kPosition, {.components = 2, .tolerance = 8})
      .add_array(5000, floats.data());
  write("leaves.wvp", leaves, {});
}

bool is_small(const Field& field) {
  return field.patch_count() <= kMostPatches &&
         static_cast<double>(field.extent().volume()) * field.info().components <= kMostValues;
}

void read_field(const Field& field, Attempts& attempt) {
  Bytes out(field.extent().volume() * field.info().components * size_of(field.info().type));
  for (const int level : {field.grid().max_level(), 0}) {
    const Region region{field.extent(), level, out.data()};
    attempt([&] { field.read({&region, 1}); });
  }
  attempt([&] { std::ignore = field.patches_meeting({0, 1}, kMagnitude); });
}

void read_amr(const AmrField& field, Attempts& attempt) {
  for (int r = 0; r < field.mesh().geometry.refinements(); ++r) {
    for (const Box& box : field.boxes(r)) {
      const Box around = box.grown({1, 1, 1}).intersection(field.extent(r));
      Bytes out(around.volume() * field.info().components * size_of(field.info().type));
      const AmrRegion region{r, around, out.data()};
      attempt([&] { field.read({&region, 1}); });
    }
    attempt([&] { std::ignore = field.boxes_meeting(r, {0, 1}, kMagnitude); });
  }
}

void read_particles(const ParticleSet& set, Attempts& attempt) {
  const ParticleRange range{3, 90};
  attempt([&] { std::ignore = set.read({.range = range}); });
  ParticleQuery query{.range = range, .bounds = {{0, 0, 0}, {9, 9, 9}}, .part = 1, .parts = 2};
  for (const FieldInfo& field : set.info().fields) {
    query.filters = {{field.name, 1.0, 20.0, field.components > 1 ? kMagnitude : 0}};
  }
  attempt([&] { std::ignore = set.read(query); });
}

void read_step(const Step& step, Attempts& attempt) {
  bool all_small = true;
  for (const GridInfo& grid : step.info().grids) {
    for (const FieldInfo& info : grid.fields) {
      // Names may repeat, and then some fields are out of reach but for verify().
      const Field field = step.field(info.name, grid.name);
      const bool small = is_small(field);
      all_small = all_small && small && &field.info() == &info;
      if (small) read_field(field, attempt);
    }
  }
  for (const ParticleSetInfo& set : step.info().particles) {
    read_particles(step.particles(set.name), attempt);
  }
  for (const AmrInfo& mesh : step.info().amr) {
    std::int64_t cells = 0;
    for (const BoxList& boxes : mesh.boxes) cells += boxes.volume();
    for (const FieldInfo& info : mesh.fields) {
      const bool small = static_cast<double>(cells) * info.components <= kMostValues;
      all_small = false;  // Its patches need not be where its boxes are.
      if (small) read_amr(step.amr(mesh.name).field(info.name), attempt);
    }
  }
  if (!all_small) return;
  for (const std::string& finding : step.verify()) fail(ErrorKind::damaged, finding);
}

void read_dataset(fs::path path) {
  const bool in_step = path.parent_path().extension() != ".wvp";
  while (path.extension() != ".wvp") path = path.parent_path();
  const Dataset dataset(path, {.threads = 1, .cache_bytes = 4096});
  Attempts attempt;
  if (in_step) {
    attempt([&] { read_step(dataset.last_step(), attempt); });
  } else {
    attempt([&] { std::ignore = dataset.step_at(0); });
    attempt([&] { std::ignore = dataset.step(3); });
    attempt([&] { std::ignore = dataset.steps(); });
  }
  attempt.finish();
}

}  // namespace

Target metadata_target(const fs::path& folder) {
  write_datasets(folder);
  std::vector<fs::path> files = files_in(folder / "grids.wvp", [](const std::string& name) {
    return name == "manifest.json" || name.starts_with("steps-");
  });
  for (const char* name : {"grids.wvp", "overview.wvp", "few.wvp", "shared.wvp", "amr.wvp"}) {
    files.push_back(
        files_in(folder / name, [](const auto& file) { return file == "step.json"; }).back());
  }
  files.push_back(files_in(folder, [](const auto& file) { return file == "part.json"; }).at(0));
  return replacing(files, read_dataset);
}

Target index_target(const fs::path& folder) {
  write_datasets(folder);
  std::vector<fs::path> files =
      files_in(folder / "grids.wvp", [](const auto& name) { return name.starts_with("data-"); });
  files.push_back(files_in(folder, [](const auto& name) { return name == "overview.bin"; }).at(0));
  return replacing(files, read_dataset);
}

Target particles_target(const fs::path& folder) {
  write_datasets(folder);
  return replacing(files_in(folder, [](const auto& name) { return name == "table-0-0.bin"; }),
                   read_dataset);
}

}  // namespace wavepatch::fuzz
