// Which samples make a range, and that its ends come back exactly, for grids and particles.
#include "core/codec/extremes.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

constexpr Index3 kGrid{70, 66, 35};

double temperature(const Index3& at) {
  return 260 + 0.4 * smooth(at);
}

bool is_land(const Index3& at) {
  return at[0] > 20 && at[0] < 45 && at[1] > 30;
}

template <class T>
Interval range_of(const std::vector<T>& values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return {lowest, highest};
}

template <class T>
::testing::AssertionResult keeps_both_ends(const std::vector<T>& read,
                                           const std::vector<T>& written) {
  const Interval range = range_of(written);
  if (range_of(read) != range) return ::testing::AssertionFailure() << "the range has changed";
  for (std::size_t i = 0; i < written.size(); ++i) {
    if ((written[i] == range.min || written[i] == range.max) && read[i] != written[i]) {
      return ::testing::AssertionFailure() << concat(written[i], " came back as ", read[i]);
    }
  }
  return ::testing::AssertionSuccess();
}

Interval valid_range_of(const std::vector<double>& values) {
  Extremes extremes;
  extremes.scan(Type::float64, {std::as_bytes(std::span(values)).data(), std::ssize(values)}, {});
  return extremes.valid_range();
}

TEST(ValidRange, LeavesOutEndsThatWidenItMoreThanTenfold) {
  EXPECT_EQ(valid_range_of({1, 2, 3, 1e20}), (Interval{1, 3}));
  EXPECT_EQ(valid_range_of({0, 1, 10}), (Interval{0, 10}));
  EXPECT_EQ(valid_range_of({0, 1, 10.5}), (Interval{0, 1}));
  EXPECT_EQ(valid_range_of({-1e308, 1, 2, 3, 1e308}), (Interval{1, 3}));
  EXPECT_EQ(valid_range_of({-9999, -8888, 1, 2, 3, 4, 5, 1e20, 9.97e36}), (Interval{1, 5}));
  EXPECT_EQ(valid_range_of({280, 280, 1e20}), (Interval{280, 1e20}));
  EXPECT_TRUE(valid_range_of({NAN, HUGE_VAL}).empty());
}

TEST(ValidRange, DoesNotDependOnOrderOrPortions) {
  std::mt19937_64 random(3);
  std::vector<double> values = sample<double>({{}, {9000, 1, 1}}, temperature);
  const Interval valid = range_of(values);
  values.insert(values.end(), 500, -9999);
  values.insert(values.end(), {-8888, 1e20});
  for (int trial = 0; trial < 20; ++trial) {
    std::ranges::shuffle(values, random);
    const auto cut = static_cast<std::int64_t>(random() % values.size());
    std::array<Extremes, 2> parts;
    const std::byte* bytes = std::as_bytes(std::span(values)).data();
    parts[0].scan(Type::float64, {bytes, cut}, {});
    parts[1].scan(Type::float64, {bytes + 8 * cut, std::ssize(values) - cut}, {});
    parts[0].include(parts[1]);
    ASSERT_EQ(parts[0].valid_range(), valid);
  }
}

class GridEnds : public InScratch, public ::testing::WithParamInterface<Codec> {
 protected:
  /// Checks the bound and both ends, and returns what was recorded.
  template <class T, class Value>
  FieldInfo round_trip(const Value& value, FieldOptions options) {
    options.codec = GetParam();
    const auto samples = sample<T>({{}, kGrid}, value);
    const FieldInfo info = write(kGrid, samples, options).info.grids[0].fields[0];
    EXPECT_TRUE(within(read_all<T>(), samples, info.tolerance[0]));
    EXPECT_TRUE(keeps_both_ends(read_all<T>(), samples));
    return info;
  }
};

TEST_P(GridEnds, UndeclaredMarkersWidenNoToleranceAndCostWhatDeclaredOnesDo) {
  for (const float marker : {1e20F, -9.99e33F, -9999.0F}) {
    SCOPED_TRACE(marker);
    const auto ocean = [&](const Index3& at) { return is_land(at) ? marker : temperature(at); };
    const FieldInfo declared =
        round_trip<float>(ocean, {.relative_tolerance = 1e-3, .fill = marker});
    const FieldInfo undeclared = round_trip<float>(ocean, {.relative_tolerance = 1e-3});
    EXPECT_EQ(undeclared.tolerance, declared.tolerance);
    EXPECT_LE(undeclared.tolerance[0], 0.04);
    EXPECT_LE(undeclared.stored_bytes, declared.stored_bytes * 21 / 20);
    std::vector<float> water = read_all<float>();
    std::erase(water, marker);
    EXPECT_EQ(range_of(water), declared.range[0]);
  }
}

