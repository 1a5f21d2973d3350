#include "core/codec/bands/prediction.hpp"

#include "core/codec/bands/neighbours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/bands/prediction.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The arithmetic here is part of the format. Words wrap, so what is read around a band does no harm
// where its weight is 0.
HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::bands::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Word>
using Tag = hn::CappedTag<Word, kStrip>;
template <class Word>
using Vector = hn::Vec<Tag<Word>>;
template <class Word>
constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(Tag<Word>()));

/// Sums of weighted words. A narrow term is rounded by itself, and a wide sum only once.
template <class Word>
struct Weighing;

template <>
struct Weighing<std::int16_t> {
  using Factor = std::int16_t;
  using V = Vector<std::int16_t>;
  static Factor factor(std::int32_t weight) { return static_cast<Factor>(weight); }
  static HWY_INLINE V term(V words, V factors) { return hn::MulFixedPoint15(words, factors); }
  static HWY_INLINE V rounded(V sum) { return sum; }
};

template <>
struct Weighing<std::int32_t> {
  using Factor = float;
  using V = Vector<std::int32_t>;
  static Factor factor(std::int32_t weight) { return static_cast<float>(weight) * 0x1p-15F; }
  static HWY_INLINE Vector<float> term(V words, Vector<float> factors) {
    return hn::ConvertTo(Tag<float>(), words) * factors;
  }
  static HWY_INLINE V rounded(Vector<float> sum) { return hn::NearestInt(sum); }
};

/// The taps of each lane, for the few kinds of strip that there are along a part's axis.
template <class Word>
class TapTable {
 public:
  using Factor = typename Weighing<Word>::Factor;

  TapTable(const Level& level, const Part& part, const Weights& weights)
      : last_(level.layout.coarse[part.axis] - 1) {
    const bool by_lane = part.axis == 0;
    const std::int64_t last = by_lane ? last_ / kStrip : last_;
    const Taps inner = taps_for(kTapsBefore, kTapsAfter, weights[0], weights[1]);
    for (std::int64_t place = 0; place <= last; ++place) {
      if (place > kTapsBefore) place = std::max(place, last - kTapsAfter + 1);
      Row& row = rows_[kind_of(place, last)];
      const Taps taps = by_lane ? inner : taps_for(place, last - place, weights[0], weights[1]);
      for (std::size_t t = 0; t < taps.size(); ++t) row[t].fill(Weighing<Word>::factor(taps[t]));
      if (!by_lane) continue;
      const std::int64_t first = place * kStrip;
      for (std::int64_t x = first; x < first + kStrip && x <= last_; ++x) {
        if (x >= kTapsBefore && x + kTapsAfter <= last_) continue;
        const Taps own = taps_for(x, last_ - x, weights[0], weights[1]);
        for (std::size_t t = 0; t < own.size(); ++t) {
          row[t][x - first] = Weighing<Word>::factor(own[t]);
        }
      }
    }
  }

  template <int kAxis>
  [[nodiscard]] HWY_INLINE const auto& at(std::int64_t index) const {
    return rows_[kAxis == 0 ? kind_of(index / kStrip, last_ / kStrip) : kind_of(index, last_)];
  }

 private:
  using Row = std::array<std::array<Factor, kStrip>, kTapsBefore + kTapsAfter>;

  static HWY_INLINE std::int64_t kind_of(std::int64_t place, std::int64_t last) {
    return std::min(place, kTapsBefore) + std::max<std::int64_t>(place + kTapsAfter - last, 0);
  }

  std::int64_t last_;
  alignas(64) std::array<Row, kTapsBefore + kTapsAfter + 1> rows_;
};

/// Residuals as the entropy coder has them. With `kHalved`, only every other lane has one.
template <class Word, bool kHalved>
struct ResidualLanes {
  static constexpr Tag<Word> d{};
  using V = Vector<Word>;

#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE V load(const std::int32_t* from, int /*parity*/) {
    return hn::Set(d, static_cast<Word>(*from));
  }
  static HWY_INLINE void store(V residuals, std::int32_t* to, int /*parity*/) {
    *to = hn::GetLane(residuals);
  }
