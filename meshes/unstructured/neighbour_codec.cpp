#include "meshes/unstructured/neighbour_codec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "meshes/unstructured/residual_lists.hpp"

namespace wavepatch::detail {
namespace {

/// A residual's list follows from how large its neighbours' were.
constexpr int kRoughnesses = 12;

/// Calls `code(sample, predicted, sign, roughness)` for each sample in turn, which returns its
/// value. `sign` is the side of `predicted` on which the unrounded prediction lies.
template <class Code>
void predict_in_turn(const Neighbourhood::Groups& groups, const Code& code) {
  // Of the samples so far: their number, and the sums of their values, of how far these were from
  // their neighbours' mean, and of the size of that.
  using Sums = float __attribute__((vector_size(16)));
  struct Group {
    Sums sums;
  };
  std::vector<Group> so_far(groups.count);
  float last = 0;
  float recent_miss = 0;
  for (std::size_t sample = 0; sample + 1 < groups.offsets.size(); ++sample) {
    const std::span<const std::uint32_t> own(groups.members.data() + groups.offsets[sample],
                                             groups.members.data() + groups.offsets[sample + 1]);
    Sums near{};
    for (const std::uint32_t group : own) near += so_far[group].sums;
    const bool is_alone = near[0] == 0;
    if (is_alone) near = Sums{1, last, 0, 4 * recent_miss + 1};
    const float share = 1 / near[0];
    const float mean = near[1] * share;
    const float miss = std::min(near[3] * share, 0x1p20F);
    // The neighbours mostly lie on one side, so their mean is off as theirs were.
    const float prediction = std::clamp(mean + near[2] * share * 0.375F, 0.0F, 0x1p20F);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the format rounds just so.
    const auto predicted = static_cast<std::int32_t>(prediction + 0.5F);
    const int roughness = std::bit_width(static_cast<std::uint32_t>(1 + 2 * miss)) - 1;
    last = static_cast<float>(code(sample, predicted,
                                   prediction < static_cast<float>(predicted) ? -1 : 1,
                                   std::min(roughness, kRoughnesses - 1)));
    const float off = last - mean;
    const Sums added{1, last, is_alone ? 0 : off, is_alone ? miss / 4 : std::abs(off)};
    for (const std::uint32_t group : own) so_far[group].sums += added;
    recent_miss = recent_miss * 0.875F + std::abs(off) * 0.125F;
  }
}

}  // namespace

Neighbourhood::Groups Neighbourhood::groups(Centering centering) {
  // In VTK's order, these alternate along every edge of a hexahedron or a quad.
  const auto sign_at = [](std::size_t place) -> std::int8_t {
    return ((place ^ place >> 2) & 1) == 0 ? 1 : -1;
  };
  std::vector<std::int8_t>& signs = signs_[static_cast<int>(centering)];
  const bool is_new = signs.empty();
  signs.resize(cells_.connectivity.size());
  if (centering == Centering::cell) {
    for (std::size_t cell = 0; is_new && cell < cells_.count(); ++cell) {
      for (std::size_t place = 0; place < cells_.points_of(cell).size(); ++place)
        signs[cells_.offsets[cell] + place] = sign_at(place);
    }
    return {cells_.offsets, cells_.connectivity, signs, cells_.points};
  }
  if (is_new) {
    offsets_.assign(cells_.points + 1, 0);
    for (const std::uint32_t point : cells_.connectivity) ++offsets_[point];
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    links_.resize(cells_.connectivity.size());
    for (auto cell = static_cast<std::uint32_t>(cells_.count()); cell-- > 0;) {
      const std::span<const std::uint32_t> points = cells_.points_of(cell);
      for (std::size_t place = points.size(); place-- > 0;) {
        const std::uint32_t link = --offsets_[points[place]];
        links_[link] = cell;
        signs[link] = sign_at(place);
      }
    }
  }
  return {offsets_, links_, signs, cells_.count()};
}

void put_by_neighbours(Bytes& out, std::span<const std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch) {
  std::array<std::vector<std::int32_t>, kRoughnesses> lists;
  predict_in_turn(groups, [&](std::size_t sample, std::int32_t predicted, int sign, int roughness) {
    const auto value = static_cast<std::int32_t>(values[sample] - lowest);
    lists[roughness].push_back((value - predicted) * sign);
    return value;
  });
  put_residual_lists(out, lists, scratch);
}

void get_by_neighbours(ByteReader& in, std::span<std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch) {
  StoredResiduals<kRoughnesses> residuals(in, values.size(), scratch);
  predict_in_turn(groups, [&](std::size_t sample, std::int32_t predicted, int sign, int roughness) {
    const std::int64_t value = predicted + residuals.next_of(roughness) * sign;
    expect(value >= 0 && value <= kLargestPredicted, "a residual is too large");
    values[sample] = lowest + value;
    return value;
  });
}

}  // namespace wavepatch::detail
