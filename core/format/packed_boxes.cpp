#include "core/format/packed_boxes.hpp"

#include <array>

#include "core/codec/entropy/packer.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::size_t kNumbersPerBox = 6;
constexpr std::size_t kBytesPerBox = kNumbersPerBox * sizeof(std::uint32_t);
using BoxNumbers = std::array<std::uint32_t, kNumbersPerBox>;

/// No zstd frame of a list is shorter than the list's bytes divided by this.
constexpr std::size_t kHighestRatio = 1 << 15;

}  // namespace

Json boxes_to_json(std::span<const Box> boxes) {
  Bytes planes(boxes.size() * kBytesPerBox);
  BoxNumbers before{};
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (std::size_t n = 0; n < kNumbersPerBox; ++n) {
      const auto number =
          static_cast<std::uint32_t>(n < 3 ? boxes[i].lo[n] : boxes[i].size()[n - 3]);
      const std::uint32_t change = number - std::exchange(before[n], number);
      const std::uint32_t zigzag = (change << 1) ^ (0 - (change >> 31));
      for (std::size_t b = 0; b < 4; ++b) {
        planes[(4 * n + b) * boxes.size() + i] = static_cast<std::byte>(zigzag >> 8 * b);
      }
    }
  }
  Bytes packed;
  Packer().put(packed, planes);
  packed.resize((packed.size() + 7) / 8 * 8);
  std::string digits;
  for (ByteReader in(packed); !in.done();) digits += hex(in.get<std::uint64_t>());
  return {{"count", boxes.size()}, {"packed", std::move(digits)}};
}

std::vector<Box> boxes_from_json(const Json& json) {
  const auto count = static_cast<std::size_t>(get_integer(json.at("count"), 0, kMostListedBoxes));
  const auto& digits = json.at("packed").get_ref<const std::string&>();
  Bytes packed;
  for (std::size_t at = 0; at < digits.size(); at += 16)
    put(packed, get_hex(digits.substr(at, 16)));
  expect(count * kBytesPerBox <= packed.size() * kHighestRatio, "a list of boxes is too short");
  Bytes planes(count * kBytesPerBox);
  ByteReader in(packed);
  Packer().get(in, planes);

  std::vector<Box> boxes;
  BoxNumbers numbers{};
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t n = 0; n < kNumbersPerBox; ++n) {
      std::uint32_t zigzag = 0;
      for (std::size_t b = 0; b < 4; ++b) {
        zigzag |= static_cast<std::uint32_t>(planes[(4 * n + b) * count + i]) << 8 * b;
      }
      numbers[n] += (zigzag >> 1) ^ (0 - (zigzag & 1));
    }
    Box& box = boxes.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = static_cast<std::int32_t>(numbers[axis]);
      box.hi[axis] = box.lo[axis] + static_cast<std::int32_t>(numbers[3 + axis]);
    }
    expect(!box.empty(), "a box is empty");
  }
  return boxes;
}

}  // namespace wavepatch::detail
