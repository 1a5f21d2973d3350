#include "core/tables/column_codec.hpp"

#include <bit>

#include "core/codec/bound.hpp"
#include "core/tables/bit_packing.hpp"
#include "core/tables/logarithm_column.hpp"
#include "core/tables/quantiser.hpp"

namespace wavepatch::detail {
namespace {

enum class ColumnMethod : std::uint8_t { plain, offsets, signed_offsets, multiples, logarithms };

template <class T>
std::byte* write(std::byte* out, T value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

template <class Word>
constexpr Word kTopBit = Word{1} << (8 * sizeof(Word) - 1);

/// Lossless. A value's bits are `lowest` + (offset << `shift`), wrapping. Floats of both signs lie
/// far apart as bits, so then the sign is stored below the offset of the magnitude.
template <class Word>
class Offsets {
 public:
  Offsets(const Word* values, std::size_t count, Type type) : values_(values), count_(count) {
    Word differing = 0;
    for (std::size_t i = 0; i < count; ++i) differing |= values[i] ^ values[0];
    apart_ = is_float(type) && (differing & kTopBit<Word>) != 0;
    kept_ = apart_ ? kTopBit<Word> - 1 : std::numeric_limits<Word>::max();
    const bool is_signed = with_type(type, []<class T>(T) { return std::is_signed_v<T>; });
    const Word bias = is_signed && !is_float(type) ? kTopBit<Word> : 0;
    Word lowest = std::numeric_limits<Word>::max();
    Word highest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Word key = (values[i] & kept_) ^ bias;
      lowest = std::min(lowest, key);
      highest = std::max(highest, key);
    }
    lowest_ = lowest ^ bias;
    shift_ = highest == lowest ? 0 : std::countr_zero(differing);
    width_ = std::bit_width<Word>((highest - lowest) >> shift_) + (apart_ ? 1 : 0);
  }

  [[nodiscard]] std::size_t size() const { return 3 + sizeof(Word) + packed_size(count_, width_); }

  std::byte* encode(std::byte* out) const {
    out = write(out, apart_ ? ColumnMethod::signed_offsets : ColumnMethod::offsets);
    out = write(write<std::uint8_t>(write<std::uint8_t>(out, width_), shift_), lowest_);
    // A copy, since writing bytes could change the members as far as the compiler knows.
    return pack_bits(count_, width_, out, [*this](std::size_t i) {
      const std::uint64_t offset = static_cast<Word>((values_[i] & kept_) - lowest_) >> shift_;
      return apart_ ? offset << 1 | values_[i] / kTopBit<Word> : offset;
    });
  }

  static void decode(ByteReader& in, bool apart, Word* values, std::size_t count) {
    const int width = in.get<std::uint8_t>();
    const int shift = in.get<std::uint8_t>();
    const auto lowest = in.get<Word>();
    expect(shift < 64, "packed numbers are shifted too far");
    const std::uint64_t signs = apart ? 1 : 0;
    unpack_bits(in, count, width, [=](std::size_t i, std::uint64_t number) {
      values[i] = (lowest + (number >> signs << shift)) | (number & signs) * kTopBit<Word>;
    });
  }

 private:
  const Word* values_;
  std::size_t count_;
  bool apart_;
  Word kept_;
  Word lowest_;
  int shift_;
  int width_;
};

/// Lossy: multiples of a step, and then the values that have none, each after its place.
template <class T>
class Multiples {
 public:
  Multiples(const ColumnCoding& coding, T* values, std::size_t count, Buffer& scratch)
      : quantiser_(coding),
        values_(values),
        multiples_(scratch.reserve<std::int64_t>(count), count) {
    std::int64_t highest = INT64_MIN;
    for (std::size_t i = 0; i < count; ++i) {
      multiples_[i] = quantiser_.snap(values[i]).value_or(kNone);
      if (multiples_[i] == kNone) {
        ++exceptions_;
        continue;
      }
      lowest_ = std::min(lowest_, multiples_[i]);
      highest = std::max(highest, multiples_[i]);
    }
    if (exceptions_ < count) width_ = std::bit_width<std::uint64_t>(highest - lowest_);
  }

  [[nodiscard]] std::size_t size() const {
    return 22 + packed_size(multiples_.size(), width_) + exceptions_ * (4 + sizeof(T));
  }

  [[nodiscard]] std::size_t exceptions() const { return exceptions_; }

  std::byte* encode(std::byte* out) const {
    out = write<std::uint8_t>(write(out, ColumnMethod::multiples), width_);
    out = write(write(out, quantiser_.step()), lowest_);
    out = pack_bits(multiples_.size(), width_, out, [*this](std::size_t i) {
      return multiples_[i] == kNone ? 0 : multiples_[i] - lowest_;
    });
    out = write(out, exceptions_);
    for (std::uint32_t i = 0; i < multiples_.size() && exceptions_ > 0; ++i) {
      if (multiples_[i] == kNone) out = write(write(out, i), bits_at(i));
    }
    return out;
  }

