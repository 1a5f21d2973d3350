#include "core/codec/interp_kernels.hpp"

#include <limits>
#include <vector>

#include "core/codec/entropy/residuals.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/interp_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The order of the floating-point operations here is part of the format. Loops run whole vectors
// past the end of a row; the next row or the buffer's slack takes the surplus.
HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
constexpr auto kWidth = static_cast<std::int64_t>(hn::MaxLanes(Tag<T>()));

/// A new sample lies between b and c in a, b, c, d. These weigh a - b, c - b and d - b.
template <class T>
struct Weights {
  T a;
  T c;
  T d;
};

template <class T>
HWY_INLINE Weights<T> weights_at(std::int64_t j, std::int64_t coarse, bool cubic) {
  const bool has_a = cubic && j > 0;
  const bool has_d = cubic && j + 2 < coarse;
  if (j + 1 == coarse) return {has_a ? T{-0.5} : T{0}, 0, 0};
  if (has_a && has_d) return {-0.0625, 0.5625, -0.0625};
  if (has_a) return {-0.125, 0.375, 0};
  if (has_d) return {0, 0.75, -0.125};
  return {0, 0.5, 0};
}

template <class V>
HWY_INLINE V predict(V b, V a_term, V c_term, V d_term) {
  return b + (c_term + (a_term + d_term));
}

template <class T>
class Decoder {
 public:
  static constexpr bool kReadsOriginal = false;
  using V = Vector<T>;

  explicit Decoder(const InterpPass<T>& job)
      : step_(hn::Set(d, job.step)),
        lowest_(hn::Set(d, job.lowest)),
        highest_(hn::Set(d, job.highest)),
        low_(job.residuals),
        high_(job.high_residuals) {}

  HWY_INLINE V operator()(V prediction, V /*original*/, std::int64_t at, std::int64_t /*valid*/) {
    V residual = load(low_ + at);
    if (is_split()) residual = load(high_ + at) * hn::Set(d, kResidualSplit) + residual;
    return reconstruct(prediction, residual);
  }

 protected:
  static constexpr Tag<T> d{};
  static constexpr hn::Rebind<std::int32_t, Tag<T>> d_int{};

  [[nodiscard]] HWY_INLINE bool is_split() const { return sizeof(T) == 8 && high_ != nullptr; }

  static HWY_INLINE V load(const std::int32_t* from) {
    if constexpr (sizeof(T) == 4) {
      return hn::ConvertTo(d, hn::LoadU(d_int, from));
    } else {
      return hn::PromoteTo(d, hn::LoadU(d_int, from));
    }
  }

  [[nodiscard]] HWY_INLINE V reconstruct(V prediction, V residual) const {
    V value = prediction + residual * step_;
    // Min and Max treat NaN and signed zeros differently on each instruction set. The format has
    // x86's.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    return hn::Min(hn::Max(value, lowest_), highest_);
#else
    value = hn::IfThenElse(value > lowest_, value, lowest_);
    return hn::IfThenElse(value < highest_, value, highest_);
#endif
  }

  V step_;
  V lowest_;
  V highest_;
  std::int32_t* low_;
  std::int32_t* high_;
};

/// Makes the lowest and the highest value come back exactly, at almost no cost: the decoder clamps,
/// so their residuals only have to be rounded outwards.
template <class T>
class EndRounder : protected Decoder<T> {
 protected:
  using V = Vector<T>;
  using Mask = hn::Mask<Tag<T>>;
  using Decoder<T>::d;

  explicit EndRounder(const InterpPass<T>& job)
      : Decoder<T>(job),
        inverse_step_(hn::Set(d, 1 / job.step)),
        near_lowest_(hn::Set(d, job.lowest + job.end_reach)),
        near_highest_(hn::Set(d, job.highest - job.end_reach)) {}

  [[nodiscard]] HWY_INLINE Mask is_near_end(V original) const {
    return hn::Or(original <= near_lowest_, original >= near_highest_);
  }