#else
  static constexpr hn::RebindToUnsigned<Tag<Word>> d_unsigned{};
  static constexpr hn::RepartitionToWide<hn::RebindToUnsigned<Tag<Word>>> d_pairs{};
  static constexpr hn::Rebind<std::int32_t, hn::Half<Tag<Word>>> d_list{};
  static constexpr hn::RebindToUnsigned<std::remove_const_t<decltype(d_list)>> d_list_bits{};

  static HWY_INLINE V load(const std::int32_t* from, int parity) {
    if constexpr (kHalved) {
      const auto bits = hn::BitCast(d_list_bits, hn::LoadU(d_list, from));
      if constexpr (sizeof(Word) == 2) {
        return hn::BitCast(d, hn::ShiftLeftSame(bits, 16 * parity));
      } else {
        return hn::BitCast(d, hn::ShiftLeftSame(hn::PromoteTo(d_pairs, bits), 32 * parity));
      }
    } else if constexpr (sizeof(Word) == 2) {
      const auto first = hn::LoadU(d_list, from);
      const auto second = hn::LoadU(d_list, from + kLanes<Word> / 2);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
      // Highway has OrderedDemote2To only from 1.0.4.
      return V{_mm256_permute4x64_epi64(_mm256_packs_epi32(first.raw, second.raw), 0xd8)};
#else
      const hn::Half<Tag<Word>> d_half;
      return hn::Combine(d, hn::DemoteTo(d_half, second), hn::DemoteTo(d_half, first));
#endif
    } else {
      return hn::LoadU(d, from);
    }
  }

  static HWY_INLINE void store(V residuals, std::int32_t* to, int parity) {
    const hn::Half<Tag<Word>> d_half;
    if constexpr (kHalved && sizeof(Word) == 2) {
      const auto raised = hn::ShiftLeftSame(hn::BitCast(d_list_bits, residuals), 16 - 16 * parity);
      hn::StoreU(hn::ShiftRight<16>(hn::BitCast(d_list, raised)), d_list, to);
    } else if constexpr (kHalved) {
      const V packed = parity == 0 ? hn::ConcatEven(d, residuals, residuals)
                                   : hn::ConcatOdd(d, residuals, residuals);
      hn::StoreU(hn::LowerHalf(d_half, packed), d_half, to);
    } else if constexpr (sizeof(Word) == 2) {
      hn::StoreU(hn::PromoteTo(d_list, hn::LowerHalf(d_half, residuals)), d_list, to);
      hn::StoreU(hn::PromoteTo(d_list, hn::UpperHalf(d_half, residuals)), d_list,
                 to + kLanes<Word> / 2);
    } else {
      hn::StoreU(residuals, d, to);
    }
  }
#endif
};

template <class Word>
class Quantiser {
 public:
  using V = Vector<Word>;

  explicit Quantiser(const Level& level) : bin_(bin_at(level.lattice, level.number)) {
    const Lattice& lattice = level.lattice;
    // Coarse samples this near to an end are decoded to it. A flat area at that end then predicts
    // its own samples exactly, even if rounding has left noise in it.
    const bool has_room = lattice.top - lattice.bottom > 2 * lattice.bin;
    const std::int32_t reach = level.number > 0 && has_room ? 1 + lattice.bin / 16 : 0;
    near_bottom_ = all(lattice.bottom + reach);
    near_top_ = all(lattice.top - reach);
    // Whatever is within half a bin of these is clamped to the end.
    below_bottom_ = all(lattice.bottom - bin_ / 2);
    above_top_ = all(lattice.top + bin_ / 2);
  }

  HWY_INLINE V operator()(V original, V prediction) const {
    V target = hn::IfThenElse(original < near_bottom_, below_bottom_, original);
    target = hn::IfThenElse(original > near_top_, above_top_, target);
    return in_bins(hn::IfThenZeroElse(original == all(kNoPoint<Word>), target - prediction));
  }

 private:
  static HWY_INLINE V all(std::int32_t value) {
    return hn::Set(Tag<Word>(), static_cast<Word>(value));
  }

