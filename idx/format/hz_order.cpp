#include "idx/format/hz_order.hpp"

#include <algorithm>
#include <cstring>

namespace wavepatch::idx {

using namespace detail;

namespace {

constexpr int kMostBits = 62;

/// Calls `work` with `bytes`, as a constant for the common sizes so that copying is one move.
template <class Work>
void with_size(std::size_t bytes, const Work& work) {
  if (bytes > 8 || !std::has_single_bit(bytes)) return work(bytes);
  with_width(bytes, [&](auto word) { work(std::integral_constant<std::size_t, sizeof word>{}); });
}

}  // namespace

Box Lattice::within(const Box& box) const {
  Box inside;
  for (int axis = 0; axis < 3; ++axis) {
    const int shift = std::countr_zero(static_cast<std::uint64_t>(stride[axis]));
    inside.lo[axis] = -((first[axis] - std::max(box.lo[axis], first[axis])) >> shift);
    inside.hi[axis] = ((std::min(box.hi[axis] - 1, last[axis]) - first[axis]) >> shift) + 1;
  }
  return inside;
}

HzOrder::HzOrder(std::string mask) : mask_(std::move(mask)) {
  if (mask_.starts_with('F')) {
    fail(ErrorKind::unsupported, "bitmasks that start with F, which store each level whole, are ",
         "not supported");
  }
  if (mask_.size() < 2 || mask_[0] != 'V' ||
      mask_.find_first_not_of("0123456789", 1) != std::string::npos) {
    reject(quote(mask_), " is not a bitmask such as V012012");
  }
  if (dimensions() > 3) {
    fail(ErrorKind::unsupported, "IDX with ", dimensions(), " dimensions is not supported");
  }
  if (bits() > kMostBits) {
    fail(ErrorKind::unsupported, "the addresses take ", bits(), " bits; the limit is ", kMostBits);
  }
  strides_.assign(mask_.size(), {1, 1, 1});
  for (int digit = bits(); digit > 0; --digit) {
    strides_[digit - 1] = strides_[digit];
    strides_[digit - 1][axis(digit)] *= 2;
  }
}

HzOrder HzOrder::covering(const Index3& size, int dimensions) {
  std::string finest_first;
  for (std::int64_t covered = 1; covered < std::max({size[0], size[1], size[2]}); covered *= 2) {
    for (int axis = 2; axis >= 0; --axis) {
      if (covered < size[axis]) finest_first += static_cast<char>('0' + axis);
    }
  }
  // Readers count the dimensions by the mask, so an axis of one sample gets a digit too.
  for (int axis = 0; axis < dimensions; ++axis) {
    if (size[axis] == 1) finest_first += static_cast<char>('0' + axis);
  }
  return HzOrder('V' + std::string(finest_first.rbegin(), finest_first.rend()));
}

int HzOrder::dimensions() const {
  return *std::max_element(mask_.begin() + 1, mask_.end()) - '0' + 1;
}

Lattice HzOrder::lattice(const Span& span) const {
  // The span's addresses differ in the digits of the mask that end with this one.
  const int finest = span.address == 0 ? span.bits : level_of(span.address) - 1;
  Lattice points{span.first, span.first, strides_[finest]};
  for (int axis = 0; axis < 3; ++axis) {
    points.last[axis] += strides_[finest - span.bits][axis] - points.stride[axis];
  }
  return points;
}

template <class Copy>
void HzOrder::for_each_offset(const Span& span, const Index3& strides, const Copy& copy) const {
  // Counting up sets one bit and clears those below it: the same jump in memory each time.
  std::array<std::int64_t, kMostBits + 1> jumps;
  std::int64_t below = 0;
  for (int bit = 0; bit < span.bits; ++bit) {
    const int digit = level_of(span.address) - 1 - bit;
    const std::int64_t step = weight(digit) * strides[axis(digit)];
    jumps[bit] = step - below;
    below += step;
  }
  jumps[span.bits] = 0;
  std::int64_t offset = 0;
  for (std::uint64_t i = 0, count = span.count(); i < count; ++i) {
    copy(i, offset);
    offset += jumps[std::countr_one(i)];
  }
}

void HzOrder::gather(const Span& span, const ConstView& from, std::size_t bytes, std::byte* out,
                     std::size_t stride) const {
  const std::byte* first = from.at(span.first);
  with_size(bytes, [&](auto size) {
    for_each_offset(span, from.strides, [=](std::size_t i, std::int64_t offset) {
      std::memcpy(out + i * stride, first + offset, size);
    });
  });
}

void HzOrder::scatter(const Span& span, const std::byte* in, std::size_t bytes,
                      const View& to) const {
  std::byte* first = to.at(span.first);
  with_size(bytes, [&](auto size) {
    for_each_offset(span, to.strides, [=](std::size_t i, std::int64_t offset) {
      std::memcpy(first + offset, in + i * size, size);
    });
  });
}

}  // namespace wavepatch::idx
