// Writing particles from several ranks.
#include "tests/mpi/on_ranks.hpp"
#include "tests/support/clouds.hpp"

namespace wavepatch::testing {
namespace {

class WritingParticles : public OnRanks {
 protected:
  /// Uneven shares, and none on ranks 0 and 2 where there are others.
  [[nodiscard]] std::vector<Particle> share(std::int64_t count,
                                            const Place& place = anywhere) const {
    std::vector<std::int64_t> sums{0};
    for (int r = 0; r < ranks; ++r) {
      sums.push_back(sums.back() + (ranks > 1 && (r == 0 || r == 2) ? 0 : r + 1));
    }
    return cloud(count * sums[rank] / sums.back(), count * sums[rank + 1] / sums.back(), place);
  }

  [[nodiscard]] ParticleSet set() const { return Dataset(path).last_step().particles(); }

  /// Returns the fullest file's count over the mean of 8.
  double write_and_check(std::int64_t count, const Place& place, const WriteOptions& options) {
    const std::vector<Particle> mine = share(count, place);
    const ParticleSetInfo info = writer(options).write(step_of(mine)).info.particles[0];
    std::int64_t fullest = 0;
    for (const ParticleFileInfo& file : info.files) {
      fullest = std::max(fullest, file.count);
      const auto meets = [&](const ParticleFileInfo& other) {
        return std::ranges::equal(file.box, other.box, &Interval::meets);
      };
      EXPECT_EQ(std::ranges::count_if(info.files, meets), 1);
    }
    if (rank == ranks - 1) {
      EXPECT_TRUE(same(sorted(set().read()), cloud(0, count, place)));
    }
    return 8 * static_cast<double>(fullest) / static_cast<double>(count);
  }

  void expect_refused(std::string_view text, const std::function<void(OutputParticles&)>& spoil) {
    const std::vector<Particle> mine = cloud(100 * rank, 100 * rank + 100);
    OutputStep step = step_of(mine);
    if (rank == ranks - 1) spoil(step.particles[0]);
    Writer output = writer({.files = 3});
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, text, [&] { output.write(step); })) << text;
    output.write(step_of(mine));
    EXPECT_EQ(set().info().count, 100 * ranks);
    EXPECT_EQ(std::distance(fs::directory_iterator(path + "/steps"), {}), 1);
  }
};

