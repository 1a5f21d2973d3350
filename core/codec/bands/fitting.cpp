#include "core/codec/bands/fitting.hpp"

#include <numeric>

#include "core/codec/bands/neighbours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/bands/fitting.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Least squares, reweighted so that they approach the least absolute error. Sums are kept in eight
// lanes on every processor, since the weights decide the values that are read back.
HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::bands::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kTerms = std::tuple_size_v<Weights>;
constexpr std::int64_t kSumLanes = 8;
constexpr std::int64_t kMostStrips = 48;
constexpr std::int64_t kLeastStrips = 8;
/// In bins. Errors well below this all cost the same.
constexpr float kFreeError = 0.4F;

using D = hn::CappedTag<float, kSumLanes>;
using V = hn::Vec<D>;
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(D()));
using Fit = std::array<float, kTerms>;

/// For each sample, the four corrections and then the error of the linear prediction, all in bins.
struct Samples {
  std::int64_t count = 0;
  alignas(64) std::array<std::array<float, kMostStrips * kStrip>, kTerms + 1> columns;
};

template <class Word>
HWY_INLINE V load(const Word* from) {
  const hn::Rebind<Word, D> d_word;
  if constexpr (sizeof(Word) == 2) {
    return hn::ConvertTo(D(), hn::PromoteTo(hn::RebindToSigned<D>(), hn::LoadU(d_word, from)));
  } else {
    return hn::ConvertTo(D(), hn::LoadU(d_word, from));
  }
}

/// `index` is in the band. Lanes that are not the part's get zeros.
template <class Word>
HWY_INLINE void add_lanes(const Level& level, const Part& part, const Neighbours<Word>& neighbours,
                          const Index3& index, std::int64_t width, Samples& samples) {
  const D d;
  const auto all = [&](auto value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  const Layout& layout = level.layout;
  const std::int64_t at = index[0] + index[1] * layout.strides[1] + index[2] * layout.strides[2];
  const V x = hn::Iota(d, 0) + all(index[0]);
  const auto place = [&](int axis) HWY_ATTR { return axis == 0 ? x : all(index[axis]); };
  const V before = place(part.axis);
  const V after = all(layout.coarse[part.axis] - 1) - before;
  const V original = load(level.points_of<Word>(part.band) + at);
  auto counts = hn::AndNot(original == all(kNoPoint<Word>), x < all(width));
  if (part.step[0] == 2) {
    const V half = (x - all(part.first[0])) * all(0.5);
    counts = hn::And(counts, half == hn::Floor(half));
  }
  const V scale =
      hn::IfThenElseZero(counts, all(1 / static_cast<float>(bin_at(level.lattice, level.number))));
  const auto put = [&](std::size_t column, V value) HWY_ATTR {
    hn::Store(value * scale, d, samples.columns[column].data() + samples.count);
  };

  const V b = load(neighbours.along + at);
  const auto tap = [&](int offset) HWY_ATTR {
    return load(neighbours.along + at + offset * layout.strides[part.axis]) - b;
  };
  // As in taps_for().
  const auto has_a = before > all(0);
  const auto has_c = after > all(0);
  const auto has_d = after > all(1);
  const V a = hn::IfThenElseZero(has_a, tap(-1));
  const V c = hn::IfThenElseZero(has_c, tap(1));
  const V far = tap(2);
  const V left = hn::IfThenElseZero(has_a, hn::Neg(a + c));
  const V right = hn::IfThenElse(has_d, c + c - far, left);
  const V cubic = (hn::IfThenElse(has_a, left, right) + right) * all(1.0 / 16);
  put(0, hn::IfThenElse(has_c, cubic, a * all(-0.375)));
  const V quintic = (c + c - (a + far) * all(3) + (tap(-2) + tap(3))) * all(3.0 / 256);
  put(1, hn::IfThenElseZero(hn::And(before > all(1), after > all(2)), quintic));
  for (int i = 0; i < 2; ++i) {
    const int other = other_axes(part.axis)[i];
    V mean = hn::Zero(d);
    if (part.looks_across(other)) {
      const auto exists = place(other) < all(layout.coarse[other] - 1);
      mean = load(neighbours.before[i] + at) +
             hn::IfThenElseZero(exists, load(neighbours.after[i] + at));
    }
    put(2 + i, mean * all(0.5));
  }
  put(kTerms, original - b - c * all(0.5));
  samples.count += kLanes;
}

template <class Word>
void gather(const Level& level, const Part& part, std::int64_t strips, Samples& samples) {
  // Steps of irrational size, modulo 1, fill a cube evenly.
  constexpr std::array<std::uint32_t, 3> kSteps{0xd1b54a32, 0xabc98388, 0x8cb92ba7};
  const Neighbours<Word> neighbours(level, part);
  const std::int64_t width = level.layout.size_of_band(part.band)[0];
  const Index3 choices{(width + kSumLanes - 1) / kSumLanes, part.size[1], part.size[2]};
  for (std::uint32_t i = 1; i <= strips * kStrip / kSumLanes; ++i) {
    Index3 index{};
    for (int a = 0; a < 3; ++a) {
      const std::uint32_t fraction = i * kSteps[a];
      index[a] = fraction * choices[a] >> 32;
      index[a] = a == 0 ? index[a] * kSumLanes : part.first[a] + index[a] * part.step[a];
    }
    for (std::int64_t lane = 0; lane < kSumLanes; lane += kLanes, index[0] += kLanes) {
      add_lanes(level, part, neighbours, index, width, samples);
    }
  }
}

HWY_INLINE V softened_error(const Samples& samples, std::int64_t at, const Fit& fit) {
  const D d;
  V error = hn::Load(d, samples.columns[kTerms].data() + at);
  for (std::size_t t = 0; t < kTerms; ++t) {
    error = error - hn::Set(d, fit[t]) * hn::Load(d, samples.columns[t].data() + at);
  }
  return hn::Abs(error) + hn::Set(d, kFreeError);
}

/// The sum of the logarithms of the errors, for which a float's bits will do.
double bits_of(const Samples& samples, const Fit& fit) {
  const hn::RebindToSigned<D> d_int;
  auto sum = hn::Zero(d_int);
  for (std::int64_t at = 0; at < samples.count; at += kLanes) {
    sum = sum + hn::ShiftRight<15>(hn::BitCast(d_int, softened_error(samples, at, fit)));
  }
  return hn::GetLane(hn::SumOfLanes(d_int, sum)) / 256.0;
}

using Equations = std::array<std::array<double, kTerms + 1>, kTerms>;

Equations normal_equations(const Samples& samples, const Fit& fit) {
  constexpr std::size_t kSums = kTerms * (kTerms + 3) / 2;
  const D d;
  alignas(64) std::array<std::array<float, kSumLanes>, kSums> lanes;
  for (std::int64_t lane = 0; lane < kSumLanes; lane += kLanes) {
    std::array<V, kSums> sums;
    sums.fill(hn::Zero(d));
    for (std::int64_t at = lane; at < samples.count; at += kSumLanes) {
      const V weight = hn::Set(d, 1) / softened_error(samples, at, fit);
      std::size_t next = 0;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kTerms; ++i) {
        const V weighted = weight * hn::Load(d, samples.columns[i].data() + at);
#pragma GCC unroll 8
        for (std::size_t j = i; j <= kTerms; ++j, ++next) {
          sums[next] = sums[next] + weighted * hn::Load(d, samples.columns[j].data() + at);
        }
      }
    }
    for (std::size_t i = 0; i < kSums; ++i) hn::Store(sums[i], d, lanes[i].data() + lane);
  }
  Equations equations{};
  const auto* next = lanes.data();
  for (std::size_t i = 0; i < kTerms; ++i) {
    for (std::size_t j = i; j <= kTerms; ++j, ++next) {
      equations[i][j] = std::accumulate(next->begin(), next->end(), 0.0F);
      if (j < kTerms) equations[j][i] = equations[i][j];
    }
  }
  return equations;
}

