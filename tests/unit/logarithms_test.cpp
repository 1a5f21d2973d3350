// The pointwise bound, in each of the three forms of storage.
#include <hwy/targets.h>

#include "core/codec/logarithms/rounding.hpp"
#include "core/codec/patch_codec.hpp"
#include "core/codec/scan.hpp"
#include "core/tables/column_codec.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

template <class T>
struct Case {
  PatchShape shape;
  std::vector<T> samples;
  double pointwise;

  [[nodiscard]] Interval range() const {
    return scan_range(shape.type, std::as_bytes(std::span(samples)).data(), std::ssize(samples),
                      shape.fill);
  }

  [[nodiscard]] ::testing::AssertionResult holds_for(const std::vector<T>& decoded) const {
    const Interval ends = range();
    const T fill = from_bits<T>(gap_value(shape.type, shape.fill));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const T value = samples[i];
      if (bits_of(decoded[i]) == bits_of(value)) continue;
      const bool is_inside = value > ends.min && value < ends.max && decoded[i] >= ends.min &&
                             decoded[i] <= ends.max && value != fill && decoded[i] != fill;
      // Exactly, and as a user would compute it.
      const long double error = std::abs(static_cast<long double>(decoded[i]) - value);
      if (is_inside && value != 0 &&
          error <= pointwise * std::abs(static_cast<long double>(value)) &&
          std::abs(decoded[i] - value) <= static_cast<T>(pointwise) * std::abs(value))
        continue;
      return ::testing::AssertionFailure()
             << concat("sample ", i, " is ", decoded[i], " for ", value, " within ", pointwise);
    }
    return ::testing::AssertionSuccess();
  }
};

class Logarithms : public ::testing::Test {
 protected:
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  /// Smooth over many decades. They may run into subnormals and zeros, or into infinities.
  template <class T>
  Case<T> random_case() {
    using Limits = std::numeric_limits<T>;
    Case<T> made{
        {type_of<T>(), {1 + below(50), 1 + below(30), 1 + below(9)}, static_cast<int>(below(3))},
        {},
        std::exp2(between(below(4) == 0 ? -Limits::digits - 2 : -14, -0.01))};
    const std::array centres{0.0, 1.0 * Limits::min_exponent - Limits::digits / 2.0,
                             Limits::max_exponent - 4.0, between(-100, 100)};
    const double centre = centres[below(4)];
    const double spread = std::exp2(between(-3, 5));
    const double positive = std::array{2.0, -2.0, 0.0}[below(3)];
    made.samples = sample<T>({{}, made.shape.size}, [&](const Index3& at) {
      const T magnitude = std::exp2(static_cast<T>(centre + spread * (smooth(at) / 50 - 1)));
      return std::sin(0.2 * at[0] + 0.3 * at[1]) + positive > 0 ? magnitude : -magnitude;
    });
    const T fill = made.samples[below(std::ssize(made.samples))];
    if (below(2) == 0 && fill != 0 && std::isfinite(fill))
      made.shape.fill = to_sample(double{fill}, made.shape.type);
    for (const T odd : {T{0}, -T{0}, Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(),
                        Limits::denorm_min(), Limits::lowest()}) {
      if (below(3) == 0) made.samples[below(std::ssize(made.samples))] = odd;
    }
    return made;
  }

  template <class T>
  EncodedPatch encode(const Case<T>& given) {
    std::ranges::copy(std::as_bytes(std::span(given.samples)),
                      component_buffer(given.shape, 0, scratch_));
    return encode_patch(given.shape, Codec::interp, std::array{0.0}, scratch_, {}, given.pointwise);
  }

