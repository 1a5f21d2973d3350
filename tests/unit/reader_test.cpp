#include <thread>

#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

class Reading : public InScratch {
 protected:
  static constexpr Box kAll{{}, {100, 70, 66}};
  std::vector<float> samples_ = sample<float>(kAll, turbulent);
  WriteOptions storage_{.patch = {32, 32, 32}, .files = 5};
};

TEST_F(Reading, PlanesOnEveryAxisAndLevel) {
  write(kAll.hi, samples_, {}, storage_);
  const Field field = open();
  for (int axis = 0; axis < 3; ++axis) {
    for (int level = 0; level <= 5; ++level) {
      const Box plane = field.plane(axis, 37, level);
      EXPECT_EQ(plane.at_level(level).size()[axis], 1);
      EXPECT_EQ(field.read<float>(plane, level), subsample(samples_, kAll, plane, level));
    }
  }
}

TEST_F(Reading, ALevelPerPatch) {
  write(kAll.hi, samples_, {}, storage_);
  const Field field = open();
  std::vector<std::vector<float>> out(field.patch_count());
  std::vector<Region> regions;
  for (int patch = 0; patch < field.patch_count(); ++patch) {
    const Box box = field.patch_box(patch);
    out[patch].resize(box.at_level(patch % 6).volume());
    regions.push_back({box, patch % 6, out[patch].data()});
  }
  field.read(regions);
  for (std::size_t i = 0; i < out.size(); ++i)
    EXPECT_EQ(out[i], subsample(samples_, kAll, regions[i].box, regions[i].level));
}

TEST_F(Reading, IntoAnArrayWithGhostsLeavesThemAlone) {
  write(kAll.hi, samples_, {}, storage_);
  const Box box{{30, 30, 30}, {40, 35, 33}};
  const Box array = box.grown({2, 1, 3});
  std::vector<float> out(array.volume(), -1);
  open().read(box, 0, out.data(), {.array = array});
  EXPECT_EQ(out, sample<float>(array, [&](const Index3& at) {
              return box.contains({at, {at[0] + 1, at[1] + 1, at[2] + 1}}) ? turbulent(at) : -1;
            }));
}

TEST_F(Reading, RefiningReadsAndDecodesNothingTwice) {
  for (const Codec codec : {Codec::interp, Codec::zfp, Codec::none}) {
    write(kAll.hi, samples_, {.tolerance = 1e-3, .codec = codec}, storage_);
    const Dataset direct(path);
    const std::vector<float> expected = direct.last_step().field().read<float>(kAll);
    const Dataset cached(path, {.cache_bytes = 1 << 30});
    const Field field = cached.last_step().field();
    for (const int level : {5, 4, 3, 2, 1, 0, 2})
      EXPECT_EQ(field.read<float>(kAll, level), read_all<float>(level));
    EXPECT_EQ(field.read<float>(kAll), expected);
    EXPECT_EQ(cached.statistics().bytes_read, direct.statistics().bytes_read);
    EXPECT_EQ(cached.statistics().chunks_decoded, direct.statistics().chunks_decoded);
  }
}

TEST_F(Reading, ASmallCacheIsKeptToAndSharedByThreads) {
  write(kAll.hi, samples_, {}, storage_);
  const Dataset dataset(path, {.threads = 3, .cache_bytes = 300000});
  const Field field = dataset.last_step().field();
  std::vector<std::jthread> threads;
  for (const int level : {0, 1, 2, 0}) {
    threads.emplace_back([&, level] {
      EXPECT_EQ(field.read<float>(kAll, level), subsample(samples_, kAll, kAll, level));
    });
  }
  threads.clear();
  EXPECT_GT(dataset.statistics().cached_bytes, 0);
  EXPECT_LE(dataset.statistics().cached_bytes, 300000);
}

TEST_F(Reading, ABoxInsideOnePatchOpensOneFile) {
  write(kAll.hi, samples_, {}, storage_);
  for (std::int64_t patch = 0; patch < open().patch_count(); ++patch) {
    const Dataset dataset(path);
    const Field field = dataset.last_step().field();
    EXPECT_FALSE(field.read<float>(field.patch_box(patch)).empty());
    EXPECT_EQ(dataset.statistics().files_opened, 1);
  }
}