  [[nodiscard]] HWY_INLINE bool none_is_near_end(V original) const {
    return hn::AllTrue(d, hn::And(original > near_lowest_, original < near_highest_));
  }

  /// Changes the residuals of the samples that are near an end.
  [[nodiscard]] HWY_INLINE V round_outwards(V prediction, V original, V residual) const {
    const Mask low = original <= near_lowest_;
    const V end = hn::IfThenElse(low, this->lowest_, this->highest_);
    V steps = hn::Round((end - prediction) * inverse_step_) + hn::Zero(d);
    const V further = steps + hn::IfThenElse(low, hn::Set(d, -1), hn::Set(d, 1));
    steps = hn::IfThenElse(this->reconstruct(prediction, steps) == end, steps, further);
    steps = hn::IfThenZeroElse(this->reconstruct(prediction, hn::Zero(d)) == end, steps);
    return hn::IfThenElse(is_near_end(original), steps, residual);
  }

  [[nodiscard]] HWY_INLINE Mask misses_end(V original, V decoded) const {
    return hn::AndNot(decoded == original,
                      hn::Or(original <= this->lowest_, original >= this->highest_));
  }

  V inverse_step_;

 private:
  V near_lowest_;
  V near_highest_;
};

template <class T>
class Encoder : EndRounder<T> {
 public:
  static constexpr bool kReadsOriginal = true;
  using V = Vector<T>;

  explicit Encoder(const InterpPass<T>& job)
      : EndRounder<T>(job),
        limit_(hn::Set(d, this->is_split() ? kResidualSplit * kResidualSplit : kResidualLimit - 8)),
        tolerance_(hn::Set(d, job.tolerance)),
        fill_(hn::Set(d, job.fill)),
        missed_(hn::FirstN(d, 0)) {}

  HWY_INLINE V operator()(V prediction, V original, std::int64_t at, std::int64_t valid) {
    const V steps = (original - prediction) * this->inverse_step_;
    const auto is_fill = original == fill_;
    const auto usable = hn::AndNot(is_fill, hn::Abs(steps) < limit_);
    // Adding zero turns -0 into the +0 that the decoder gets from an integer.
    V residual = hn::Round(hn::IfThenElseZero(usable, steps)) + hn::Zero(d);
    const bool meets_end = !hn::AllFalse(d, this->is_near_end(original));
    if (HWY_UNLIKELY(meets_end)) {
      const auto outside = hn::Or(original<this->lowest_, original> this->highest_);
      residual = hn::IfThenElseZero(hn::AndNot(outside, usable),
                                    this->round_outwards(prediction, original, residual));
    }
    if (this->is_split()) {
      const V high = hn::Round(residual * hn::Set(d, 1 / kResidualSplit));
      store(high, this->high_ + at);
      store(residual - high * hn::Set(d, kResidualSplit), this->low_ + at);
    } else {
      store(residual, this->low_ + at);
    }
    const V decoded = this->reconstruct(prediction, residual);
    auto missed = hn::Or(hn::Not(hn::Abs(decoded - original) < tolerance_),
                         hn::Or(is_fill, decoded == fill_));
    if (HWY_UNLIKELY(meets_end)) missed = hn::Or(missed, this->misses_end(original, decoded));
    if (valid < kWidth<T>) missed = hn::And(missed, hn::FirstN(d, valid));
    missed_ = hn::Or(missed_, missed);
    return decoded;
  }

  [[nodiscard]] bool missed() const { return !hn::AllFalse(d, missed_); }

 private:
  using Decoder<T>::d;
  using Decoder<T>::d_int;

  static HWY_INLINE void store(V whole, std::int32_t* to) {
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(hn::ConvertTo(d_int, whole), d_int, to);
    } else {
      hn::StoreU(hn::DemoteTo(d_int, whole), d_int, to);
    }
  }

  V limit_;
  V tolerance_;
  V fill_;
  hn::Mask<Tag<T>> missed_;
};