  /// Also expects each level to be a subsample of the result.
  template <class T>
  std::vector<T> decode(const PatchShape& shape, const EncodedPatch& patch) {
    std::vector<DecodedLevel> levels(shape.base_level + 1);
    std::vector<std::vector<T>> samples(levels.size());
    for (int k = shape.base_level; k >= 0; --k) {
      levels[k].components.resize(1);
      decode_level(shape, patch.chunks[k], k < shape.base_level ? &levels[k + 1] : nullptr,
                   levels[k], scratch_);
      const auto* first = reinterpret_cast<const T*>(levels[k].components[0].samples());
      samples[k].assign(first, first + shape.samples(k));
    }
    const Box all{{}, shape.size};
    for (int k = 1; k <= shape.base_level; ++k)
      EXPECT_TRUE(within(samples[k], subsample(samples[0], all, all, k), 0)) << k;
    return samples[0];
  }

  template <class T>
  bool try_patch() {
    const Case<T> given = random_case<T>();
    const EncodedPatch patch = encode(given);
    EXPECT_TRUE(given.holds_for(decode<T>(given.shape, patch)));
    return static_cast<Method>(patch.chunks.back()[0]) == Method::logarithms;
  }

  template <class T>
  bool try_column() {
    const Case<T> given = random_case<T>();
    const ColumnCoding coding{.type = given.shape.type,
                              .tolerance = 1,
                              .fill = given.shape.fill,
                              .range = given.range(),
                              .pointwise = given.pointwise};
    std::vector<T> moved = given.samples;
    Bytes stored(largest_column(coding.type, moved.size()) + 8);
    Buffer buffer;
    const std::byte* end = encode_column(coding, reinterpret_cast<std::byte*>(moved.data()),
                                         moved.size(), stored.data(), buffer);
    ByteReader in(ByteSpan(stored.data(), end));
    const std::byte* decoded = decode_column(in, coding.type, moved.size(), buffer);
    EXPECT_TRUE(in.done());
    EXPECT_EQ(std::memcmp(decoded, moved.data(), moved.size() * sizeof(T)), 0);
    EXPECT_TRUE(given.holds_for(moved));
    return stored[0] == std::byte{4};
  }

  Scratch scratch_;
  std::mt19937_64 random_{20};
};

TEST_F(Logarithms, TheBoundHoldsInPatchesForAllSignsAndMagnitudes) {
  int used = 0;
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    used += static_cast<int>(i % 2 == 0 ? try_patch<float>() : try_patch<double>());
  }
  EXPECT_GT(used, 900);
}

TEST_F(Logarithms, TheBoundHoldsInColumnsForAllSignsAndMagnitudes) {
  int used = 0;
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    used += static_cast<int>(i % 2 == 0 ? try_column<float>() : try_column<double>());
  }
  EXPECT_GT(used, 900);
}

TEST_F(Logarithms, EveryInstructionSetGivesTheSameBits) {
  const auto compare = [&]<class T>(const Case<T>& given) {
    const EncodedPatch patch = encode(given);
    const std::vector<T> decoded = decode<T>(given.shape, patch);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(encode(given).chunks == patch.chunks) << target;
      EXPECT_TRUE(within(decode<T>(given.shape, patch), decoded, 0)) << target;
      hwy::SetSupportedTargetsForTest(0);
    }
  };
  for (int i = 0; i < 60; ++i) {
    compare(random_case<float>());
    compare(random_case<double>());
  }
}

TEST_F(Logarithms, OrdinaryValuesNeedNoExceptions) {
  const auto exceptions = [&]<class T>(T /*zero*/, double pointwise) {
    std::vector<T> values(20000);
    for (T& value : values) value = static_cast<T>(std::exp2(between(-120, 120)) * (below(3) - 1));
    auto* bytes = reinterpret_cast<std::byte*>(values.data());
    const LogTransform transform{type_of<T>(), scan_range(type_of<T>(), bytes, 20000, {})};
    return RoundedLogarithms::of(transform, pointwise, bytes, values.size()).value().exceptions;
  };
  for (const double pointwise : {0.5, 1e-2, 1e-5}) {
    EXPECT_TRUE(exceptions(float{}, pointwise).empty()) << pointwise;
    EXPECT_TRUE(exceptions(double{}, pointwise * pointwise).empty()) << pointwise;
  }
}

}  // namespace
}  // namespace wavepatch::testing