TEST_F(WritingParticles, FilesAreEvenAndApartHoweverTheParticlesCluster) {
  const auto in_slab = [](double width) {
    return [=](std::int64_t i) {
      return std::array{anywhere(i)[0] * width, anywhere(i)[1], anywhere(i)[2]};
    };
  };
  const auto over_many_scales = [](std::int64_t i) {
    const double scale = std::pow(1e-150, 2 * noise({i, 9, 0}) - 1);
    return std::array{scale * (anywhere(i)[0] - 0.5), scale * anywhere(i)[1],
                      -scale * anywhere(i)[2]};
  };
  const auto mostly_on_a_wall = [](std::int64_t i) {
    return std::array{i % 10 == 0 ? 100 * anywhere(i)[0] : -0.0, anywhere(i)[1], anywhere(i)[2]};
  };
  const auto on_a_lattice = [](std::int64_t i) {
    return std::array<double, 3>{std::fmod(i, 47), std::fmod(i / 47, 47), std::floor(i / 2209.0)};
  };
  for (const Place& place :
       std::vector<Place>{in_slab(1), in_slab(0.5), in_slab(0.25), in_slab(0.125), over_many_scales,
                          mostly_on_a_wall, on_a_lattice}) {
    EXPECT_LT(write_and_check(140'000, place, {.files = 8}), 1.1);
  }
}

TEST_F(WritingParticles, AnyNumberOfFilesAndAnyBufferWillDo) {
  write_and_check(30'000, anywhere, {.files = 29, .buffer_bytes = 4096});
  EXPECT_EQ(set().info().files.size(), 29);
  write_and_check(30'000, anywhere, {.files = 1, .threads = 3});
  write_and_check(3, anywhere, {.files = 50});
  write_and_check(70'000, [](std::int64_t) { return std::array{1.0, 2.0, 3.0}; }, {.files = 4});
  EXPECT_EQ(set().info().files.size(), 1);
}

TEST_F(WritingParticles, TheAggregationGridCoversOnlyWhatIsOccupied) {
  const auto in_a_corner = [](std::int64_t i) {
    return std::array{7 + anywhere(i)[0] / 8, anywhere(i)[1], anywhere(i)[2]};
  };
  EXPECT_LT(write_and_check(40'000, in_a_corner,
                            {.partition_factor = {{2, 2, 1}}, .rank_grid = {{8, 4, 1}}}),
            1.1);
  const ParticleSetInfo info = set().info();
  EXPECT_EQ(info.files.size(), 8);
  EXPECT_NEAR(info.files[0].box[0].max, 7 + 1.0 / 32, 1e-3);
  EXPECT_NEAR(info.files[0].box[2].max, 1, 1e-2);
  write_and_check(40'000, anywhere, {.partition_factor = {{1, 1, 1}}});
  EXPECT_EQ(std::ssize(set().info().files), ranks);
}

TEST_F(WritingParticles, LossyValuesDoNotDependOnTheRanks) {
  const FieldOptions lossy{.relative_tolerance = 1e-2};
  const std::vector<Particle> mine = share(20'000);
  writer({.files = 5}).write(step_of(mine, lossy));
  const std::vector<Particle> all = cloud(0, 20'000);
  const fs::path alone = scratch_ / "alone.wvp";
  Writer(alone, {.sync = false}).write(step_of(all, lossy));
  EXPECT_TRUE(same(sorted(set().read()), sorted(Dataset(alone).last_step().particles().read())));
  EXPECT_NEAR(set().info().fields[0].tolerance[1], 1e-2, 1e-5);
}

TEST_F(WritingParticles, AsyncSetsOfSeveralArraysLieBesideAGridAndAnEmptySet) {
  std::vector<float> x{0, 1, 2, 3, 4};
  std::vector<float> y(5, static_cast<float>(rank));
  std::vector<std::int8_t> backwards{4, 3, 2, 1, 0};
  const std::int16_t everywhere = -7;
  const Box all{{}, {9, 9, 9}};
  const std::vector<float> samples = sample<float>(brick(all), smooth);
  OutputStep step;
  step.add_grid({.points = all.hi}).add_field<float>("f").add_box(brick(all), samples.data());
  step.add_particles("none").attributes["why"] = "all have left";
  OutputParticles& flat = step.add_particles("électrons/2D");
  flat.add_field<float>(kPosition, {.components = 2})
      .add_array(2, {x.data(), y.data()})
      .add_array<float>(0, nullptr)
      .add_array(3, {&x[2], &y[2]});
  flat.add_field<std::int8_t>("x").add_array(1, &backwards[4]).add_array(4, &backwards[3], -1);
  flat.add_field<std::int16_t>("charge").add_array(5, &everywhere, 0);
  Writer output = writer({.files = 2});
  output.write_async(step);
  std::ranges::fill(x, NAN);
  EXPECT_EQ(output.wait().value_or(StepStatistics()).raw_bytes, 729 * 4 + 5 * 11 * ranks);

  const Step read = Dataset(path).last_step();
  EXPECT_EQ(read.verify(), std::vector<std::string>());
  EXPECT_EQ(read_all<float>(), sample<float>(all, smooth));
  EXPECT_EQ(read.particles("none").read().count, 0);
  EXPECT_EQ(read.particles("none").info().attributes.size(), 1);
  const Particles found = read.particles(flat.name).read({.bounds = {{1, -1, 5}, {4, 1, 6}}});
  EXPECT_EQ(found.count, 3);
  for (std::int64_t i = 0; i < found.count; ++i) {
    EXPECT_EQ(found.values<float>(kPosition)[2 * i], found.values<std::int8_t>("x")[i]);
    EXPECT_EQ(found.values<std::int16_t>("charge")[i], -7);
  }
}

// Slow, so a test of its own enables it.
TEST_F(WritingParticles, DISABLED_BillionsOnOneRank) {
  constexpr std::int64_t kSide = 2048;
  constexpr std::int64_t kCopies = 513;
  const std::vector<float> positions =
      sample<float>({{}, {2, kSide, kSide}}, [](const Index3& at) { return at[1 + at[0]]; });
  std::vector<std::int16_t> copies(kCopies);
  std::iota(copies.begin(), copies.end(), 0);
  OutputStep step;
  OutputParticles& many = step.add_particles("many");
  many.add_field<float>(kPosition, {.components = 2});
  many.add_field<std::int16_t>("copy");
  for (std::int64_t copy = 0; rank == ranks - 1 && copy < kCopies; ++copy) {
    many.fields[0].add_array(kSide * kSide, positions.data());
    many.fields[1].add_array(kSide * kSide, &copies[copy], 0);
  }
  writer().write(step);
  EXPECT_EQ(set().info().count, kSide * kSide * kCopies);
  EXPECT_GT(set().info().count, INT32_MAX);
  EXPECT_EQ(set().read({.range = {.first = std::int64_t{1} << 31}}).count, kSide * kSide);
  const Particles corner =
      set().read({.bounds = {{2000, 2000, 0}}, .filters = {{"copy", kCopies - 1}}});
  EXPECT_EQ(corner.count, 48 * 48);
}

TEST_F(WritingParticles, BadInputOnOneRankIsTheSameErrorOnAll) {
  for (const double bad : {std::nan(""), -HUGE_VAL}) {
    std::vector<double> positions(300, 0.5);
    positions[3 * 42 + 1] = bad;
    expect_refused(
        concat("on rank ", ranks - 1, ": particle 42 (counting from 0) is at 0.5, ", bad),
        [&](auto& set) {
          set.fields[2].arrays = {{100, Type::float64, {positions.data()}}};
        });
  }
  expect_refused("100 positions, but field 'mass' has values for 99",
                 [](auto& set) { --set.fields[1].arrays[0].count; });
  expect_refused("not -5", [](auto& set) { set.fields[1].arrays[0].count = -5; });
  expect_refused("strides count bytes", [](auto& set) { set.fields[0].arrays[0].stride = 5; });
  expect_refused("is null", [](auto& set) { set.fields[0].arrays[0].pointers = {nullptr}; });
  expect_refused("added twice", [](auto& set) { set.fields[0].name = "mass"; });
  expect_refused("needs a name", [](auto& set) { set.name = ""; });
  expect_refused("has no field 'position'", [](auto& set) {
    set.name = "other";
    set.fields[2].name = "x";
  });
  expect_refused("2 or 3 components", [](auto& set) {
    set.name = "other";
    set.fields[2].options.components = 1;
  });
  if (ranks == 1) return;
  expect_refused("'tolerance' of field 'mass'",
                 [](auto& set) { set.fields[1].options.tolerance = 1; });
  expect_refused("has values for 0", [](auto& set) { set.fields.pop_back(); });
}

}  // namespace
}  // namespace wavepatch::testing