Fit fit_of(const Weights& weights) {
  Fit fit{};
  for (std::size_t t = 0; t < kTerms; ++t) fit[t] = static_cast<float>(weights[t]) / 16;
  return fit;
}

/// A slight pull to the default settles the weights of which the samples say nothing.
Weights solve(Equations equations) {
  for (std::size_t i = 0; i < kTerms; ++i) {
    const double pull = 0.2 + equations[i][i] * 1e-5;
    equations[i][i] += pull;
    equations[i][kTerms] += pull * kDefaultWeights[i] / 16;
  }
  for (std::size_t i = 0; i < kTerms; ++i) {
    const double inverse = 1 / equations[i][i];
    for (double& entry : equations[i]) entry *= inverse;
    for (std::size_t j = 0; j < kTerms; ++j) {
      const double factor = j == i ? 0 : equations[j][i];
      for (std::size_t k = 0; k <= kTerms; ++k) equations[j][k] -= factor * equations[i][k];
    }
  }
  Weights weights{};
  for (std::size_t t = 0; t < kTerms; ++t) {
    const double weight =
        clamped<double>(16 * equations[t][kTerms], kLeastWeights[t], kMostWeights[t]);
    weights[t] = static_cast<std::int8_t>(std::floor(weight + 0.5));
  }
  return weights;
}

Weights fit(const Level& level, const Part& part) {
  constexpr int kRounds = 2;
  constexpr double kLeastSavedBits = 15;
  const std::int64_t count = volume(part.size);
  if (count < 2 * kLeastStrips * kStrip) return kDefaultWeights;
  const std::int64_t strips = std::clamp(count / kStrip / 8, kLeastStrips, kMostStrips);
  Samples samples;
  if (level.lattice.is_wide) {
    gather<std::int32_t>(level, part, strips, samples);
  } else {
    gather<std::int16_t>(level, part, strips, samples);
  }
  Weights weights = kDefaultWeights;
  for (int round = 0; round < kRounds; ++round) {
    weights = solve(normal_equations(samples, fit_of(weights)));
  }
  const double saved =
      bits_of(samples, fit_of(kDefaultWeights)) - bits_of(samples, fit_of(weights));
  const auto share = static_cast<double>(samples.count) / static_cast<double>(count * part.step[0]);
  return saved > kLeastSavedBits * share ? weights : kDefaultWeights;
}

}  // namespace wavepatch::detail::bands::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail::bands {

HWY_EXPORT(fit);

Weights fit_weights(const Level& level, const Part& part) {
  return HWY_DYNAMIC_DISPATCH(fit)(level, part);
}

}  // namespace wavepatch::detail::bands
#endif
