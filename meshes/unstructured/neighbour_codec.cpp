#include "meshes/unstructured/neighbour_codec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/codec/entropy/residuals.hpp"

namespace wavepatch::detail {
namespace {

/// Residuals are listed apart by how large their neighbours' were, so each list is evenly rough.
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
  if (centering == Centering::cell) return {cells_.offsets, cells_.connectivity, cells_.points};
  if (offsets_.empty()) {
    offsets_.resize(cells_.points + 1);
    for (const std::uint32_t point : cells_.connectivity) ++offsets_[point];
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    links_.resize(cells_.connectivity.size());
    for (auto cell = static_cast<std::uint32_t>(cells_.count()); cell-- > 0;) {
      for (const std::uint32_t point : cells_.points_of(cell)) links_[--offsets_[point]] = cell;
    }
  }
  return {offsets_, links_, cells_.count()};
}

void put_by_neighbours(Bytes& out, std::span<const std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch) {
  std::array<std::vector<std::int32_t>, kRoughnesses> lists;
  predict_in_turn(groups, [&](std::size_t sample, std::int32_t predicted, int sign, int roughness) {
    const auto value = static_cast<std::int32_t>(values[sample] - lowest);
    lists[roughness].push_back((value - predicted) * sign);
    return value;
  });
  Buffer padded;
  for (const std::vector<std::int32_t>& list : lists) {
    put_varint(out, list.size());
    if (list.empty()) continue;
    std::ranges::copy(list, padded.reserve<std::int32_t>(list.size()));
    put_residuals(out, padded.data<std::int32_t>(), list.size(), scratch);
  }
}

void get_by_neighbours(ByteReader& in, std::span<std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch) {
  Buffer residuals;
  std::int32_t* next = residuals.reserve<std::int32_t>(values.size());
  const std::int32_t* const end = next + values.size();
  std::array<std::span<const std::int32_t>, kRoughnesses> lists;
  for (std::span<const std::int32_t>& list : lists) {
    const std::uint64_t count = in.varint();
    expect(count <= static_cast<std::uint64_t>(end - next), "there are too many residuals");
    if (count > 0) get_residuals(in, next, count, scratch);
    list = {std::exchange(next, next + count), count};
  }
  predict_in_turn(groups, [&](std::size_t sample, std::int32_t predicted, int sign, int roughness) {
    std::span<const std::int32_t>& list = lists[roughness];
    expect(!list.empty(), "there are too few residuals");
    const std::int64_t value = predicted + std::int64_t{list[0]} * sign;
    expect(value >= 0 && value <= kLargestPredicted, "a residual is too large");
    list = list.subspan(1);
    values[sample] = lowest + value;
    return value;
  });
}

}  // namespace wavepatch::detail