/// Has the Encoder's results, unless it reports a miss.
template <class T>
class QuickEncoder : EndRounder<T> {
 public:
  static constexpr bool kReadsOriginal = true;
  using V = Vector<T>;

  explicit QuickEncoder(const InterpPass<T>& job)
      : EndRounder<T>(job), tolerance_(hn::Set(d, job.tolerance)), hit_(hn::FirstN(d, kWidth<T>)) {}

  HWY_INLINE V operator()(V prediction, V original, std::int64_t at, std::int64_t valid) {
    // A sum this large has no bits below 1, and the rounded term in its lowest.
    const V rounder = hn::Set(d, T{1.5} / std::numeric_limits<T>::epsilon());
    V sum = (original - prediction) * this->inverse_step_ + rounder;
    const bool meets_end = !this->none_is_near_end(original);
    if (HWY_UNLIKELY(meets_end)) {
      sum = this->round_outwards(prediction, original, sum - rounder) + rounder;
    }
    const V residual = sum - rounder;
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(hn::BitCast(d_int, sum) - hn::BitCast(d_int, rounder), d_int, this->low_ + at);
    } else {
      const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag<T>>(), sum);
      const auto lowest = hn::TruncateTo(hn::Rebind<std::uint32_t, Tag<T>>(), bits);
      hn::StoreU(hn::BitCast(d_int, lowest), d_int, this->low_ + at);
    }
    const V decoded = this->reconstruct(prediction, residual);
    // Clamping only lessens the error, so the last pass, whose results are not kept, goes without.
    V error = hn::Abs(prediction + residual * this->step_ - original);
    if (HWY_UNLIKELY(meets_end)) {
      error = hn::IfThenElse(this->misses_end(original, decoded), tolerance_,
                             hn::Abs(decoded - original));
    }
    if (HWY_UNLIKELY(valid < kWidth<T>)) error = hn::IfThenElseZero(hn::FirstN(d, valid), error);
    hit_ = hn::And(hit_, error < tolerance_);
    return decoded;
  }

  [[nodiscard]] bool missed() const { return !hn::AllTrue(d, hit_); }

 private:
  using Decoder<T>::d;
  using Decoder<T>::d_int;

  V tolerance_;
  hn::Mask<Tag<T>> hit_;
};

/// A pass whose neighbours are whole rows or planes apart.
template <class T, class Coder>
HWY_INLINE void run_across(const InterpPass<T> job, Coder& coder) {
  const Tag<T> d;
  const Pass& pass = job.pass;
  const std::int64_t inner = pass.inner;
  const T* b = job.coarse;
  std::int64_t fine = 0;
  std::int64_t residual = 0;
  for (std::int64_t o = 0; o < pass.outer; ++o) {
    for (std::int64_t j = pass.begin; j < pass.end; ++j, b += inner) {
      if (job.fine != nullptr) {
        for (std::int64_t i = 0; i < inner; i += kWidth<T>) {
          hn::StoreU(hn::LoadU(d, b + i), d, job.fine + fine + i);
        }
      }
      fine += inner;
      if (j == pass.odd()) continue;
      const Weights<T> w = weights_at<T>(j, pass.coarse, job.cubic);
      const T* a = w.a != 0 ? b - inner : b;
      const T* c = w.c != 0 ? b + inner : b;
      const T* far = w.d != 0 ? b + 2 * inner : b;
      for (std::int64_t i = 0; i < inner; i += kWidth<T>) {
        const auto near = hn::LoadU(d, b + i);
        const auto prediction = predict(near, hn::Set(d, w.a) * (hn::LoadU(d, a + i) - near),
                                        hn::Set(d, w.c) * (hn::LoadU(d, c + i) - near),
                                        hn::Set(d, w.d) * (hn::LoadU(d, far + i) - near));
        const auto original = Coder::kReadsOriginal ? hn::LoadU(d, job.original + fine + i) : near;
        const auto odd = coder(prediction, original, residual + i, inner - i);
        if (!Coder::kReadsOriginal || job.fine != nullptr) hn::StoreU(odd, d, job.fine + fine + i);
      }
      fine += inner;
      residual += inner;
    }
  }
}

