#include "core/format/overview.hpp"

#include "core/codec/entropy/packer.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::int64_t kWantedBytes = 2 << 20;
constexpr std::int64_t kMostBytes = 64 << 20;

std::int64_t level_bytes(const PatchArray& array, const FieldInfo& field, int level) {
  // The box around a sparse array may have more samples than an integer holds.
  auto bytes = static_cast<double>(field.components * size_of(field.type));
  for (const std::int64_t edge : array.leveled(field.centering).at_level(level).hi)
    bytes *= static_cast<double>(edge);
  return static_cast<std::int64_t>(std::min(bytes, 0x1p50));
}

}  // namespace

Overview::Overview(const PatchArray& array, const FieldInfo& field, int level)
    : extent_(array.leveled(field.centering)),
      level_(level),
      components_(field.components),
      sample_bytes_(size_of(field.type)) {
  expect(level_bytes(array, field, level) <= kMostBytes, "an overview is too large");
  std::int64_t bytes = 0;
  for (int k = level; k <= array.grid.max_level(); ++k) bytes += level_bytes(array, field, k);
  samples_.resize(bytes);
}

std::optional<int> Overview::choose_level(const PatchArray& array, const FieldInfo& field) {
  // Above level 2 an overview adds a fraction of a percent of the raw size.
  int level = std::max(array.base_level, 3);
  if (level > array.grid.max_level()) return std::nullopt;
  while (level < array.grid.max_level() && level_bytes(array, field, level) > kWantedBytes) ++level;
  return level_bytes(array, field, level) <= kMostBytes ? std::optional(level) : std::nullopt;
}

View Overview::view(int level, int component) {
  std::int64_t before = component * extent_.at_level(level).volume();
  for (int k = level_; k < level; ++k) before += components_ * extent_.at_level(k).volume();
  return packed_view(samples_.data() + before * sample_bytes_, extent_.at_level(level),
                     sample_bytes_);
}

Bytes Overview::pack() const {
  Bytes packed;
  Packer().put(packed, samples_);
  return packed;
}

void Overview::unpack(ByteSpan packed) {
  ByteReader in(packed);
  Packer().get(in, samples_);
}

}  // namespace wavepatch::detail
