#include "core/codec/bands/interleaving.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codec/bands/interleaving.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavepatch::detail::bands::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The rows of the two bands that alternate in a row of the level.
template <class Word>
class RowPairs {
 public:
  explicit RowPairs(const Level& level)
      : first_(level.points_of<Word>(0)),
        band_stride_(level.layout.band_stride),
        strides_(level.layout.strides),
        length_(level.layout.coarse[0]) {}

  HWY_INLINE void split(const Word* row, std::int64_t y, std::int64_t z) const {
    Word* even = even_row(y, z);
    for (std::int64_t x = 0; x < length_; x += kLanes) {
      hn::Vec<D> first;
      hn::Vec<D> second;
      hn::LoadInterleaved2(D(), row + 2 * x, first, second);
      hn::Store(first, D(), even + x);
      hn::Store(second, D(), even + band_stride_ + x);
    }
  }

  HWY_INLINE void join(std::int64_t y, std::int64_t z, Word* row) const {
    const Word* even = even_row(y, z);
    for (std::int64_t x = 0; x < length_; x += kLanes) {
      hn::StoreInterleaved2(hn::Load(D(), even + x), hn::Load(D(), even + band_stride_ + x), D(),
                            row + 2 * x);
    }
  }

 private:
  using D = hn::CappedTag<Word, kStrip>;
  static constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(D()));

  [[nodiscard]] HWY_INLINE Word* even_row(std::int64_t y, std::int64_t z) const {
    return first_ + (2 * (y & 1) + 4 * (z & 1)) * band_stride_ + (y >> 1) * strides_[1] +
           (z >> 1) * strides_[2];
  }

  Word* first_;
  std::int64_t band_stride_;
  Index3 strides_;
  std::int64_t length_;
};

/// Between values and points. choose_lattice() counts the roundings here.
template <class T, class Word>
class Scale {
 public:
  using D = hn::CappedTag<T, 64 / sizeof(T)>;
  using V = hn::Vec<D>;
  static constexpr auto kLanes = static_cast<std::int64_t>(hn::MaxLanes(D()));

  explicit Scale(const Lattice& lattice)
      : origin_(all(lattice.origin)),
        unit_(all(lattice.unit)),
        inverse_(all(1 / static_cast<T>(lattice.unit))),
        lowest_(all(lattice.lowest)),
        highest_(all(lattice.highest)),
        below_bottom_(all(lattice.bottom - 1)),
        above_top_(all(lattice.top + 1)) {}

  [[nodiscard]] HWY_INLINE V values_of(const Word* points) const {
    V steps;
    if constexpr (sizeof(T) == 4) {
      steps = hn::ConvertTo(D(), load(points));
    } else {
      steps = hn::PromoteTo(D(), load(points));
    }
    return hn::Min(hn::Max(origin_ + steps * unit_, lowest_), highest_);
  }

  /// True if a sample gets no point.
  HWY_INLINE bool put_points(V values, V fill, Word* points) const {
    V steps = (values - origin_) * inverse_;
    const auto inside = hn::AndNot(values == fill, hn::And(values > lowest_, values < highest_));
    bool lacks_point = false;
    if (HWY_UNLIKELY(!hn::AllTrue(D(), inside))) {
      const auto is_lowest = values == lowest_;
      const auto is_highest = values == highest_;
      steps = hn::IfThenElse(inside, steps, all(kNoPoint<Word>));
      steps =
          hn::IfThenElse(is_lowest, below_bottom_, hn::IfThenElse(is_highest, above_top_, steps));
      lacks_point = !hn::AllTrue(D(), hn::Or(inside, hn::Or(is_lowest, is_highest)));
    }
    if constexpr (sizeof(T) == 4) {
      store(hn::NearestInt(steps), points);
    } else {
      store(hn::DemoteTo(Wide(), hn::Round(steps)), points);
    }
    return lacks_point;
  }

  static HWY_INLINE V all(double value) { return hn::Set(D(), static_cast<T>(value)); }

 private:
  using Wide = hn::Rebind<std::int32_t, D>;
  using Stored = hn::Rebind<Word, D>;

  static HWY_INLINE hn::Vec<Wide> load(const Word* from) {
    if constexpr (sizeof(Word) == 2) {
      return hn::PromoteTo(Wide(), hn::LoadU(Stored(), from));
    } else {
      return hn::LoadU(Stored(), from);
    }
  }

  static HWY_INLINE void store(hn::Vec<Wide> points, Word* to) {
    if constexpr (sizeof(Word) == 2) {
      hn::StoreU(hn::DemoteTo(Stored(), points), Stored(), to);
    } else {
      hn::StoreU(points, Stored(), to);
    }
  }

  V origin_;
  V unit_;
  V inverse_;
  V lowest_;
  V highest_;
  V below_bottom_;
  V above_top_;
};

/// Rows are made some at a time, so that they are in the cache before other vectors read them.
inline std::int64_t rows_at_once(std::int64_t length) {
  return std::max<std::int64_t>(256 / length, 1);
}

template <class T, class Word>
bool split_samples_as(const T* samples, double fill, const Level& level, Buffer& buffer) {
  using Values = Scale<T, Word>;
  const Values scale(level.lattice);
  const RowPairs<Word> pairs(level);
  const Index3 size = level.layout.fine;
  const std::int64_t most = rows_at_once(size[0]);
  Word* rows = buffer.reserve<Word>(most * size[0]);
  const auto fills = Values::all(fill);
  bool lacks_points = false;
  for (std::int64_t z = 0; z < size[2]; ++z) {
    for (std::int64_t y = 0; y < size[1]; y += most) {
      const std::int64_t count = std::min(most, size[1] - y);
      for (std::int64_t i = 0; i < count * size[0]; i += Values::kLanes) {
        lacks_points |=
            scale.put_points(hn::LoadU(typename Values::D(), samples + i), fills, rows + i);
      }
      for (std::int64_t row = 0; row < count; ++row) pairs.split(rows + row * size[0], y + row, z);
      samples += count * size[0];
    }
  }
  return lacks_points;
}