  /// Rounds to the nearest whole number. Both ways estimate it, and then correct the estimate.
  [[nodiscard]] HWY_INLINE V in_bins(V error) const {
    const Tag<Word> d;
    if constexpr (sizeof(Word) == 2) {
      const hn::RebindToUnsigned<Tag<Word>> d_unsigned;
      const std::int32_t offset = 32400 / bin_;
      const auto inverse = static_cast<std::uint16_t>(std::min(65536 / bin_, 65535));
      const V raised = error + all(offset * bin_ + bin_ / 2);
      const V least = hn::BitCast(
          d, hn::MulHigh(hn::BitCast(d_unsigned, raised), hn::Set(d_unsigned, inverse)));
      return least - all(offset) - hn::VecFromMask(d, raised - least * all(bin_) > all(bin_ - 1));
    } else {
      const auto inverse = hn::Set(Tag<float>(), 1 / static_cast<float>(bin_));
      const V rough = hn::NearestInt(Weighing<Word>::term(error, inverse));
      return rough + hn::NearestInt(Weighing<Word>::term(error - rough * all(bin_), inverse));
    }
  }

  std::int32_t bin_;
  V near_bottom_;
  V near_top_;
  V below_bottom_;
  V above_top_;
};

/// Keeps the compiler from giving each of the many arrays a pointer of its own to advance.
HWY_INLINE void hide(std::int64_t& index) {
#if defined(__GNUC__)
  asm("" : "+r"(index));
#endif
}

/// Codes a part along `kAxis`. Residual is const for decoding.
template <class Word, int kAxis, bool kHalved, class Residual>
class PartCoder {
 public:
  PartCoder(const Level& level, const Part& part, const Weights& weights)
      : table_(level, part, weights),
        neighbours_(level, part),
        quantiser_(level),
        strides_(level.layout.strides),
        coarse_(level.layout.coarse),
        points_(level.points_of<Word>(part.band)),
        details_(level.details_of<Word>(part.band, kAxis)),
        lattice_(level.lattice),
        bin_(bin_at(level.lattice, level.number)),
        parity_(static_cast<int>(part.first[0])),
        y_step_(part.step[1]) {
    for (int i = 0; i < 2; ++i) {
      shares_[i] = Sums::factor(part.looks_across(kOthers[i]) ? 1024 * weights[2 + i] : 0);
    }
  }

  /// Returns the end of the column's residuals.
  HWY_NOINLINE Residual* code(const Column column, Residual* residuals) const {
    const Tag<Word> d;
    const Factors d_factor;
    const V bottom = all(lattice_.bottom);
    const V top = all(lattice_.top);
    const V bin = all(bin_);
    const std::array shares{hn::Set(d_factor, shares_[0]), hn::Set(d_factor, shares_[1])};
    const Neighbours<Word> neighbours = neighbours_;
    const Quantiser<Word> quantise = quantiser_;
    const int parity = parity_;
    const V lanes = hn::Iota(d, 0);
    const auto is_own = (lanes & all(1)) == all(kLanes<Word> == 1 ? 0 : parity);
    const std::int64_t stride = kAxis == 0 ? 1 : strides_[kAxis];
    const std::int64_t y_step = y_step_;
    const std::int64_t row_step = y_step * strides_[1];
    const std::int64_t last_y = coarse_[1] - 1;
    const std::int64_t listed = kHalved ? (column.length + 1 - parity) / 2 : column.length;
    const std::int64_t before_last_x = std::min(coarse_[0] - 1 - column.x, kStrip);
    const V has_next_z = all(column.z + 1 < coarse_[2] ? -1 : 0);
    const auto* taps = &table_.template at<kAxis>(kAxis == 0   ? column.x
                                                  : kAxis == 2 ? column.z
                                                               : 0);
    Word* const points = points_;
    Word* const details = details_;

    std::int64_t start = column.x + column.first_y * strides_[1] + column.z * strides_[2];
    const std::int64_t end_y = column.first_y + column.rows * y_step;
    for (std::int64_t y = column.first_y; y < end_y; y += y_step, start += row_step) {
      hide(start);
      if (kAxis == 1) taps = &table_.template at<kAxis>(y);
      for (std::int64_t lane = 0; lane < kStrip; lane += kLanes<Word>) {
        if (lane > 0 && lane >= column.length) break;
        if (kHalved && kLanes<Word> == 1 && lane % 2 != parity) continue;
        const std::int64_t at = start + lane;
        const auto across_term = [&](int i) HWY_ATTR {
          V after = hn::LoadU(d, neighbours.after[i] + at);
          if (kOthers[i] == 0) after = hn::IfThenElseZero(lanes < all(before_last_x - lane), after);
          if (kOthers[i] == 1 && HWY_UNLIKELY(y == last_y)) after = hn::Zero(d);
          if (kOthers[i] == 2) after = after & has_next_z;
          return Sums::term(hn::LoadU(d, neighbours.before[i] + at) + after, shares[i]);
        };
        const V nearest = hn::LoadU(d, neighbours.along + at);
        const auto term = [&](int t) HWY_ATTR {
          return Sums::term(hn::LoadU(d, neighbours.along + at + kTapPlaces[t] * stride) - nearest,
                            hn::Load(d_factor, (*taps)[t].data() + lane));
        };
        const V along =
            nearest + Sums::rounded(((term(0) + term(4)) + (term(1) + term(3))) + term(2));
        const V across = Sums::rounded(across_term(0) + across_term(1));
        const V prediction = hn::Min(hn::Max(along + across, bottom), top);
        V residual;
        if constexpr (std::is_const_v<Residual>) {
          residual = Lanes::load(residuals + (kHalved ? lane / 2 : lane), parity);
        } else {
          residual = quantise(hn::Load(d, points + at), prediction);
          Lanes::store(residual, residuals + (kHalved ? lane / 2 : lane), parity);
        }
        V point = hn::Min(hn::Max(prediction + residual * bin, bottom), top);
        V detail = point - along;
        if (kHalved) {
          point = hn::IfThenElse(is_own, point, hn::Load(d, points + at));
          detail = hn::IfThenElse(is_own, detail, hn::Load(d, details + at));
        }
        hn::Store(point, d, points + at);
        hn::Store(detail, d, details + at);
      }
      residuals += listed;
    }
    return residuals;
  }

