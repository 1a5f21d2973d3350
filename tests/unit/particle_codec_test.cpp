#include "core/codec/scan.hpp"
#include "core/tables/quantiser.hpp"
#include "core/tables/sample_order.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

/// Returns the stored size. The decoder has to give what the encoder left in its input.
template <class T>
std::size_t round_trip(const std::vector<T>& values, double tolerance = 0, double fill = NAN) {
  ColumnCoding coding{type_of<T>(), Codec::interp, tolerance};
  if (!std::isnan(fill)) coding.fill = bits_of(static_cast<T>(fill));
  if (tolerance > 0) {
    coding.range = scan_range(coding.type, reinterpret_cast<const std::byte*>(values.data()),
                              std::ssize(values), coding.fill);
    coding.step = choose_step(coding, 0.5);
  }
  std::vector<T> snapped = values;
  Bytes stored(largest_column(coding.type, values.size()) + 8);
  Buffer scratch;
  stored.resize(encode_column(coding, reinterpret_cast<std::byte*>(snapped.data()), values.size(),
                              stored.data(), scratch) -
                stored.data());
  EXPECT_LE(stored.size(), largest_column(coding.type, values.size()));
  ByteReader in(stored);
  std::vector<T> read(values.size());
  std::memcpy(read.data(), decode_column(in, coding.type, read.size(), scratch),
              read.size() * sizeof(T));
  EXPECT_TRUE(in.done());
  EXPECT_TRUE(within(read, snapped, 0));
  EXPECT_TRUE(within(read, values, tolerance, coding.fill ? static_cast<T>(fill) : NAN));
  return stored.size();
}

TEST(ParticleColumns, EveryWidthAndShiftOfEveryTypeIsExact) {
  std::mt19937_64 random(1);
  for (std::size_t type = 0; type < 10; ++type) {
    with_type(static_cast<Type>(type), [&]<class T>(T /*zero*/) {
      for (int trial = 0; trial < 600; ++trial) {
        const std::uint64_t spread = ~std::uint64_t{0} >> trial % 64;
        const std::uint64_t shift = trial % 3 == 0 ? random() % (8 * sizeof(T)) : 0;
        const std::uint64_t base = trial % 5 == 0 ? -spread / 2 : random();
        std::vector<T> values(1 + random() % 150);
        for (T& value : values) {
          const std::uint64_t sign = trial % 2 == 0 ? random() << (8 * sizeof(T) - 1) : 0;
          value = from_bits<T>((base + ((random() & spread) << shift)) ^ sign);
        }
        round_trip(values);
      }
    });
  }
}

TEST(ParticleColumns, WhatValuesShareIsStoredOnce) {
  const Box line{{}, {1000, 1, 1}};
  EXPECT_LT(round_trip(std::vector<double>(1000, 9.1e-31)), 16);
  EXPECT_LT(round_trip(sample<std::int64_t>(line, [](auto at) { return at[0] - 500; })), 1270);
  EXPECT_LT(round_trip(sample<float>(line, [](auto at) { return at[0] % 2 * 2 - 1; })), 140);
}

TEST(ParticleColumns, TheBoundHoldsAndSpecialValuesComeBack) {
  const Box line{{}, {1000, 1, 1}};
  for (const double scale : {1e-40, 1e-3, 1.0, 116.32, 1e8, 3e38}) {
    for (const double tolerance : {1e-320, 1e-9 * scale, 1e-7 * scale, 1e-5, 1e-3 * scale, 1e300}) {
      const auto value = [&](const Index3& at) {
        const std::array special{std::nan(""), HUGE_VAL, -HUGE_VAL, 0.0, 1e-3, 9.969e36};
        return at[0] % 100 < 6 ? special[at[0] % 100] : scale * (2 * noise(at) - 1);
      };
      for (const double fill : {std::nan(""), 0.0, 9.969e36}) {
        round_trip(sample<float>(line, value), tolerance, fill);
        round_trip(sample<double>(line, value), tolerance, fill);
      }
    }
  }
  EXPECT_LT(round_trip(sample<double>(line, [](auto at) { return noise(at); }), 1e-3), 1300);
}

TEST(SampleOrder, SharesAreInProportionAndNeverFall) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::int64_t> sizes(1 + random() % 20);
    std::int64_t all = 0;
    for (std::int64_t& size : sizes) all += size = static_cast<std::int64_t>(random() % 90);
    std::vector<std::int64_t> before(sizes.size());
    for (std::int64_t wanted = 1; wanted <= all; ++wanted) {
      const std::vector<std::int64_t> shares = share_out(wanted, sizes);
      std::int64_t changes = 0;
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        changes += std::abs(shares[i] - before[i]);
        ASSERT_LE(std::abs(shares[i] * all - wanted * sizes[i]), 2 * all);
      }
      ASSERT_EQ(changes, 1);
      before = shares;
    }
    EXPECT_EQ(before, sizes);
  }
  const std::vector<std::int64_t> huge(3, std::int64_t{1} << 50);
  EXPECT_EQ(share_out(std::int64_t{3} << 40, huge), std::vector(3, std::int64_t{1} << 40));
}

}  // namespace
}  // namespace wavepatch::testing