  static void decode(ByteReader& in, T* values, std::size_t count) {
    const int width = in.get<std::uint8_t>();
    const auto step = in.get<double>();
    const auto lowest = in.get<std::uint64_t>();
    unpack_bits(in, count, width, [=](std::size_t i, std::uint64_t number) {
      values[i] = Quantiser<T>::value_of(static_cast<std::int64_t>(lowest + number), step);
    });
    for (auto left = in.get<std::uint32_t>(); left > 0; --left) {
      const auto place = in.get<std::uint32_t>();
      expect(place < count, "an exception lies outside its chunk");
      std::memcpy(values + place, in.take(sizeof(T)).data(), sizeof(T));
    }
  }

 private:
  static constexpr std::int64_t kNone = INT64_MAX;

  [[nodiscard]] auto bits_at(std::size_t i) const {
    return load<std::array<std::byte, sizeof(T)>>(values_ + i);
  }

  Quantiser<T> quantiser_;
  const T* values_;
  std::span<std::int64_t> multiples_;
  std::int64_t lowest_ = kNone;
  int width_ = 0;
  std::uint32_t exceptions_ = 0;
};

/// Null if the bits of the rounded values are smaller.
std::byte* encode_pointwise(const ColumnCoding& coding, std::byte* values, std::size_t count,
                            std::byte* out) {
  const auto rounded = RoundedLogarithms::of({coding.type, coding.range, coding.fill},
                                             coding.pointwise, values, count);
  if (!rounded) return nullptr;
  const LogarithmColumn lossy(*rounded, values);
  const std::size_t exact_size = with_width(size_of(coding.type), [&]<class Word>(Word /*zero*/) {
    return Offsets<Word>(reinterpret_cast<const Word*>(values), count, coding.type).size();
  });
  if (1 + lossy.size() >= std::min(exact_size, largest_column(coding.type, count))) return nullptr;
  return lossy.encode(write(out, ColumnMethod::logarithms));
}

}  // namespace

std::byte* encode_column(const ColumnCoding& coding, std::byte* values, std::size_t count,
                         std::byte* out, Buffer& scratch) {
  const std::size_t plain_size = largest_column(coding.type, count);
  const auto plain = [&] {
    return std::copy_n(values, plain_size - 1, write(out, ColumnMethod::plain));
  };
  if (coding.codec == Codec::none) return plain();
  if (coding.tolerance > 0 && coding.pointwise > 0) {
    if (std::byte* end = encode_pointwise(coding, values, count, out)) return end;
  } else if (coding.tolerance > 0) {
    std::byte* end = with_float(coding.type, [&]<class T>(T /*zero*/) {
      const Multiples<T> lossy(coding, reinterpret_cast<T*>(values), count, scratch);
      // Near the values' precision, or with many exceptions, their bits may well be smaller.
      using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
      const bool surely_smaller =
          4 * lossy.size() < 3 * plain_size && lossy.exceptions() <= count / 16;
      const bool smaller =
          surely_smaller ||
          lossy.size() <
              std::min(
                  plain_size,
                  Offsets<Word>(reinterpret_cast<const Word*>(values), count, coding.type).size());
      return smaller ? lossy.encode(out) : nullptr;
    });
    if (end != nullptr) return end;
  }
  return with_width(size_of(coding.type), [&]<class Word>(Word /*zero*/) {
    const Offsets<Word> exact(reinterpret_cast<const Word*>(values), count, coding.type);
    return exact.size() < plain_size ? exact.encode(out) : plain();
  });
}

const std::byte* decode_column(ByteReader& in, Type type, std::size_t count, Buffer& scratch) {
  const auto method = in.get<ColumnMethod>();
  if (method == ColumnMethod::plain) return in.take(count * size_of(type)).data();
  if (method > ColumnMethod::logarithms) {
    fail(ErrorKind::unsupported, "it uses a method that this version does not know");
  }
  if (method == ColumnMethod::logarithms) {
    LogarithmColumn::decode(in, type, scratch.reserve(count * size_of(type)), count);
  } else if (method == ColumnMethod::multiples) {
    with_float(type, [&]<class T>(T /*zero*/) {
      Multiples<T>::decode(in, scratch.reserve<T>(count), count);
    });
  } else {
    with_width(size_of(type), [&]<class Word>(Word /*zero*/) {
      Offsets<Word>::decode(in, method == ColumnMethod::signed_offsets,
                            scratch.reserve<Word>(count), count);
    });
  }
  return scratch.data();
}

}  // namespace wavepatch::detail
