// Past each limit of docs/format.md, the writer and the reader refuse under a memory cap.
#include "core/format/file_index.hpp"
#include "core/format/json.hpp"
#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"
#include "core/format/step_metadata.hpp"
#include "core/tables/sample_order.hpp"
#include "tests/fuzz/memory_cap.hpp"
#include "wavepatch/support/checksum.hpp"

namespace wavepatch::testing {
namespace {

using enum ErrorKind;

class Limits : public InScratch {
 protected:
  /// One point and one particle.
  OutputStep small_step() {
    OutputStep step = whole_step(0, {1, 1, 1}, values_);
    step.add_particles("p")
        .add_field<float>(kPosition, {.components = 2})
        .add_array(1, values_.data());
    return step;
  }

  void write_step(const OutputStep& step, WriteOptions options = {}) {
    options.mode = Mode::overwrite;
    options.sync = false;
    Writer(path, options).write(step);
  }

  /// Writes the small step and changes its metadata, with the right checksums.
  void forge(const std::function<void(Json&, const fs::path& step_folder)>& change) {
    fs::remove_all(path);
    write_step(small_step());
    const fs::path root = path;
    const fs::path log = root / log_name(parse_manifest(read_file(root / kManifestName, 4096)).log);
    StepRecord record = parse_line(text_of(read_file(log, 4096)), 0).value_or(StepRecord{});
    const fs::path folder = root / record.directory();
    Json json = unseal(read_file(folder / kStepMetadataName, 4096));
    json.erase("checksum");
    change(json, folder);
    const Bytes text = seal(json);
    save(folder / kStepMetadataName, text_of(text));
    record.metadata_checksum = checksum(text);
    save(log, format_line(record, 0));
  }

  void forge(const Json& by_pointer) {
    forge([&](Json& json, const fs::path& /*folder*/) {
      for (const auto& item : by_pointer.items())
        json[Json::json_pointer(item.key())] = item.value();
    });
  }

  /// Both sides refuse with `text`.
  void expect_limit(std::string_view text, const OutputStep& step, const WriteOptions& options,
                    const Json& forged) {
    EXPECT_TRUE(refuses(invalid_argument, text, [&] { write_step(step, options); })) << text;
    forge(forged);
    EXPECT_TRUE(refuses(damaged, "step.json", [&] { std::ignore = open(); })) << text;
  }