TEST_F(Reading, TheLayoutDecidesWhatIsOneRead) {
  const auto reads_for = [&](Layout layout, const Box& box, int level) {
    write(kAll.hi, samples_, {}, {.patch = {32, 32, 32}, .files = 1, .layout = layout});
    const Dataset dataset(path);
    const Field field = dataset.last_step().field();
    const std::uint64_t before = dataset.statistics().reads;
    EXPECT_EQ(field.read<float>(box, level), subsample(samples_, kAll, box, level));
    return dataset.statistics().reads - before;
  };
  // The directory, the index and the chunks.
  EXPECT_EQ(reads_for(Layout::level, kAll, 1), 3);
  EXPECT_GT(reads_for(Layout::patch, kAll, 1), 20);
  EXPECT_EQ(reads_for(Layout::patch, {{}, {32, 32, 32}}, 0), 3);
  EXPECT_EQ(reads_for(Layout::level, {{}, {32, 32, 32}}, 0), 5);
}

TEST_F(Reading, WithManyFilesAFirstPictureOpensOnlyTheOverview) {
  samples_[0] = NAN;
  for (const Codec codec : {Codec::interp, Codec::zfp}) {
    write(kAll.hi, samples_, {.tolerance = 1e-2, .codec = codec}, storage_);
    const std::array expected{read_all<float>(3), read_all<float>(4), read_all<float>(5)};
    storage_.files = 30;
    write(kAll.hi, samples_, {.tolerance = 1e-2, .codec = codec}, storage_);
    storage_.files = 5;
    const Dataset dataset(path);
    const Field field = dataset.last_step().field();
    for (int level = 3; level <= 5; ++level)
      EXPECT_TRUE(within(field.read<float>(kAll, level), expected[level - 3], 0));
    EXPECT_EQ(dataset.statistics().files_opened, 1);
  }
}

TEST_F(Reading, AValueQueryFindsBothSidesOfAJumpBetweenPatches) {
  const Index3 size{96, 16, 16};
  write(size, sample<float>({{}, size}, [](const Index3& at) { return at[0] < 48 ? 0 : 10; }),
        {.tolerance = 0.5}, {.patch = {16, 16, 16}});
  const Field field = open();
  using Patches = std::vector<std::int64_t>;
  EXPECT_EQ(field.patches_meeting({5, 5}), (Patches{2, 3}));
  EXPECT_EQ(field.patches_meeting({10.4, 20}), (Patches{2, 3, 4, 5}));
  EXPECT_EQ(field.patches_meeting({10.6, 20}), Patches{});
}

TEST_F(Reading, RangesPerComponentAndMagnitude) {
  const std::vector<double> vectors{3, -4, 6, 8, NAN, 100, -9, 0};
  write({4, 1, 1}, vectors, {.components = 2, .fill = -9.0}, {.patch = {2, 2, 2}});
  const Field field = open();
  EXPECT_EQ(field.patch_ranges(0), (std::vector<Interval>{{3, 6}, {}}));
  EXPECT_EQ(field.patch_ranges(1), (std::vector<Interval>{{-4, 8}, {0, 100}}));
  EXPECT_EQ(field.patch_ranges(kMagnitude), (std::vector<Interval>{{5, 10}, {}}));
  EXPECT_EQ(field.info().magnitude_range, (Interval{5, 10}));
}

TEST_F(Reading, InformationOutlivesATemporary) {
  write(kAll.hi, samples_);
  static_assert(!std::is_reference_v<decltype(open().info())>);
  std::string names;
  for (const GridInfo& grid : Dataset(path).last_step().info().grids) names += grid.fields[0].name;
  EXPECT_EQ(names, "f");
}

TEST_F(Reading, BadRequestsNameTheCause) {
  write(kAll.hi, samples_);
  const Dataset dataset(path);
  const Field field = open();
  using enum ErrorKind;
  EXPECT_TRUE(fails_with(invalid_argument, "0:100,0:70,0:66", [&] {
    std::ignore = field.read<float>({{}, {101, 1, 1}});
  }));
  EXPECT_TRUE(fails_with(invalid_argument, "ends before", [&] {
    std::ignore = field.read<float>({{5, 0, 0}, {4, 1, 1}});
  }));
  EXPECT_TRUE(fails_with(invalid_argument, "no level 7",
                         [&] { std::ignore = field.read<float>(kAll, 7); }));
  EXPECT_TRUE(fails_with(invalid_argument, "float32, not float64",
                         [&] { std::ignore = field.read<double>(kAll); }));
  EXPECT_TRUE(fails_with(not_found, "no field 'g'; its fields: 'f'",
                         [&] { std::ignore = dataset.last_step().field("g"); }));
  EXPECT_TRUE(fails_with(not_found, "no grid 'g'",
                         [&] { std::ignore = dataset.last_step().field("f", "g"); }));
  EXPECT_TRUE(fails_with(not_found, "no step 3", [&] { std::ignore = dataset.step(3); }));
  EXPECT_TRUE(fails_with(not_found, "not a wavepatch dataset",
                         [&] { const Dataset other(scratch_.string()); }));
}

}  // namespace
}  // namespace wavepatch::testing
