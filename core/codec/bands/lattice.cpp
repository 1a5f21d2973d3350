#include "core/codec/bands/lattice.hpp"

#include "core/codec/rough_log.hpp"

namespace wavepatch::detail::bands {
namespace {

/// The differences of points, and a bin on top, have to fit a word.
constexpr std::int32_t kMostNarrowPoints = 32000;
constexpr std::int32_t kMostWidePoints = 1 << 29;
constexpr int kLargestBin = 63;
constexpr int kLargestWideBin = 31;
/// Predictions are rounded to points, which costs little while a typical residual has this many.
constexpr double kLeastPointsPerResidual = 12;
constexpr std::uint8_t kWideFlag = 1 << 7;

/// The largest odd bin up to `limit` with which that many bins take at most `points`, or less
/// than 1.
int largest_bin(double bins, std::int32_t points, int limit) {
  const auto most = static_cast<int>(std::min<double>(points / (bins + 4), limit));
  return (most - 1) | 1;
}

/// The first point from -kMostWidePoints on whose value, before clamping, is not `below`.
template <class T, class Below>
std::int32_t first_point_not(T origin, T unit, const Below& below) {
  std::int32_t first = -kMostWidePoints;
  for (std::int32_t leap = kMostWidePoints; leap > 0; leap /= 2) {
    if (below(origin + static_cast<T>(first + leap - 1) * unit)) first += leap;
  }
  return first;
}

}  // namespace

template <class T>
std::optional<Lattice> choose_lattice(const Bound<T>& bound, T origin, double roughness) {
  if (bound.largest_magnitude() > Bound<T>::kLargest / 16) return std::nullopt;
  const double tolerance = std::min(bound.tolerance, Bound<T>::kLargest / 16);
  // A subnormal unit would be rounded too coarsely.
  if (tolerance < 1024 * std::numeric_limits<T>::min()) return std::nullopt;
  // Each rounding errs by half an epsilon of its result. Three find a sample's point and one gives
  // the point's distance from the origin, all of the size of the range. One more adds the origin.
  const double range = double{bound.highest} - bound.lowest;
  const double rounding =
      1.01 * Bound<T>::kEpsilon * (2 * range + bound.largest_magnitude() / 2.0 + 4 * tolerance);
  if (rounding > tolerance / 16) return std::nullopt;
  const double step = 2 * (tolerance - rounding);

  Lattice lattice{.origin = origin, .lowest = bound.lowest, .highest = bound.highest};
  // The search below may shrink the unit by this much.
  constexpr double kLeastShare = 0.99;
  const double bins = range / step / kLeastShare;
  const auto suffices = [&](int bin) {
    return bin > 0 && rough_log2(bin) + roughness >= rough_log2(kLeastPointsPerResidual);
  };
  lattice.bin = largest_bin(bins, kMostNarrowPoints, kLargestBin);
  lattice.is_wide = !suffices(lattice.bin);
  if (lattice.is_wide) lattice.bin = largest_bin(bins, kMostWidePoints, kLargestWideBin);
  if (!suffices(lattice.bin)) return std::nullopt;

  for (const double share : {1.0, 0.999, 0.9973, 0.9941, kLeastShare}) {
    const auto unit = static_cast<T>(step * share / lattice.bin);
    if (bound.fill > bound.lowest && bound.fill < bound.highest) {
      const std::int32_t next = first_point_not(origin, unit, [&](T v) { return v < bound.fill; });
      if (origin + static_cast<T>(next) * unit == bound.fill) continue;
    }
    lattice.unit = unit;
    lattice.bottom =
        std::min(first_point_not(origin, unit, [&](T v) { return v <= bound.lowest; }) - 1, 0);
    lattice.top =
        std::max(first_point_not(origin, unit, [&](T v) { return v < bound.highest; }), 0);
    return lattice;
  }
  return std::nullopt;
}

template std::optional<Lattice> choose_lattice(const Bound<float>&, float, double);
template std::optional<Lattice> choose_lattice(const Bound<double>&, double, double);

void put_lattice(Bytes& out, const Lattice& lattice, Type type) {
  put(out, static_cast<std::uint8_t>(lattice.bin | (lattice.is_wide ? kWideFlag : 0)));
  put_varint(out, -lattice.bottom);
  put_varint(out, lattice.top);
  with_float(type, [&]<class T>(T /*zero*/) {
    for (const double value : {lattice.lowest, lattice.highest, lattice.unit, lattice.origin}) {
      put(out, static_cast<T>(value));
    }
  });
}

Lattice get_lattice(ByteReader& in, Type type) {
  const auto bin = in.get<std::uint8_t>();
  Lattice lattice{.is_wide = (bin & kWideFlag) != 0, .bin = bin & ~kWideFlag};
  const std::uint64_t most = lattice.is_wide ? kMostWidePoints : kMostNarrowPoints;
  const std::uint64_t below = in.varint();
  const std::uint64_t above = in.varint();
  expect(below <= most && above <= most, "a lattice has too many points");
  lattice.bottom = -static_cast<std::int32_t>(below);
  lattice.top = static_cast<std::int32_t>(above);
  with_float(type, [&]<class T>(T /*zero*/) {
    for (double* value : {&lattice.lowest, &lattice.highest, &lattice.unit, &lattice.origin}) {
      *value = in.get<T>();
    }
  });
  return lattice;
}

}  // namespace wavepatch::detail::bands