  const std::vector<float> values_{1, 2};
};

TEST_F(Limits, GridsAndPatches) {
  const auto expect_grid = [&](const char* text, Index3 points, Index3 patch, int components = 1) {
    OutputStep step;
    step.add_grid({.points = points})
        .add_field<float>("f", {.components = components, .allow_gaps = true});
    expect_limit(text, step, {.patch = patch},
                 {{"/arrays/0/points", points},
                  {"/arrays/0/patch", patch},
                  {"/arrays/0/base_level", 0},
                  {"/arrays/0/fields/0/components", components},
                  {"/arrays/0/fields/0/tolerance", std::vector(components, 0)},
                  {"/arrays/0/fields/0/range", std::vector<Json>(components)},
                  {"/arrays/0/fields/0/magnitude_range", nullptr},
                  {"/files/0/runs/0/count",
                   PatchGrid({"", {.points = points}, patch, {}}, Centering::point).count()}});
  };
  expect_grid("2147483647 points", {std::int64_t{1} << 31, 1, 1}, {4096, 1, 1});
  expect_grid("2097152 per axis", {(1 << 21) + 1, 1, 1}, {1, 1, 1});
  expect_grid("67108864 in all", {8193, 8192, 1}, {1, 1, 1});
  expect_grid("up to 4096", {1, 1, 1}, {8192, 1, 1});
  expect_grid("16777216 samples", {257, 256, 256}, {512, 256, 256});
  expect_grid("1 GiB", {256, 256, 256}, {256, 256, 256}, 17);
  expect_grid("4096 components", {1, 1, 1}, {1, 1, 1}, 4097);

  OutputStep step;
  step.add_grid({.points = {(1 << 24) + 1, 1, 1}}).geometry.coordinates[0].resize((1 << 24) + 1);
  EXPECT_TRUE(fails_with(invalid_argument, "the limit is 16777216", [&] { write_step(step); }));
}

TEST_F(Limits, NamesAndAttributes) {
  const std::string name(4097, 'n');
  OutputStep step = small_step();
  step.grids[0].fields[0].name = name;
  expect_limit("the limit is 4096", step, {}, {{"/arrays/0/fields/0/name", name}});
  step = small_step();
  step.attributes = {{name, 1.0}};
  expect_limit("the limit is 4096", step, {}, {{"/attributes/" + name, 1}});

  step.attributes.clear();
  Json many;
  for (int i = 0; i <= 65536; ++i) {
    step.attributes[concat(i)] = 1.0;
    many[concat(i)] = 1;
  }
  expect_limit("the limit is 65536", step, {}, {{"/attributes", many}});

  // Each part is within the limit, and the whole is not.
  const std::string half(1 << 23, 'a');
  write_step(small_step(), {.attributes = {{"a", half}}});
  EXPECT_TRUE(fails_with(invalid_argument, "16777216 bytes", [&] {
    Writer(path, {.mode = Mode::append, .sync = false, .attributes = {{"b", half}}}).write({1});
  }));
  EXPECT_EQ(Dataset(path).step_count(), 1);
}

TEST_F(Limits, ParticlesAndFiles) {
  const auto expect_set = [&](const char* text, int fields, int components) {
    OutputStep step = small_step();
    for (int i = 0; i < fields; ++i) {
      step.particles[0].add_field<double>(concat(i), {.components = components});
    }
    EXPECT_TRUE(refuses(invalid_argument, text, [&] { write_step(step); }));
    forge([&](Json& json, const fs::path& /*folder*/) {
      Json& all = json["tables"][0]["fields"];
      Json field = all[0];
      field.update({{"type", "float64"},
                    {"components", components},
                    {"tolerance", std::vector(components, 0)},
                    {"range", std::vector<Json>(components)}});
      all.insert(all.end(), fields, field);
    });
    EXPECT_TRUE(refuses(damaged, text, [&] { std::ignore = open(); }));
  };
  expect_set("the limit is 32768", 1, 4096);
  expect_set("the limit is 4096", 4096, 1);

  OutputStep step = small_step();
  step.particles[0].fields[0].arrays[0].count = (std::int64_t{1} << 44) + 1;
  expect_limit("17592186044416 particles", step, {},
               {{"/tables/0/count", 0x100000000}, {"/tables/0/files/0/count", 0x100000000}});
  expect_limit("1048576 files", small_step(), {.files = (1 << 20) + 1},
               {{"/files", std::vector((1 << 20) + 1, 0)}});
}

TEST_F(Limits, JsonDepthAndSize) {
  forge({{"/later", Json::parse(repeated("[", 31) + R"("\"[[")" + repeated("]", 31))}});
  EXPECT_EQ(read_all<float>(), std::vector{1.0F});
  forge({{"/tables", Json::parse(repeated("[", 32) + repeated("]", 32))}});
  EXPECT_TRUE(refuses(unsupported, "limit of 32", [&] { std::ignore = open(); }));
  fs::resize_file(fs::path(path) / kManifestName, (1 << 28) + 1);
  EXPECT_TRUE(refuses(damaged, "268435456", [&] { std::ignore = open(); }));
}

TEST_F(Limits, NumbersOutOfRangeAreDamage) {
  for (const Json& change :
       {Json{{"/files/0/runs/0/box/0/0", 1e300}}, Json{{"/attributes/a", UINT64_MAX}},
        Json{{"/arrays/0/fields/0/tolerance/0", -1}}}) {
    forge(change);
    EXPECT_TRUE(refuses(damaged, "step.json", [&] { std::ignore = open(); })) << change;
  }
}

TEST_F(Limits, TheLargestNumbersComeBack) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const std::vector values{kLargest, -kLargest, HUGE_VAL, 0.0};
  const FieldOptions options{
      .components = 2, .tolerance = kLargest, .inherited_error = {kLargest, 0}};
  OutputStep step = whole_step(INT64_MAX, {2, 1, 1}, values, options);
  step.time = -kLargest;
  OutputParticles& set = step.add_particles("p");
  set.add_field<float>(kPosition, {.components = 2}).add_array(2, values_.data(), 0);
  set.add_field<double>("v", options).add_array(2, values.data());
  write_step(step);
  const Step read = Dataset(path).step(INT64_MAX);
  EXPECT_EQ(read.info().time, -kLargest);
  EXPECT_TRUE(read.verify().empty());
}

TEST_F(Limits, ATinyFileCannotClaimMillionsOfPatches) {
  forge({{"/arrays/0/points", {8192, 8192, 1}},
         {"/arrays/0/patch", {1, 1, 1}},
         {"/arrays/0/base_level", 0},
         {"/files/0/size", std::int64_t{1} << 40},
         {"/files/0/runs/0/count", 1 << 26}});
  const Field field = open();
  const char* text = "67108864 patches cannot be";
  EXPECT_TRUE(refuses(damaged, text, [&] { std::ignore = field.read<float>({{}, {1, 1, 1}}); }));
  EXPECT_TRUE(refuses(damaged, text, [&] { std::ignore = field.patch_ranges(); }));
}

TEST_F(Limits, APatchThatDoesNotFitInMemoryIsAnError) {
  OutputStep gap;
  gap.add_grid({.points = {256, 256, 256}})
      .add_field<float>("f", {.components = 16, .allow_gaps = true});
  write_step(gap, {.patch = {256, 256, 256}});
  EXPECT_TRUE(refuses(out_of_memory, "field 'f'", [&] {
    // Only for the cache is the whole of a gap filled in.
    const Dataset dataset(path, {.cache_bytes = std::int64_t{2} << 30});
    std::ignore = dataset.last_step().field("f").read<float>({{}, {1, 1, 1}});
  }));
}

TEST_F(Limits, ATinyFileCannotFillMemoryWithParticles) {
  constexpr std::int64_t kLeaves = 2048;
  forge([&](Json& json, const fs::path& folder) {
    Bytes leaves;
    for (int i = 0; i < kLeaves; ++i) put_varint(leaves, kLargestLeaf);
    FileRecord record;
    const Bytes file = serialise_index({leaves}, record);
    Json& set = json["tables"][0];
    set["count"] = kLeaves * kLargestLeaf;
    set["files"][0].update({{"count", set["count"]},
                            {"directory_size", record.directory_size},
                            {"directory_checksum", hex(record.directory_checksum)},
                            {"size", 1 << 30}});

    save(folder / table_file_name(0, 0), text_of(file));
  });
  const ParticleSet set = Dataset(path, {.threads = 1}).last_step().particles();
  EXPECT_TRUE(refuses(out_of_memory, "in ranges", [&] { std::ignore = set.read(); }));
  // Without a cap, the claimed GiB may be reserved, but not touched.
  const auto peak_kib = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const auto before = peak_kib();
  EXPECT_TRUE(fails_with(damaged, "a section is missing", [&] { std::ignore = set.read(); }));
  EXPECT_LT(peak_kib() - before, 128 << 10);
}

}  // namespace
}  // namespace wavepatch::testing