TEST_P(GridEnds, ComeBackExactlyAtAnyTolerance) {
  const std::vector<std::function<double(const Index3&)>> fields{
      turbulent,
      [](const Index3& at) { return is_land(at) ? -9999 : temperature(at); },
      [](const Index3& at) { return std::max(temperature(at) - 290, 0.0); },
      [](const Index3& at) { return std::clamp(turbulent(at), 30.1, 60.7); },
      [](const Index3& at) { return std::floor(3 * noise(at)); },
      [](const Index3& at) { return std::exp(-0.3 * static_cast<double>(at[0] + at[1])); }};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (const double tolerance : {1e5, 1.5, 0.05, 1e-4, 1e-9}) {
      SCOPED_TRACE(concat("field ", i, " within ", tolerance));
      round_trip<float>(fields[i], {.tolerance = tolerance});
      round_trip<double>(fields[i], {.tolerance = tolerance});
    }
  }
}

TEST_P(GridEnds, MarkersHideNoEndsUnderAnAbsoluteTolerance) {
  const auto rain = [](const Index3& at) {
    if (is_land(at)) return at[2] < 9 ? -9999.0 : -8888.0;
    return std::max(temperature(at) - 290, 0.0) * (at[0] < 64 ? 1 : 0.005);
  };
  round_trip<float>(rain, {.tolerance = 0.05});
  std::vector<float> written = sample<float>({{}, kGrid}, rain);
  std::vector<float> read = read_all<float>();
  for (const float marker : {-9999.0F, -8888.0F}) {
    ASSERT_EQ(std::erase(read, marker), std::erase(written, marker));
  }
  EXPECT_TRUE(keeps_both_ends(read, written));
}

TEST_P(GridEnds, NoiseInAPatchWithoutAnEndOfTheFieldCostsNothing) {
  const auto quiet = [](const Index3& at) {
    const bool corner = at[0] > 63 && at[1] > 63;
    return corner ? 250 + smooth(at) : 300 + 3e-5 * std::floor(3 * noise(at));
  };
  EXPECT_LT(round_trip<float>(quiet, {.tolerance = 0.01}).stored_bytes, 1000);
}

TEST_P(GridEnds, EachComponentKeepsItsOwn) {
  const auto flat = sample<float>({{}, kGrid}, [](const Index3& at) { return 1e-3 * smooth(at); });
  const auto steep = sample<float>({{}, kGrid}, turbulent);
  OutputStep step;
  step.add_grid({.points = kGrid})
      .add_field<float>("f", {.components = 3, .tolerance = 0.5, .codec = GetParam()})
      .add_box({{}, kGrid}, {flat.data(), steep.data(), flat.data()});
  Writer(path, {.patch = {16, 16, 16}, .sync = false}).write(step);
  std::vector<float> read(3 * flat.size());
  open().read({{}, kGrid}, 0, read.data(), {.planar = true});
  for (std::int64_t c = 0; c < 3; ++c) {
    const auto first = read.begin() + c * std::ssize(flat);
    const std::vector<float> component(first, first + std::ssize(flat));
    EXPECT_TRUE(within(component, c == 1 ? steep : flat, 0.5));
    EXPECT_TRUE(keeps_both_ends(component, c == 1 ? steep : flat));
  }
}

TEST_P(GridEnds, AFillValueOfZeroCostsAboutWhatNaNDoes) {
  auto pulse = sample<float>({{}, kGrid}, [](const Index3& at) {
    const auto offset = [&](int axis) {
      return static_cast<double>(at[axis] - (axis < 2 ? 40 : 17));
    };
    const double radius = std::hypot(offset(0), offset(1), offset(2));
    return std::sin(0.9 * offset(0)) * std::exp(-radius * radius / 20);
  });
  const FieldOptions options{.tolerance = 1e-3, .codec = GetParam(), .fill = 0.0};
  const std::uint64_t with_zeros = write(kGrid, pulse, options).stored_bytes;
  std::ranges::replace(pulse, -0.0F, 0.0F);
  EXPECT_TRUE(within(read_all<float>(), pulse, 1e-3, 0));
  std::ranges::replace(pulse, 0.0F, NAN);
  EXPECT_LT(with_zeros,
            write(kGrid, pulse, {.tolerance = 1e-3, .codec = GetParam()}).stored_bytes * 5 / 4);
}

