#include "meshes/unstructured/value_codec.hpp"

#include <cmath>

#include "core/codec/bound.hpp"
#include "core/codec/logarithms/rounding.hpp"
#include "meshes/unstructured/corner_codec.hpp"

namespace wavepatch::detail {
namespace {

enum class ValueMethod : std::uint8_t { exact, multiples, logarithms };
enum class MultiplesMethod : std::uint8_t { differences, neighbours, corners };

constexpr double kLargestMultiple = 0x1p50;
// What a value is, beside its logarithm.
constexpr std::uint8_t kNegative = 1;
constexpr std::uint8_t kZero = 2;

/// Gives each multiple its value.
template <class T>
struct Multiples {
  double step;
  T lowest;
  T highest;

  T operator()(std::int64_t multiple) const {
    return static_cast<T>(clamped<double>(static_cast<double>(multiple) * step, lowest, highest));
  }
};

/// A tolerance at the precision of the type would make the multiples longer than the values.
bool is_worth_rounding(const ValueCoding& coding) {
  if (coding.tolerance == 0 || coding.range.empty()) return false;
  const double precision = coding.type == Type::float32 ? 0x1p-23 : 0x1p-50;
  return coding.tolerance > precision * std::max(-coding.range.min, coding.range.max);
}

}  // namespace

void ValueCodec::put_exact(Bytes& out, Type type, const void* values, std::size_t count) {
  with_width(size_of(type), [&]<class Word>(Word /*zero*/) {
    std::vector<Word> words(count);
    if (count > 0) std::memcpy(words.data(), values, count * sizeof(Word));
    integers_.put_differences<Word>(out, words);
  });
}

void ValueCodec::get_exact(ByteReader& in, Type type, void* values, std::size_t count) {
  with_width(size_of(type), [&]<class Word>(Word /*zero*/) {
    std::vector<Word> words(count);
    integers_.get_differences<Word>(in, words);
    if (count > 0) std::memcpy(values, words.data(), count * sizeof(Word));
  });
}

/// Each method takes longer than the one before, so it is tried only if there is enough to gain.
void ValueCodec::put_multiples(Bytes& out, Centering centering, Neighbourhood& chunk) {
  Bytes best;
  put(best, MultiplesMethod::differences);
  integers_.put_differences<std::int64_t>(best, multiples_);
  const auto [lowest, highest] = std::ranges::minmax(multiples_);
  const std::size_t of_differences = best.size();
  const auto attempt = [&, base = lowest](MultiplesMethod method, const auto& put_residuals) {
    Bytes other;
    put(other, method);
    put_varint(other, IntegerCodec::zigzagged(base));
    put_residuals(other, multiples_, base, chunk.groups(centering), scratch_);
    if (other.size() >= best.size()) return false;
    best = std::move(other);
    return true;
  };
  if (16 * best.size() > multiples_.size() && highest - lowest <= kLargestPredicted) {
    if (chunk.may_be_lattice && have_alternating_corners(chunk.cells()))
      attempt(MultiplesMethod::corners, put_by_corners);
    if (4 * best.size() > 3 * of_differences &&
        attempt(MultiplesMethod::neighbours, put_by_neighbours))
      chunk.may_be_lattice = false;
  }
  put_bytes(out, best);
}

void ValueCodec::get_multiples(ByteReader& in, Centering centering, Neighbourhood& chunk) {
  const auto method = in.get<MultiplesMethod>();
  if (method == MultiplesMethod::differences)
    return integers_.get_differences<std::int64_t>(in, multiples_);
  if (method != MultiplesMethod::neighbours && method != MultiplesMethod::corners)
    fail(ErrorKind::unsupported, "a chunk's method needs a newer wavepatch");
  const std::int64_t lowest = IntegerCodec::unzigzagged(in.varint());
  expect(std::abs(static_cast<double>(lowest)) <= 2 * kLargestMultiple, "a multiple is too large");
  const auto get = method == MultiplesMethod::corners ? get_by_corners : get_by_neighbours;
  get(in, multiples_, lowest, chunk.groups(centering), scratch_);
}

template <class T>
void ValueCodec::encode_lossy(const ValueCoding& coding, std::span<T> values, Centering centering,
                              Neighbourhood& chunk, Bytes& out) {
  constexpr double kRounder = 0x1.8p52;
  auto tolerance = static_cast<T>(std::min<double>(coding.tolerance, Bound<T>::kLargest / 4));
  if (tolerance > coding.tolerance) tolerance = std::nextafter(tolerance, T{0});
  // The margin keeps rounding from breaking the bound, except for very large values.
  const Multiples<T> value_of{tolerance * (2 - 0x1p-7), static_cast<T>(coding.range.min),
                              static_cast<T>(coding.range.max)};
  const double inverse = 1 / value_of.step;
  const T fill = from_bits<T>(gap_value(coding.type, coding.fill));
  std::vector<std::uint32_t> places;
  std::int64_t last = 0;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    const T value = values[i];
    const double steps = value * inverse;
    bool fits = std::abs(steps) < kLargestMultiple && value != fill;
    auto multiple = static_cast<std::int64_t>(fits ? steps + kRounder - kRounder : 0);
    const bool is_inside = value > value_of.lowest && value < value_of.highest;
    // The multiple beyond an end of the range is clamped to it.
    if (!is_inside && value_of(multiple) != value) multiple += value == value_of.lowest ? -1 : 1;
    const T moved = value_of(multiple);
    fits =
        fits && moved != fill && (is_inside ? std::abs(moved - value) < tolerance : moved == value);
    if (fits) {
      values[i] = moved;
      // Exceptions repeat a multiple, so that they do not disturb the predictions.
      if (places.size() == i) std::fill_n(multiples_.begin(), i, multiple);
      last = multiple;
    } else {
      places.push_back(i);
    }
    multiples_[i] = last;
  }
  put(out, value_of.step);
  put(out, std::array{value_of.lowest, value_of.highest});
  put_multiples(out, centering, chunk);
  put_exceptions(out, coding.type, std::as_bytes(values).data(), places);
}