template <class T, class Word>
void join_samples_as(const Level& level, const Box box, const View out, Buffer& buffer) {
  using Values = Scale<T, Word>;
  constexpr std::int64_t kLine = 64;
  const typename Values::D d;
  const Values scale(level.lattice);
  const RowPairs<Word> pairs(level);
  const std::int64_t length = level.layout.fine[0];
  const std::int64_t width = box.size()[0];
  const std::int64_t most = rows_at_once(length);
  Word* rows = buffer.reserve<Word>(most * length);
  // The processor does not foresee the jumps between short rows of a large array.
  const std::int64_t rows_ahead = std::min<std::int64_t>(32, box.size()[1]);
  const std::int64_t ahead = rows_ahead * out.strides[1];
  const std::int64_t ahead_in_next_plane = ahead + out.strides[2] - box.size()[1] * out.strides[1];
  for (std::int64_t z = box.lo[2]; z < box.hi[2]; ++z) {
    for (std::int64_t y = box.lo[1]; y < box.hi[1]; y += most) {
      const std::int64_t count = std::min(most, box.hi[1] - y);
      for (std::int64_t row = 0; row < count; ++row) pairs.join(y + row, z, rows + row * length);
      for (std::int64_t row = 0; row < count; ++row) {
        const Word* points = rows + row * length + box.lo[0];
        std::byte* start = out.at({0, y + row - box.lo[1], z - box.lo[2]});
        const std::byte* later = y + row + rows_ahead < box.hi[1] ? start + ahead
                                 : z + 1 < box.hi[2]              ? start + ahead_in_next_plane
                                                                  : start;
        auto* values = reinterpret_cast<T*>(start);
        if (width < Values::kLanes) {
          std::array<T, Values::kLanes> few;
          hn::StoreU(scale.values_of(points), d, few.data());
          std::memcpy(start, few.data(), width * sizeof(T));
          continue;
        }
        std::int64_t x = 0;
        for (constexpr std::int64_t kStep = kLine / sizeof(T); x + kStep <= width; x += kStep) {
          __builtin_prefetch(later + x * sizeof(T), 0, 2);
          for (std::int64_t i = 0; i < kStep; i += Values::kLanes) {
            hn::StoreU(scale.values_of(points + x + i), d, values + x + i);
          }
        }
        __builtin_prefetch(later + width * sizeof(T) - 1, 0, 2);
        for (; x < width; x += Values::kLanes) {
          x = std::min(x, width - Values::kLanes);
          hn::StoreU(scale.values_of(points + x), d, values + x);
        }
      }
    }
  }
}

template <class Word>
void split_points_as(const ConstView points, const Level& level) {
  const RowPairs<Word> pairs(level);
  for (std::int64_t z = 0; z < level.layout.fine[2]; ++z) {
    for (std::int64_t y = 0; y < level.layout.fine[1]; ++y) {
      pairs.split(reinterpret_cast<const Word*>(points.at({0, y, z})), y, z);
    }
  }
}

template <class Word>
void join_points_as(const Level& level, const View out) {
  const RowPairs<Word> pairs(level);
  for (std::int64_t z = 0; z < level.layout.fine[2]; ++z) {
    for (std::int64_t y = 0; y < level.layout.fine[1]; ++y) {
      pairs.join(y, z, reinterpret_cast<Word*>(out.at({0, y, z})));
    }
  }
}

bool split_any_samples(const std::byte* samples, double fill, const Level& level, Buffer& row) {
  return with_float(level.type, [&]<class T>(T /*zero*/) {
    return with_word(level.lattice, [&]<class Word>(Word /*zero*/) {
      return split_samples_as<T, Word>(reinterpret_cast<const T*>(samples), fill, level, row);
    });
  });
}

void join_any_samples(const Level& level, const Box& box, const View& out, Buffer& row) {
  with_float(level.type, [&]<class T>(T /*zero*/) {
    with_word(level.lattice,
              [&]<class Word>(Word /*zero*/) { join_samples_as<T, Word>(level, box, out, row); });
  });
}

void split_any_points(const ConstView& points, const Level& level) {
  with_word(level.lattice,
            [&]<class Word>(Word /*zero*/) { split_points_as<Word>(points, level); });
}

void join_any_points(const Level& level, const View& out) {
  with_word(level.lattice, [&]<class Word>(Word /*zero*/) { join_points_as<Word>(level, out); });
}

}  // namespace wavepatch::detail::bands::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavepatch::detail::bands {

HWY_EXPORT(split_any_samples);
HWY_EXPORT(join_any_samples);
HWY_EXPORT(split_any_points);
HWY_EXPORT(join_any_points);

bool split_samples(const std::byte* samples, double fill, const Level& level, Buffer& row) {
  return HWY_DYNAMIC_DISPATCH(split_any_samples)(samples, fill, level, row);
}

void split_points(const ConstView& points, const Level& level) {
  HWY_DYNAMIC_DISPATCH(split_any_points)(points, level);
}

void join_samples(const Level& level, const Box& box, const View& out, Buffer& row) {
  HWY_DYNAMIC_DISPATCH(join_any_samples)(level, box, out, row);
}

void join_points(const Level& level, const View& out) {
  HWY_DYNAMIC_DISPATCH(join_any_points)(level, out);
}

}  // namespace wavepatch::detail::bands
#endif
