#include "meshes/unstructured/corner_codec.hpp"

#include <bit>

#include "meshes/unstructured/residual_lists.hpp"

namespace wavepatch::detail {
namespace {

/// For predictions from no sample, an edge, a face and a solid.
constexpr int kStencils = 4;

/// Calls `code(sample, predicted, stencil)` for each sample in turn, which returns its value.
template <class Code>
void predict_from_corners(const Neighbourhood::Groups& groups, const Code& code) {
  // Of a group's samples so far. The sum wraps, since a group may have millions.
  struct Known {
    std::uint32_t signed_sum;
    std::int32_t signs;
    std::uint32_t count;
  };
  std::vector<Known> known(groups.count);
  std::int32_t last = 0;
  for (std::size_t sample = 0; sample + 1 < groups.offsets.size(); ++sample) {
    const std::uint32_t first = groups.offsets[sample];
    const std::uint32_t end = groups.offsets[sample + 1];
    std::uint32_t most = 0;
    std::int32_t predicted = last;
    for (std::uint32_t i = first; i < end; ++i) {
      const Known& group = known[groups.members[i]];
      // Only if the signs cancel is a constant predicted as itself.
      if (group.signs + groups.signs[i] != 0 || group.count <= most) continue;
      most = group.count;
      predicted = static_cast<std::int32_t>(group.signed_sum * -groups.signs[i]);
    }
    last = code(sample, std::clamp<std::int32_t>(predicted, 0, kLargestPredicted),
                std::min<int>(std::bit_width(most), kStencils - 1));
    for (std::uint32_t i = first; i < end; ++i) {
      Known& group = known[groups.members[i]];
      group.signed_sum += last * groups.signs[i];
      group.signs += groups.signs[i];
      ++group.count;
    }
  }
}

}  // namespace

bool have_alternating_corners(const ChunkCells& cells) {
  const auto alternates = [](CellType type) {
    return type == CellType::hexahedron || type == CellType::quad;
  };
  return 2 * std::ranges::count_if(cells.types, alternates) > std::ssize(cells.types);
}

void put_by_corners(Bytes& out, std::span<const std::int64_t> values, std::int64_t lowest,
                    const Neighbourhood::Groups& groups, Buffer& scratch) {
  std::array<std::vector<std::int32_t>, kStencils> lists;
  predict_from_corners(groups, [&](std::size_t sample, std::int32_t predicted, int stencil) {
    const auto value = static_cast<std::int32_t>(values[sample] - lowest);
    lists[stencil].push_back(value - predicted);
    return value;
  });
  put_residual_lists(out, lists, scratch);
}

void get_by_corners(ByteReader& in, std::span<std::int64_t> values, std::int64_t lowest,
                    const Neighbourhood::Groups& groups, Buffer& scratch) {
  StoredResiduals<kStencils> residuals(in, values.size(), scratch);
  predict_from_corners(groups, [&](std::size_t sample, std::int32_t predicted, int stencil) {
    const std::int64_t value = predicted + residuals.next_of(stencil);
    expect(value >= 0 && value <= kLargestPredicted, "a residual is too large");
    values[sample] = lowest + value;
    return static_cast<std::int32_t>(value);
  });
}

}  // namespace wavepatch::detail