 private:
  using V = Vector<Word>;
  using Sums = Weighing<Word>;
  using Factors = Tag<typename Sums::Factor>;
  using Lanes = ResidualLanes<Word, kHalved>;
  static constexpr std::array<int, 2> kOthers = other_axes(kAxis);

  static HWY_INLINE V all(std::int64_t value) {
    return hn::Set(Tag<Word>(), static_cast<Word>(value));
  }

  TapTable<Word> table_;
  Neighbours<Word> neighbours_;
  Quantiser<Word> quantiser_;
  Index3 strides_;
  Index3 coarse_;
  Word* points_;
  Word* details_;
  Lattice lattice_;
  std::int32_t bin_;
  int parity_;
  std::int64_t y_step_;
  std::array<typename Sums::Factor, 2> shares_{};
};

template <class Word, int kAxis, bool kHalved, class Residual>
void run(const Level& level, const Part& part, const Weights& weights, Residual* residuals) {
  const PartCoder<Word, kAxis, kHalved, Residual> coder(level, part, weights);
  for_each_column(part, level.layout.size_of_band(part.band)[0],
                  [&](const Column& column) { residuals = coder.code(column, residuals); });
}

template <class Word, class Residual>
void run_with(const Level& level, const Part& part, const Weights& weights, Residual* residuals) {
  const bool halved = part.step[0] == 2;
  const auto chosen = part.axis == 0 ? run<Word, 0, false, Residual>
                      : part.axis == 1
                          ? (halved ? run<Word, 1, true, Residual> : run<Word, 1, false, Residual>)
                          : (halved ? run<Word, 2, true, Residual> : run<Word, 2, false, Residual>);
  chosen(level, part, weights, residuals);
}

void encode(const Level& level, const Part& part, const Weights& weights, std::int32_t* residuals) {
  if (level.lattice.is_wide) return run_with<std::int32_t>(level, part, weights, residuals);
  run_with<std::int16_t>(level, part, weights, residuals);
}

void decode(const Level& level, const Part& part, const Weights& weights,
            const std::int32_t* residuals) {
  if (level.lattice.is_wide) return run_with<std::int32_t>(level, part, weights, residuals);
  run_with<std::int16_t>(level, part, weights, residuals);
}

}  // namespace wavepatch::detail::bands::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail::bands {

HWY_EXPORT(encode);
HWY_EXPORT(decode);

void encode_part(const Level& level, const Part& part, const Weights& weights,
                 std::int32_t* residuals) {
  HWY_DYNAMIC_DISPATCH(encode)(level, part, weights, residuals);
}

void decode_part(const Level& level, const Part& part, const Weights& weights,
                 const std::int32_t* residuals) {
  HWY_DYNAMIC_DISPATCH(decode)(level, part, weights, residuals);
}

}  // namespace wavepatch::detail::bands
#endif
