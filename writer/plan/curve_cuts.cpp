#include "writer/plan/curve_cuts.hpp"

#include <algorithm>
#include <numeric>

#include "writer/plan/file_cuts.hpp"
#include "writer/plan/homes.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

/// The sizes of the patches whose home this rank is.
std::vector<std::uint64_t> sizes_at_home(const Ranks& ranks, const Homes& homes,
                                         std::vector<PlacedSize> own) {
  std::ranges::sort(own, {}, &PlacedSize::place);
  Parcels parcels;
  for (auto next = own.begin(); next != own.end();) {
    PlacedSize all_fields{next->place, 0};
    for (; next != own.end() && next->place == all_fields.place; ++next)
      all_fields.bytes += next->bytes;
    put(parcels[homes.of(all_fields.place)], all_fields);
  }
  const std::int64_t first = homes.start(ranks.rank());
  std::vector<std::uint64_t> sizes(homes.start(ranks.rank() + 1) - first);
  for (const auto& [from, bytes] : deliver(ranks, std::move(parcels))) {
    for (ByteReader in(bytes); !in.done();) {
      const auto size = in.get<PlacedSize>();
      sizes[size.place - first] += size.bytes;
    }
  }
  return sizes;
}

std::vector<std::int64_t> cut_at_homes(const Ranks& ranks, std::vector<PlacedSize> own,
                                       std::int64_t patches, const WriteOptions& options) {
  const Homes homes{patches, ranks.size()};
  const std::vector<std::uint64_t> sizes = sizes_at_home(ranks, homes, std::move(own));
  auto [before, total] =
      before_and_total(ranks, static_cast<std::int64_t>(std::reduce(sizes.begin(), sizes.end())));
  const int files = choose_file_count(options.files, total, patches, ranks.size());
  if (options.aggregation == Aggregation::patches) return cut_by_count(patches, files);

  // A patch goes to the file whose share of the bytes has its middle.
  std::vector<std::uint64_t> counts(files);
  for (const std::uint64_t size : sizes) {
    const double middle = static_cast<double>(before) + static_cast<double>(size) / 2;
    const double share = total > 0 ? middle / static_cast<double>(total) : 0;
    ++counts[std::min(static_cast<int>(share * files), files - 1)];
    before += static_cast<std::int64_t>(size);
  }
  ranks.sum(counts);
  std::vector<std::int64_t> cuts(files + 1);
  std::partial_sum(counts.begin(), counts.end(), cuts.begin() + 1);
  // A large patch may span the share of a whole file, and none may be empty.
  for (int file = 1; file < files; ++file)
    cuts[file] = std::clamp(cuts[file], cuts[file - 1] + 1, patches - (files - file));
  return cuts;
}

}  // namespace

std::vector<std::int64_t> cut_curve(const Ranks& ranks, std::vector<PlacedSize> own,
                                    std::int64_t patches, const WriteOptions& options) {
  if (patches > Homes::kMostPatchesWithout)
    return cut_at_homes(ranks, std::move(own), patches, options);
  std::vector<std::uint64_t> sizes(patches);
  for (const PlacedSize& size : own) sizes[size.place] += size.bytes;
  ranks.sum(sizes);
  const std::uint64_t bytes = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  return cut_into_files(sizes, choose_file_count(options.files, bytes, patches, ranks.size()),
                        options.aggregation);
}

}  // namespace wavepatch::detail
