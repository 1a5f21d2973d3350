#include "writer/patches/overview_writer.hpp"

#include "core/format/overview.hpp"
#include "wavepatch/support/checksum.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

/// For each of this rank's patches: its box, and its samples by level and component.
Bytes decode_coarsest(const PartWork& work, const FieldWork& field, int first_level) {
  const FieldInfo& info = work.info(field);
  PatchShape shape = shape_of(info, work.base_level(field));
  Scratch scratch;
  std::array<DecodedLevel, 2> levels;
  for (DecodedLevel& level : levels) level.components.resize(info.components);
  Bytes out;
  for (const auto& [number, patch] : field.encoded) {
    const Box box = work.patches(field).box(number);
    if (!work.array(field).leveled(info.centering).contains(box)) continue;
    shape.size = box.size();
    put_patch_box(out, box);
    decode_level(shape, patch.chunk(shape.base_level), nullptr, levels[shape.base_level % 2],
                 scratch);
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

}  // namespace

std::optional<int> overview_level(const PartWork& work, const FieldWork& field) {
  if (work.part->files.size() <= kMostFilesWithoutOverview) return std::nullopt;
  return Overview::choose_level(work.array(field), work.info(field));
}

void put_patch_box(Bytes& gathered, const Box& box) {
  for (int axis = 0; axis < 3; ++axis) {
    put_varint(gathered, box.lo[axis]);
    put_varint(gathered, box.size()[axis]);
  }
}

Bytes assemble_overview(const PartWork& work, const FieldWork& field, int first_level,
                        ByteSpan gathered) {
  const GridInfo& grid = work.grid(field);
  const FieldInfo& info = work.info(field);
  const std::size_t width = size_of(info.type);
  const Box extent = work.array(field).leveled(info.centering);
  const SampleBits gap = gap_value(info.type, shape_of(info, 0).fill);
  Overview overview(work.array(field), info, first_level);
  std::vector<std::pair<int, View>> arrays;
  for (int k = first_level; k <= grid.max_level(); ++k) {
    for (int c = 0; c < info.components; ++c) {
      fill_box(gap, arrays.emplace_back(k, overview.view(k, c)).second, extent.at_level(k), width);
    }
  }
  for (ByteReader in(gathered); !in.done();) {
    Box patch;
    for (int axis = 0; axis < 3; ++axis) {
      patch.lo[axis] = static_cast<std::int64_t>(in.varint());
      patch.hi[axis] = patch.lo[axis] + static_cast<std::int64_t>(in.varint());
    }
    for (const auto& [level, array] : arrays) {
      const Box box = patch.at_level(level);
      copy_box(packed_view(in.take(box.volume() * width).data(), box, width), array, box, width);
    }
  }
  return overview.pack();
}

std::uint64_t write_overview(const Ranks& ranks, PartWork& work, StepFiles& output) {
  std::uint64_t size = 0;
  for (const FieldWork& field : work.fields) {
    const std::optional<int> level = overview_level(work, field);
    if (!level) continue;
    Bytes mine;
    ranks.all_do([&] { mine = decode_coarsest(work, field, *level); });
    const Bytes gathered = gather_along_tree(ranks, std::move(mine));
    ranks.first_does([&] {
      const Bytes packed = assemble_overview(work, field, *level, gathered);
      if (size == 0) output.create(kOverviewName);
      output.write(size, packed);
      work.part->arrays[field.array].overviews[field.field] = {*level, size, packed.size(),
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
