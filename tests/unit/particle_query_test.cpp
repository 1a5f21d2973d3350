#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include <cfenv>

#include "tests/support/clouds.hpp"

namespace wavepatch::testing {
namespace {

class ParticleQueries : public InScratch {
 protected:
  ParticleSet store(const std::vector<Particle>& particles, int files,
                    const FieldOptions& floats = {}) {
    Writer(path, {.mode = Mode::overwrite, .files = files, .sync = false})
        .write(step_of(particles, floats));
    return Dataset(path).last_step().particles();
  }

  /// Of the set's stored bytes, for a reader that has read nothing yet.
  [[nodiscard]] double share_read(const ParticleQuery& query) const {
    const Dataset dataset(path);
    const Step step = dataset.last_step();
    EXPECT_GT(step.particles().read(query).count, 0);
    return static_cast<double>(dataset.statistics().bytes_read) /
           static_cast<double>(step.info().stored_bytes);
  }

  static std::vector<Particle> those(std::vector<Particle> particles,
                                     const std::function<bool(const Particle&)>& keep) {
    std::erase_if(particles, std::not_fn(keep));
    return particles;
  }
};

TEST_F(ParticleQueries, RandomQueriesEqualABruteForceFilter) {
  std::vector<Particle> written = cloud(0, 40'000);
  for (std::size_t i = 0; i < 30; ++i) {
    written[1000 * i].mass = std::array{NAN, INFINITY, -INFINITY}[i % 3];
  }
  std::mt19937_64 random(3);
  for (const double tolerance : {0.0, 0.01}) {
    const ParticleSet set = store(written, 3, {.tolerance = tolerance});
    const std::vector<Particle> all = sorted(set.read());
    for (std::size_t i = 0; i < all.size(); ++i) {
      ASSERT_LE(std::abs(all[i].position[i % 3] - written[i].position[i % 3]), tolerance);
      ASSERT_TRUE(within<float>({all[i].mass}, {written[i].mass}, tolerance));
    }
    for (int trial = 0; trial < 24; ++trial) {
      // Ends that particles lie on exactly.
      const Particle& a = all[random() % 999 + 1];
      const Particle& b = all[random() % 999 + 1001];
      ParticleQuery query{.range = set.fraction(trial % 4 == 0 ? 0.3 : 1), .parts = 1 + trial % 5};
      const std::vector<Particle> sample = sorted(set.read({.range = query.range}));
      for (int axis = 0; axis < trial % 4; ++axis) {
        std::tie(query.bounds.lo[axis], query.bounds.hi[axis]) =
            std::minmax(a.position[axis], b.position[axis]);
      }
      if (trial % 2 == 0) query.filters.push_back({"mass", double{a.mass}});
      if (trial % 3 == 0) query.filters.push_back({"id", a.id, b.id});
      if (trial % 5 == 0) query.filters.push_back({"velocity", 0.2, 0.5, kMagnitude});
      Particles found;
      for (; query.part < query.parts; ++query.part) set.read(query, found);
      EXPECT_TRUE(same(sorted(found),
                       those(sample,
                             [&](const Particle& p) {
                               double squares = 0;
                               for (int axis = 0; axis < 3; ++axis) {
                                 if (p.position[axis] < query.bounds.lo[axis] ||
                                     p.position[axis] >= query.bounds.hi[axis])
                                   return false;
                                 squares += double{p.velocity[axis]} * p.velocity[axis];
                               }
                               return (trial % 2 != 0 || p.mass >= a.mass) &&
                                      (trial % 3 != 0 || (p.id >= a.id && p.id <= b.id)) &&
                                      (trial % 5 != 0 ||
                                       (std::sqrt(squares) >= 0.2 && std::sqrt(squares) <= 0.5));
                             })))
          << trial;
    }
    EXPECT_EQ(set.read({.filters = {{"mass", 5.0}}}).count, 10);
    EXPECT_EQ(set.read({.filters = {{"id", -1e30, 1e30}}}).count, 40'000);
    EXPECT_EQ(set.read({.filters = {{"id", std::int64_t{-9}, -0.5}}}).count, 0);
  }
}

TEST_F(ParticleQueries, APrefixIsAFairSampleAndPartOfEveryLongerOne) {
  // Sorted by cell, with 90% in one corner.
  const auto place = [](std::int64_t i) {
    const double size = i < 90'000 ? 0.1 : 0.9;
    const double start = i < 90'000 ? 0 : 0.1;
    return std::array{start + size * std::floor(std::fmod(i / 900.0, 100)) / 100,
                      size * anywhere(i)[1], size * anywhere(i)[2]};
  };
  const std::vector<Particle> all = cloud(0, 100'000, place);
  const ParticleSet set = store(all, 5);
  Particles read = set.read({.range = set.fraction(0.01)});
  const std::vector<Particle> few = sorted(read);
  ASSERT_EQ(few.size(), 1000);
  for (std::uint64_t tenths = 1; tenths < 10; ++tenths) {
    const auto early = those(few, [&](auto& p) { return p.id < kFirstId + 10'000 * tenths; });
    EXPECT_NEAR(early.size(), 100 * tenths, 25);
  }
  for (const Particle& particle : few) ASSERT_TRUE(same({particle}, {all[particle.id - kFirstId]}));
  set.read({.range = {1000, 10'000}}, read);
  EXPECT_TRUE(same(sorted(read), sorted(set.read({.range = set.fraction(0.1)}))));
  set.read({.range = {.first = 10'000}}, read);
  EXPECT_TRUE(same(sorted(read), all));
  const ParticleSet again = store(all, 5);
  EXPECT_TRUE(same(sorted(again.read({.range = {0, 1000}})), few));
}

TEST_F(ParticleQueries, LevelsAreThoseOfThePaper) {
  const ParticleSet set = store(cloud(0, 100), 2);
  Particles read;
  for (const auto& [level, total] : std::map<int, int>{{0, 32}, {1, 96}, {2, 100}, {2000, 100}}) {
    set.read({.range = set.level(level, 1, 32)}, read);
    EXPECT_EQ(read.count, total);
  }
  EXPECT_TRUE(same(sorted(read), cloud(0, 100)));
  EXPECT_EQ(set.level(1, 2, 5, 3).end, 10 + 30);
}

TEST_F(ParticleQueries, OnlyWhatIsNeededIsRead) {
  const ParticleSet set = store(cloud(0, 1'000'000), 4);
  EXPECT_LT(share_read({.range = set.fraction(0.01)}), 0.02);
  EXPECT_LT(share_read({.bounds = {{0.1, 0.1, 0.1}, {0.2, 0.2, 0.2}}}), 0.04);
  EXPECT_LT(share_read({.filters = {{"mass", 0.995}}}), 0.3);
  EXPECT_LT(share_read({.fields = {"mass"}}), 0.1);
  for (int part = 0; part < 7; ++part) {
    EXPECT_NEAR(share_read({.part = part, .parts = 7}), 1.0 / 7, 0.02);
  }
}

#if defined(__SSE__) && defined(__GLIBC__)
TEST_F(ParticleQueries, TrapsAndFlushToZeroChangeNoByteOfAnAsynchronousStep) {
  std::vector<Particle> particles = cloud(0, 20'000, [](std::int64_t i) {
    return std::array{anywhere(i)[0] * 1e-310, anywhere(i)[1], anywhere(i)[2] * 1e300};
  });
  particles[7].mass = NAN;
  const auto write_and_read = [&] {
    Writer writer(path, {.mode = Mode::overwrite, .files = 2, .threads = 2, .sync = false});
    writer.write_async(step_of(particles, {.relative_tolerance = 1e-3}));
    writer.wait();
    EXPECT_EQ(Dataset(path).last_step().particles().read({.filters = {{"mass"}}}).count, 19'999);
    return read_file(fs::directory_iterator(path + "/steps")->path() / "step.json", 1 << 20);
  };
  // The metadata has the checksums of all else.
  const Bytes expected = write_and_read();
  constexpr unsigned kFlushToZero = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushToZero);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const Bytes found = write_and_read();
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(text_of(found), text_of(expected));
}
#endif

TEST_F(ParticleQueries, BadQueriesSayWhy) {
  const ParticleSet set = store(cloud(0, 10), 1);
  const auto refused = [&](const ParticleQuery& query, const char* text,
                           ErrorKind kind = ErrorKind::invalid_argument) {
    EXPECT_TRUE(fails_with(kind, text, [&] { std::ignore = set.read(query); })) << text;
  };
  refused({.fields = {"mas"}}, "its fields: 'position', 'id', 'mass'", ErrorKind::not_found);
  refused({.range = {5, 2}}, "no range");
  refused({.bounds = {{0, 2, 0}, {1, 1, 1}}}, "along y go from 2 to 1");
  refused({.filters = {{"mass", std::nan("")}}}, "no interval");
  refused({.filters = {{"velocity", 0.0, 1.0, 3}}}, "none numbered 3");
  refused({.part = 2, .parts = 2}, "no part 2 of 2");
  Particles masses = set.read({.fields = {"mass"}});
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "cannot be appended", [&] { set.read({}, masses); }));
  EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "is float32, not float64",
                         [&] { std::ignore = masses.values<double>("mass"); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::invalid_argument, "0 to 1", [&] { std::ignore = set.fraction(10); }));
}

TEST_F(ParticleQueries, EveryFlippedByteAndEveryCutIsReported) {
  const std::vector<Particle> written = cloud(0, 12);
  std::ignore = store(written, 1);
  const fs::path file = fs::directory_iterator(path + "/steps")->path() / "table-0-0.bin";
  const Bytes whole = read_file(file, 1 << 20);
  for (std::size_t i = 0; i < 2 * whole.size(); ++i) {
    Bytes damaged = whole;
    damaged[i / 2] ^= std::byte{0x10};
    if (i % 2 == 1) damaged.resize(i / 2);
    remove_file(file);
    write_new_file(file, damaged, false);
    const Step step = Dataset(path, {.threads = 1}).last_step();
    ASSERT_FALSE(step.verify().empty()) << i;
    Particles read;
    const auto refused =
        fails_with(ErrorKind::damaged, "table-0-0.bin", [&] { step.particles().read({}, read); });
    ASSERT_TRUE(refused ? read.count == 0 : same(sorted(read), written)) << i;
  }
}

}  // namespace
}  // namespace wavepatch::testing