/// What lies beyond a row's ends has weight 0, but may be NaN.
template <class T>
HWY_INLINE Vector<T> term(const T* weights, const T* neighbours, Vector<T> near) {
  const Tag<T> d;
  const auto weight = hn::LoadU(d, weights);
  return hn::IfThenZeroElse(weight == hn::Zero(d), weight * (hn::LoadU(d, neighbours) - near));
}

/// A pass along the rows, where old and new samples alternate.
template <class T, class Coder>
HWY_INLINE void run_along(const InterpPass<T> job, Coder& coder) {
  const Tag<T> d;
  const Pass& pass = job.pass;
  const std::int64_t padded = pass.coarse + kWidth<T>;
  std::vector<T> weights(3 * padded);
  T* HWY_RESTRICT wa = weights.data();
  T* HWY_RESTRICT wc = wa + padded;
  T* HWY_RESTRICT wd = wc + padded;
  for (std::int64_t j = 0; j < pass.odd(); ++j) {
    const Weights<T> w = weights_at<T>(j, pass.coarse, job.cubic);
    wa[j] = w.a;
    wc[j] = w.c;
    wd[j] = w.d;
  }
  for (std::int64_t o = 0; o < pass.outer; ++o) {
    for (std::int64_t j = 0; j < pass.coarse; j += kWidth<T>) {
      const T* b = job.coarse + o * pass.coarse + j;
      const std::int64_t fine = o * pass.fine + 2 * j;
      const auto near = hn::LoadU(d, b);
      const auto prediction = predict(near, term(wa + j, b - 1, near), term(wc + j, b + 1, near),
                                      term(wd + j, b + 2, near));
      auto even = near;
      auto original = near;
      if (Coder::kReadsOriginal) hn::LoadInterleaved2(d, job.original + fine, even, original);
      const auto odd = coder(prediction, original, o * pass.odd() + j, pass.odd() - j);
      if (!Coder::kReadsOriginal || job.fine != nullptr)
        hn::StoreInterleaved2(near, odd, d, job.fine + fine);
    }
  }
}

template <class Coder, class T>
HWY_INLINE Coder run(const InterpPass<T>& job) {
  Coder coder(job);
  if (job.pass.inner == 1) {
    run_along(job, coder);
  } else {
    run_across(job, coder);
  }
  return coder;
}

bool encode_float(const InterpPass<float>& job) {
  return job.quick ? run<QuickEncoder<float>>(job).missed() : run<Encoder<float>>(job).missed();
}
bool encode_double(const InterpPass<double>& job) {
  return job.quick ? run<QuickEncoder<double>>(job).missed() : run<Encoder<double>>(job).missed();
}
void decode_float(const InterpPass<float>& job) {
  run<Decoder<float>>(job);
}
void decode_double(const InterpPass<double>& job) {
  run<Decoder<double>>(job);
}

}  // namespace wavepatch::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail {

HWY_EXPORT(encode_float);
HWY_EXPORT(encode_double);
HWY_EXPORT(decode_float);
HWY_EXPORT(decode_double);

bool encode_pass(const InterpPass<float>& job) {
  return HWY_DYNAMIC_DISPATCH(encode_float)(job);
}
bool encode_pass(const InterpPass<double>& job) {
  return HWY_DYNAMIC_DISPATCH(encode_double)(job);
}
void decode_pass(const InterpPass<float>& job) {
  HWY_DYNAMIC_DISPATCH(decode_float)(job);
}
void decode_pass(const InterpPass<double>& job) {
  HWY_DYNAMIC_DISPATCH(decode_double)(job);
}

}  // namespace wavepatch::detail
#endif
