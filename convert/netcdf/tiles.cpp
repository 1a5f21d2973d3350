#include "convert/netcdf/tiles.hpp"

#include <bit>

#include "wavepatch/support/checksum.hpp"

namespace wavepatch::convert::netcdf {

using namespace detail;

Shape tile_for(const Shape& shape, std::size_t value_bytes, bool keeps_last_axis) {
  constexpr std::size_t kTileBytes = 4 << 20;
  Slab tile = whole_slab(shape);
  for (std::int64_t& edge : tile.count) edge = std::max<std::int64_t>(edge, 1);
  while (tile.volume() * value_bytes > kTileBytes) {
    std::int64_t& longest =
        *std::max_element(tile.count.begin(), tile.count.end() - (keeps_last_axis ? 1 : 0));
    longest = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(longest - 1));
  }
  return tile.count;
}

std::uint64_t checksum_of(const VariableInfo& array, const ReadSlab& read, bool keeps_last_axis) {
  std::uint64_t sum = 0;
  for (const std::string& text : array.texts) sum = checksum(bytes_of(text), sum);
  if (array.meaning == Meaning::text) return sum;
  const std::size_t width = size_of(array.type) * array.components;
  Bytes values;
  for_each_tile(array.shape, tile_for(array.shape, width, keeps_last_axis), whole_slab(array.shape),
                [&](const Slab& tile) {
                  values.resize(tile.volume() * width);
                  read(tile, values.data());
                  sum = checksum(values, sum);
                });
  return sum;
}

}  // namespace wavepatch::convert::netcdf