template <class T>
void ValueCodec::decode_lossy(ByteReader& in, std::span<T> values, Centering centering,
                              Neighbourhood& chunk) {
  const Multiples<T> value_of{in.get<double>(), in.get<T>(), in.get<T>()};
  get_multiples(in, centering, chunk);
  std::ranges::transform(multiples_, values.begin(), value_of);
  get_exceptions(in, type_of<T>(), std::as_writable_bytes(values).data());
}

void ValueCodec::put_exceptions(Bytes& out, Type type, const std::byte* values,
                                std::span<const std::uint32_t> places) {
  Bytes exceptions;
  for (const std::uint32_t place : places)
    put_bytes(exceptions, values + place * size_of(type), size_of(type));
  put_varint(out, places.size());
  integers_.put_differences<std::uint32_t>(out, places);
  put_exact(out, type, exceptions.data(), places.size());
}

void ValueCodec::get_exceptions(ByteReader& in, Type type, std::byte* values) {
  const std::size_t width = size_of(type);
  const std::uint64_t count = in.varint();
  expect(count <= multiples_.size(), "there are more exceptions than values");
  std::vector<std::uint32_t> places(count);
  Bytes exceptions(count * width);
  integers_.get_differences<std::uint32_t>(in, places);
  get_exact(in, type, exceptions.data(), count);
  for (std::size_t i = 0; i < count; ++i) {
    expect(places[i] < multiples_.size(), "an exception lies outside its chunk");
    std::memcpy(values + places[i] * width, &exceptions[i * width], width);
  }
}

void ValueCodec::encode_logarithms(const ValueCoding& coding, std::byte* values,
                                   Centering centering, Neighbourhood& chunk, Bytes& out) {
  const std::size_t count = multiples_.size();
  const auto rounded = RoundedLogarithms::of({coding.type, coding.range, coding.fill},
                                             coding.pointwise, values, count);
  put(out, rounded ? ValueMethod::logarithms : ValueMethod::exact);
  if (!rounded) return put_exact(out, coding.type, values, count);
  // Zeros repeat a multiple, so that they do not disturb the predictions.
  const auto is_zero = [](std::int64_t multiple) { return multiple == RoundedLogarithms::kZero; };
  const auto first = std::ranges::find_if_not(rounded->multiples, is_zero);
  std::int64_t last = first == rounded->multiples.end() ? 0 : *first;
  std::vector<std::uint8_t> kinds(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t multiple = rounded->multiples[i];
    kinds[i] = (rounded->is_negative(i) ? kNegative : 0) | (is_zero(multiple) ? kZero : 0);
    multiples_[i] = last = is_zero(multiple) ? last : multiple;
  }
  put(out, std::array{rounded->step, coding.range.min, coding.range.max});
  put_multiples(out, centering, chunk);
  integers_.put_differences<std::uint8_t>(out, kinds);
  put_exceptions(out, coding.type, values, rounded->exceptions);
}

void ValueCodec::decode_logarithms(ByteReader& in, Type type, std::byte* values,
                                   Centering centering, Neighbourhood& chunk) {
  RoundedLogarithms rounded{{type}, in.get<double>()};
  rounded.transform.range = {in.get<double>(), in.get<double>()};
  get_multiples(in, centering, chunk);
  std::vector<std::uint8_t> kinds(multiples_.size());
  integers_.get_differences<std::uint8_t>(in, kinds);
  rounded.multiples = multiples_;
  rounded.signs.resize(sign_words(std::ssize(kinds)));
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    rounded.set_negative(i, (kinds[i] & kNegative) != 0);
    if ((kinds[i] & kZero) != 0) rounded.multiples[i] = RoundedLogarithms::kZero;
  }
  rounded.decode(values);
  get_exceptions(in, type, values);
}

void ValueCodec::encode(const ValueCoding& coding, std::byte* values, Centering centering,
                        Neighbourhood& chunk, Bytes& out) {
  const std::size_t count = chunk.cells().count(centering);
  if (count == 0) return;
  multiples_.resize(count);
  if (coding.tolerance > 0 && coding.pointwise > 0)
    return encode_logarithms(coding, values, centering, chunk, out);
  const bool is_lossy = is_worth_rounding(coding);
  put(out, is_lossy ? ValueMethod::multiples : ValueMethod::exact);
  if (!is_lossy) return put_exact(out, coding.type, values, count);
  with_float(coding.type, [&]<class T>(T /*zero*/) {
    encode_lossy<T>(coding, {reinterpret_cast<T*>(values), count}, centering, chunk, out);
  });
}

void ValueCodec::decode(ByteReader& in, Type type, Centering centering, Neighbourhood& chunk,
                        std::byte* values) {
  const std::size_t count = chunk.cells().count(centering);
  if (count == 0) return;
  const auto method = in.get<ValueMethod>();
  if (method == ValueMethod::exact) return get_exact(in, type, values, count);
  multiples_.resize(count);
  if (method == ValueMethod::logarithms)
    return decode_logarithms(in, type, values, centering, chunk);
  if (method != ValueMethod::multiples)
    fail(ErrorKind::unsupported, "a chunk's method needs a newer wavepatch");
  with_float(type, [&]<class T>(T /*zero*/) {
    decode_lossy<T>(in, {reinterpret_cast<T*>(values), count}, centering, chunk);
  });
}

}  // namespace wavepatch::detail
