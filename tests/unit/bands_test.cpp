// The usual lossy method keeps its bound by counting roundings, and checks no sample. These do.
#include <hwy/targets.h>

#include "core/codec/bound.hpp"
#include "core/codec/excerpt.hpp"
#include "core/codec/interp.hpp"
#include "core/codec/patch_codec.hpp"
#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

class Bands : public ::testing::Test {
 protected:
  template <class T>
  EncodedPatch encode(const PatchShape& shape, const std::vector<T>& samples, double tolerance) {
    std::memcpy(component_buffer(shape, 0, scratch_), samples.data(), samples.size() * sizeof(T));
    return encode_patch(shape, Codec::interp, {&tolerance, 1}, scratch_);
  }

  template <class T>
  std::vector<T> decode(const PatchShape& shape, const EncodedPatch& patch) {
    std::vector<DecodedLevel> levels(shape.base_level + 1);
    for (int k = shape.base_level; k >= 0; --k) {
      levels[k].components.resize(1);
      decode_level(shape, patch.chunks[k], k < shape.base_level ? &levels[k + 1] : nullptr,
                   levels[k], scratch_);
    }
    const auto* first = reinterpret_cast<const T*>(levels[0].components[0].samples());
    return {first, first + shape.samples(0)};
  }

  static Method method_of(const EncodedPatch& patch) {
    return static_cast<Method>(patch.chunks.back()[0]);
  }

  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  PatchShape random_shape(Type type) {
    return {type, {8 + below(63), 1 + below(40), 1 + below(12)}, static_cast<int>(below(4))};
  }

  /// From -1 to 1: waves of another length along each axis, noise, and flat areas at both ends.
  std::vector<double> random_field(const Index3& size) {
    std::array<double, 3> rates{};
    for (double& rate : rates) rate = std::exp2(between(-6, 1));
    const double rough = std::exp2(between(-20, 0));
    const double height = between(0.7, 1.3);
    return sample<double>({{}, size}, [&](const Index3& at) {
      double value = height;
      for (int a = 0; a < 3; ++a)
        value *= std::cos(rates[a] * static_cast<double>(at[a]) + a / 2.0);
      return std::clamp(value + between(-rough, rough), -1.0, 1.0);
    });
  }

  /// Returns whether the method was used.
  template <class T>
  bool try_random_patch() {
    PatchShape shape = random_shape(type_of<T>());
    const double scale = std::exp2(between(-0.9, 0.9) * std::numeric_limits<T>::max_exponent);
    const double offset = below(2) == 0 ? 0 : std::exp2(between(-1, 12));
    std::vector<T> samples;
    for (const double v : random_field(shape.size)) samples.push_back((v + offset) * scale);
    const auto [lowest, highest] = std::ranges::minmax(samples);
    // Half of the tolerances are near the precision, where rounding counts most.
    const double precision = std::max(-lowest, highest) * double{Bound<T>::kEpsilon};
    const double tolerance =
        below(2) == 0 ? precision * std::exp2(between(3, 9)) : scale * std::exp2(between(-24, 1));
    const T fill = below(2) == 0 ? T{NAN} : static_cast<T>(offset * scale);
    if (!std::isnan(fill)) shape.fill = to_sample(double{fill}, shape.type);
    if (T& hole = samples[below(std::ssize(samples))]; hole > lowest && hole < highest) hole = fill;

    const EncodedPatch patch = encode(shape, samples, tolerance);
    const std::vector<T> decoded = decode<T>(shape, patch);
    EXPECT_TRUE(within(decoded, samples, tolerance, fill));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if ((samples[i] == lowest || samples[i] == highest) && decoded[i] != samples[i]) {
        ADD_FAILURE() << "an end of the range is not exact";
        break;
      }
    }
    return method_of(patch) == Method::bands;
  }

  Scratch scratch_;
  std::mt19937_64 random_{20};
};

TEST_F(Bands, TheBoundAndTheEndsHoldAtEveryMagnitudeAndTolerance) {
  int used = 0;
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    used += static_cast<int>(i % 2 == 0 ? try_random_patch<float>() : try_random_patch<double>());
  }
  EXPECT_GT(used, 500);
}

TEST_F(Bands, EveryInstructionSetAndAnyOldMemoryGiveTheSameBits) {
  for (int i = 0; i < 60; ++i) {
    const PatchShape shape = random_shape(Type::float64);
    const std::vector<double> samples = random_field(shape.size);
    const double tolerance = std::exp2(between(-24, -4));
    const EncodedPatch patch = encode(shape, samples, tolerance);
    const std::vector<double> decoded = decode<double>(shape, patch);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (Buffer& stage : scratch_.stages) {
        std::memset(stage.reserve(1 << 20), static_cast<int>(below(256)), 1 << 20);
      }
      EXPECT_TRUE(encode(shape, samples, tolerance).chunks == patch.chunks) << i << ' ' << target;
      EXPECT_TRUE(decode<double>(shape, patch) == decoded) << i << ' ' << target;
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

// A wrong sample would only become an exception of a copy, which no reader would notice.
TEST_F(Bands, AnExcerptOfAnExcerptHasAllThatItsWindowNeeds) {
  const auto inside = [&](Box box) {
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] += below(box.size()[axis]) * below(2);
      box.hi[axis] -= below(box.size()[axis]) * below(2);
    }
    return box;
  };
  for (int i = 0; i < 300; ++i) {
    const PatchShape shape = random_shape(Type::float64);
    const EncodedPatch patch = encode(shape, random_field(shape.size), std::exp2(between(-20, -4)));
    const std::vector<double> whole = decode<double>(shape, patch);
    const std::vector<ByteSpan> streams(patch.chunks.begin(), patch.chunks.end());
    std::unique_ptr<Excerpt> excerpt = Excerpt::of_patch(shape, streams, scratch_);
    ASSERT_NE(excerpt, nullptr);
    for (int turn = 0; turn < 2; ++turn) {
      const Box window = inside(excerpt->window());
      Bytes stored;
      excerpt->narrowed(window)->put(stored, scratch_);
      ByteReader in(stored);
      excerpt = Excerpt::get(in, shape.type, window.size(), scratch_);
      std::vector<double> found(window.volume());
      excerpt->decode(packed_view(reinterpret_cast<std::byte*>(found.data()), window, 8), window.lo,
                      scratch_);
      ASSERT_TRUE(found == subsample(whole, {{}, shape.size}, window, 0)) << i;
    }
  }
}

TEST_F(Bands, SmoothFieldsAreSmallerThanWithPredictionAlongOneAxisAlone) {
  const PatchShape shape{Type::float32, {64, 64, 64}, 3};
  const auto samples = sample<float>({{}, shape.size}, [](const Index3& at) {
    const auto [x, y, z] = at;
    return std::sin(0.3 * x + std::sin(0.2 * y)) * std::cos(0.35 * z + 0.004 * x * y);
  });
  const std::size_t size = total_size(encode(shape, samples, 1e-4).chunks);
  LevelStreams other(shape.base_level + 1);
  encode_interp({shape, scratch_.components[0].data(), 1e-4, {-1, 1}}, other, scratch_);
  EXPECT_LT(size * 3 / 2, total_size(other));
}

}  // namespace
}  // namespace wavepatch::testing
