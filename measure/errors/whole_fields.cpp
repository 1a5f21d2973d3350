#include "measure/errors/whole_fields.hpp"

#include <set>

#include "core/geometry/patch_grid.hpp"
#include "measure/errors/meter.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// Those of a regular grid of tiles that meet the boxes, in row order.
std::vector<Box> tiles_of(const BoxList& boxes, Index3 tile, std::size_t tuple_bytes) {
  constexpr std::int64_t kTileBytes = 16 << 20;
  constexpr std::int64_t kLongestTile = 4096;
  if (boxes.empty()) return {};
  const Index3 size = boxes.hull().size();
  // Files are read in bands along x, and a dataset decodes a band's patches on several threads.
  const auto section = static_cast<std::int64_t>(std::min(tile[1], size[1]) *
                                                 std::min(tile[2], size[2]) * tuple_bytes);
  const std::int64_t longest = size[1] * size[2] == 1 ? 16 * kLongestTile : kLongestTile;
  while (boxes.size() == 1 && tile[0] < longest && 2 * tile[0] * section <= kTileBytes)
    tile[0] *= 2;

  std::set<Box, decltype(&in_row_order)> tiles(&in_row_order);
  for (const Box& box : boxes) {
    for_each_index(coarsened(box, tile), [&](const Index3& at) {
      const Box whole = refined({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, tile);
      tiles.insert(whole.intersection(boxes.hull()));
    });
  }
  return {tiles.begin(), tiles.end()};
}

}  // namespace

Tally tally_field(const FieldPair& pair, const std::vector<double>& bounds, Index3 patch,
                  const std::function<void(double)>& progress) {
  for (std::int64_t& edge : patch) edge = std::clamp<std::int64_t>(edge, 64, 256);
  const FieldInfo& info = pair.original.info();
  const std::size_t width = std::max(size_of(info.type), size_of(pair.other.info().type));
  const std::vector<Layer>& layers = pair.original.layers;
  Meter meter(pair.original, pair.other.info(), bounds, pair.rules);
  std::array<Buffer, 2> buffers;
  for (int layer = 0; layer < std::ssize(layers); ++layer) {
    const std::vector<Box> tiles = tiles_of(layers[layer].boxes, patch, width * info.components);
    for (std::size_t t = 0; t < tiles.size(); ++t) {
      check_interruption();
      const std::byte* original = pair.original.read_values(layer, tiles[t], buffers[0]);
      const std::byte* other = pair.other.read_values(layer, tiles[t], buffers[1]);
      meter.add(layer, tiles[t], original, other,
                flags_of(pair.original, pair.mask, layer, tiles[t]));
      const double part = static_cast<double>(t + 1) / static_cast<double>(tiles.size());
      if (progress) progress((layer + part) / static_cast<double>(layers.size()));
    }
  }
  return meter.tally();
}

std::vector<RowErrors> errors_by_row(const FieldPair& pair) {
  std::vector<Decoded> original = decode_rows(pair.original);
  std::vector<Decoded> other = decode_rows(pair.other);
  const Box all = row_of(pair.original.rows());
  const auto flags =
      all.empty() ? std::vector<std::uint8_t>() : flags_of(pair.original, pair.mask, 0, all);
  std::vector<RowErrors> components;
  for (std::size_t c = 0; c < original.size(); ++c) {
    RowErrors& found =
        components.emplace_back(RowErrors{std::move(original[c].high), std::move(other[c].high)});
    for (std::size_t i = 0; i < found.errors.size(); ++i) {
      const double error = found.errors[i] - found.values[i];
      const bool counts = std::isfinite(error) &&
                          (original[c].marked[i] | other[c].marked[i]) == 0 &&
                          (flags.empty() || flags[i] == kCounts);
      found.errors[i] = counts ? error : NAN;
    }
  }
  return components;
}

SlopeSums slopes_in_cells(const FieldPair& pair, const Cells& cells, const Samples& position) {
  const std::vector<RowErrors> components = errors_by_row(pair);
  const std::vector<Decoded> axes = decode_rows(position);
  SlopeSums sums;
  for (std::int64_t cell = 0; cell < cells.count(); ++cell) {
    for (std::int64_t entry = cells.offsets[cell] + 1; entry < cells.offsets[cell + 1]; ++entry) {
      const std::int64_t from = cells.connectivity[entry - 1];
      const std::int64_t to = cells.connectivity[entry];
      double squared = 0;
      for (const Decoded& axis : axes) squared += std::pow(axis.high[to] - axis.high[from], 2);
      if (squared == 0) continue;
      const double inverse = 1 / std::sqrt(squared);
      for (const RowErrors& one : components) {
        sums.add((one.values[to] - one.values[from]) * inverse,
                 (one.errors[to] - one.errors[from]) * inverse);
      }
    }
  }
  return sums;
}

}  // namespace wavepatch::measure
