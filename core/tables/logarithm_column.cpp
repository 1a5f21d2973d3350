#include "core/tables/logarithm_column.hpp"

#include <bit>

#include "core/tables/bit_packing.hpp"

namespace wavepatch::detail {
namespace {

enum class Signs : std::uint8_t { positive, negative, listed };

constexpr std::size_t kHeaderBytes = 2 + 4 * sizeof(double) + sizeof(std::uint32_t);

}  // namespace

LogarithmColumn::LogarithmColumn(const RoundedLogarithms& rounded, const std::byte* values)
    : rounded_(rounded), values_(values) {
  std::int64_t highest = RoundedLogarithms::kZero;
  std::size_t negative = 0;
  for (const std::int64_t multiple : rounded.multiples) {
    highest = std::max(highest, multiple);
    if (multiple != RoundedLogarithms::kZero) lowest_ = std::min(lowest_, multiple);
  }
  for (const std::uint64_t word : rounded.signs) negative += std::popcount(word);
  has_signs_ = negative > 0 && negative < rounded.multiples.size();
  if (highest >= lowest_) width_ = std::bit_width<std::uint64_t>(highest - lowest_ + 1);
}

std::size_t LogarithmColumn::size() const {
  const std::size_t count = rounded_.multiples.size();
  return kHeaderBytes + packed_size(count, width_) + packed_size(count, has_signs_ ? 1 : 0) +
         rounded_.exceptions.size() * (4 + size_of(rounded_.transform.type));
}

std::byte* LogarithmColumn::encode(std::byte* out) const {
  const auto append = [&](const void* bytes, std::size_t size) {
    out = std::copy_n(static_cast<const std::byte*>(bytes), size, out);
  };
  const auto add = [&](const auto& value) { append(&value, sizeof value); };
  const std::vector<std::int64_t>& multiples = rounded_.multiples;
  add(static_cast<std::uint8_t>(width_));
  const Signs of_first = rounded_.is_negative(0) ? Signs::negative : Signs::positive;
  add(has_signs_ ? Signs::listed : of_first);
  add(std::array{rounded_.step, rounded_.transform.range.min, rounded_.transform.range.max});
  add(lowest_);
  out = pack_bits(multiples.size(), width_, out, [&, lowest = lowest_](std::size_t i) {
    return multiples[i] == RoundedLogarithms::kZero ? 0 : multiples[i] - lowest + 1;
  });
  if (has_signs_) append(rounded_.signs.data(), packed_size(multiples.size(), 1));
  add(static_cast<std::uint32_t>(rounded_.exceptions.size()));
  const std::size_t width = size_of(rounded_.transform.type);
  for (const std::uint32_t place : rounded_.exceptions) {
    add(place);
    append(values_ + place * width, width);
  }
  return out;
}

void LogarithmColumn::decode(ByteReader& in, Type type, std::byte* values, std::size_t count) {
  const int width = in.get<std::uint8_t>();
  const auto signs = in.get<Signs>();
  expect(signs <= Signs::listed, "a column's signs are of no known form");
  RoundedLogarithms rounded{{type}, in.get<double>(), std::vector<std::int64_t>(count)};
  rounded.transform.range = {in.get<double>(), in.get<double>()};
  const auto lowest = in.get<std::uint64_t>();
  unpack_bits(in, count, width, [&](std::size_t i, std::uint64_t number) {
    rounded.multiples[i] =
        number == 0 ? RoundedLogarithms::kZero : static_cast<std::int64_t>(lowest + number - 1);
  });
  rounded.signs.assign(sign_words(std::ssize(rounded.multiples)),
                       signs == Signs::negative ? UINT64_MAX : 0);
  if (signs == Signs::listed) {
    std::ranges::copy(in.take(packed_size(count, 1)),
                      std::as_writable_bytes(std::span(rounded.signs)).begin());
  }
  rounded.decode(values);
  for (auto left = in.get<std::uint32_t>(); left > 0; --left) {
    const auto place = in.get<std::uint32_t>();
    expect(place < count, "an exception lies outside its chunk");
    std::ranges::copy(in.take(size_of(type)), values + place * size_of(type));
  }
}

}  // namespace wavepatch::detail
