#include "meshes/unstructured/integer_codec.hpp"

#include <bit>
#include <numeric>

namespace wavepatch::detail {

void IntegerCodec::put(Bytes& out, std::span<const std::uint64_t> numbers) {
  const std::uint64_t any =
      std::accumulate(numbers.begin(), numbers.end(), std::uint64_t{0}, std::bit_or<>());
  const auto planes = static_cast<std::uint8_t>((std::bit_width(any) + 7) / 8);
  detail::put(out, planes);
  plane_.resize(numbers.size());
  for (int plane = 0; plane < planes; ++plane) {
    std::ranges::transform(numbers, plane_.data(), [plane](std::uint64_t number) {
      return static_cast<std::byte>(number >> 8 * plane);
    });
    packer_.put(out, plane_);
  }
}

std::span<std::uint64_t> IntegerCodec::get(ByteReader& in, std::size_t count) {
  const int planes = in.get<std::uint8_t>();
  expect(planes <= 8, "a list of numbers has too many byte planes");
  numbers_.assign(count, 0);
  plane_.resize(count);
  for (int plane = 0; plane < planes; ++plane) {
    packer_.get(in, plane_);
    std::ranges::transform(numbers_, plane_, numbers_.data(),
                           [plane](std::uint64_t number, std::byte part) {
                             return number | static_cast<std::uint64_t>(part) << 8 * plane;
                           });
  }
  return numbers_;
}

}  // namespace wavepatch::detail
