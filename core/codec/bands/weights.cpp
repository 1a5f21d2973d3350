#include "core/codec/bands/weights.hpp"

#include <utility>

namespace wavepatch::detail::bands {
namespace {

constexpr int kWeightBits = 6;
constexpr std::size_t kWeightBytes = 3;

}  // namespace

void LevelWeights::put(Bytes& out, std::span<const Part> parts) const {
  std::uint64_t listed = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if ((*this)[parts[i]] != kDefaultWeights) listed |= std::uint64_t{1} << i;
  }
  put_varint(out, listed);
  for (const Part& part : parts) {
    const Weights& weights = (*this)[part];
    if (weights == kDefaultWeights) continue;
    std::uint32_t bits = 0;
    for (int i = 0; i < std::ssize(weights); ++i) {
      bits |= static_cast<std::uint32_t>(weights[i] - kLeastWeights[i]) << (i * kWeightBits);
    }
    put_bytes(out, &bits, kWeightBytes);
  }
}

void LevelWeights::get(ByteReader& in, std::span<const Part> parts) {
  std::uint64_t listed = in.varint();
  expect(listed >> parts.size() == 0, "there are weights for a part that does not exist");
  for (const Part& part : parts) {
    if ((std::exchange(listed, listed >> 1) & 1) == 0) continue;
    std::uint32_t bits = 0;
    std::memcpy(&bits, in.take(kWeightBytes).data(), kWeightBytes);
    Weights& weights = (*this)[part];
    for (int i = 0; i < std::ssize(weights); ++i, bits >>= kWeightBits) {
      const int weight = kLeastWeights[i] + static_cast<int>(bits % (1 << kWeightBits));
      expect(weight <= kMostWeights[i], "a weight is too large");
      weights[i] = static_cast<std::int8_t>(weight);
    }
  }
}

}  // namespace wavepatch::detail::bands
