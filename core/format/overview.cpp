#include "core/format/overview.hpp"

#include "core/codec/entropy/packer.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::int64_t kWantedBytes = 2 << 20;
constexpr std::int64_t kMostBytes = 64 << 20;

std::int64_t level_bytes(const GridInfo& grid, const FieldInfo& field, int level) {
  const std::int64_t samples = grid.geometry.extent(field.centering).at_level(level).volume();
  return samples * field.components * static_cast<std::int64_t>(size_of(field.type));
}

}  // namespace

Overview::Overview(const GridInfo& grid, const FieldInfo& field, int level)
    : extent_(grid.geometry.extent(field.centering)),
      level_(level),
      components_(field.components),
      sample_bytes_(size_of(field.type)) {
  expect(level_bytes(grid, field, level) <= kMostBytes, "an overview is too large");
  std::int64_t bytes = 0;
  for (int k = level; k <= grid.max_level(); ++k) bytes += level_bytes(grid, field, k);
  samples_.resize(bytes);
}

std::optional<int> Overview::choose_level(const GridInfo& grid, const FieldInfo& field,
                                          int base_level) {
  // Above level 2 an overview adds a fraction of a percent of the raw size.
  int level = std::max(base_level, 3);
  if (level > grid.max_level()) return std::nullopt;
  while (level < grid.max_level() && level_bytes(grid, field, level) > kWantedBytes) ++level;
  return level_bytes(grid, field, level) <= kMostBytes ? std::optional(level) : std::nullopt;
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