INSTANTIATE_TEST_SUITE_P(Codecs, GridEnds, ::testing::Values(Codec::interp, Codec::zfp),
                         [](const auto& test) { return std::string(to_string(test.param)); });

class ParticleEnds : public InScratch {
 protected:
  static constexpr std::int64_t kCount = 100'000;

  template <class Value>
  static std::vector<float> values_of(const Value& value) {
    return sample<float>({{}, {kCount, 1, 1}}, value);
  }

  /// Writes `values` as x and as the field "f", reads both back in their order, and returns the
  /// set.
  ParticleSetInfo round_trip(const std::vector<float>& x, const std::vector<float>& values,
                             const FieldOptions& options) {
    const auto ids = sample<std::int32_t>({{}, {kCount, 1, 1}}, [](auto at) { return at[0]; });
    const auto y = values_of([](const Index3& at) { return noise(at, 7); });
    OutputStep step;
    auto& set = step.add_particles("p");
    set.add_field<float>("position", {.components = 2, .tolerance = 1e-3})
        .add_array(kCount, {x.data(), y.data()});
    set.add_field<float>("f", options).add_array(kCount, values.data());
    set.add_field<std::int32_t>("id").add_array(kCount, ids.data());
    const StepInfo info = Writer(path, {.mode = Mode::overwrite, .sync = false}).write(step).info;
    const Particles found = Dataset(path).last_step().particles("p").read({});
    for (std::int64_t i = 0; i < kCount; ++i) {
      const std::int32_t id = found.values<std::int32_t>("id")[i];
      read_x[id] = found.values<float>("position")[2 * i];
      read[id] = found.values<float>("f")[i];
    }
    return info.particles[0];
  }

  double bits_each(const std::vector<float>& values, const FieldOptions& options) {
    return 8.0 * static_cast<double>(round_trip(uniform, values, options).fields[1].stored_bytes) /
           kCount;
  }

  const std::vector<float> uniform = values_of([](const Index3& at) { return noise(at); });
  std::vector<float> read_x = std::vector<float>(kCount);
  std::vector<float> read = read_x;
};

TEST_F(ParticleEnds, PositionsStayInTheWrittenRange) {
  const ParticleSetInfo set = round_trip(uniform, uniform, {});
  EXPECT_TRUE(within(read_x, uniform, 1e-3));
  EXPECT_TRUE(keeps_both_ends(read_x, uniform));
  EXPECT_LT(set.fields[0].stored_bytes, 2 * kCount * 10 / 8);
}

TEST_F(ParticleEnds, ValuesNearAnEndStayInsideAndStaySmall) {
  const auto density =
      values_of([](const Index3& at) { return std::pow(10, 9 * noise(at, 1) - 6); });
  const auto floored = values_of([](const Index3& at) { return std::max(noise(at, 1), 0.437); });
  for (const auto& values : {density, floored}) {
    EXPECT_LT(bits_each(values, {.relative_tolerance = 1e-3}), 12);
    EXPECT_TRUE(within(read, values, 1e-3 * range_of(values).max));
    EXPECT_TRUE(keeps_both_ends(read, values));
  }
  EXPECT_LT(bits_each(std::vector(kCount, 0.3F), {.tolerance = 0.25}), 0.1);
  EXPECT_EQ(read, std::vector(kCount, 0.3F));
}

TEST_F(ParticleEnds, UndeclaredMarkersWidenNoToleranceAndComeBack) {
  for (const float marker : {1e20F, -9999.0F}) {
    const auto values =
        values_of([&](const Index3& at) { return at[0] % 50 == 0 ? marker : temperature(at); });
    for (const FieldOptions& options :
         {FieldOptions{.relative_tolerance = 1e-3}, {.tolerance = 0.04}}) {
      round_trip(uniform, values, options);
      EXPECT_TRUE(within(read, values, 0.04));
      EXPECT_TRUE(keeps_both_ends(read, values));
    }
  }
}

TEST_F(ParticleEnds, SmallValuesBesideAFillValueOfZeroStaySmall) {
  const auto values = values_of(
      [](const Index3& at) { return at[0] % 100 == 0 ? 0 : std::pow(2 * noise(at, 1) - 1, 21); });
  EXPECT_LT(bits_each(values, {.tolerance = 1e-3, .fill = 0.0}), 14);
  EXPECT_TRUE(within(read, values, 1e-3, 0));
}

}  // namespace
}  // namespace wavepatch::testing
