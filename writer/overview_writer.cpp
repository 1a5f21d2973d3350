#include "writer/overview_writer.hpp"

#include "core/format/overview.hpp"
#include "core/util/checksum.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::size_t kMostFilesWithout = 16;

/// For each of this rank's patches: its number, and its samples by level and component.
Bytes decode_coarsest(const StepWork& work, const FieldWork& field, int first_level) {
  const FieldInfo& info = work.info(field);
  PatchShape shape = shape_of(info, work.base_level(field));
  Scratch scratch;
  std::array<DecodedLevel, 2> levels;
  for (DecodedLevel& level : levels) level.components.resize(info.components);
  Bytes out;
  for (const auto& [number, patch] : field.encoded) {
    shape.size = work.patches(field).box(number).size();
    put(out, number);
    decode_level(shape, patch.chunks.back(), nullptr, levels[shape.base_level % 2], scratch);
    for (int k = shape.base_level; k <= work.grid(field).max_level(); ++k) {
      if (k > shape.base_level) coarsen_level(shape, levels[(k - 1) % 2], levels[k % 2], scratch);
      if (k < first_level) continue;
      for (const DecodedComponent& component : levels[k % 2].components) {
        put_bytes(out, component.samples(), shape.samples(k) * size_of(info.type));
      }
    }
  }
  return out;
}

Bytes assemble(const StepWork& work, const FieldWork& field, int first_level, ByteSpan gathered) {
  const FieldInfo& info = work.info(field);
  const std::size_t width = size_of(info.type);
  const PatchGrid patches = work.patches(field);
  Overview overview(work.grid(field), info, first_level);
  const auto for_each_array = [&](const Box& box, const auto& visit) {
    for (int k = first_level; k <= work.grid(field).max_level(); ++k) {
      for (int c = 0; c < info.components; ++c) visit(overview.view(k, c), box.at_level(k));
    }
  };
  const SampleBits gap = gap_value(info.type, shape_of(info, 0).fill);
  for_each_array(patches.extent(),
                 [&](const View& to, const Box& box) { fill_box(gap, to, box, width); });
  for (ByteReader in(gathered); !in.done();) {
    for_each_array(patches.box(in.get<std::int32_t>()), [&](const View& to, const Box& box) {
      copy_box(packed_view(in.take(box.volume() * width).data(), box, width), to, box, width);
    });
  }
  return overview.pack();
}

}  // namespace

std::uint64_t write_overview(const Ranks& ranks, StepWork& work, StepFiles& output) {
  if (work.metadata.files.size() <= kMostFilesWithout) return 0;
  std::uint64_t size = 0;
  for (const FieldWork& field : work.fields) {
    const auto level =
        Overview::choose_level(work.grid(field), work.info(field), work.base_level(field));
    if (!level) continue;
    Bytes mine;
    ranks.all_do([&] { mine = decode_coarsest(work, field, *level); });
    const Bytes gathered = ranks.concatenate(mine, false);
    ranks.first_does([&] {
      const Bytes packed = assemble(work, field, *level, gathered);
      if (size == 0) output.create(kOverviewName);
      output.write(size, packed);
      work.metadata.storage[field.grid].overviews[field.field] = {*level, size, packed.size(),
                                                                  checksum(packed)};
      size += packed.size();
    });
  }
  ranks.first_does([&] {
    if (size > 0) output.close();
  });
  return size;
}

}  // namespace wavepatch::detail
