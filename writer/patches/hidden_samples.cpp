#include "writer/patches/hidden_samples.hpp"

#include "writer/patches/patch_exchange.hpp"

namespace wavepatch::detail {

HiddenSamples::HiddenSamples(const PartWork& work, const FieldWork& mask, int rank) {
  const std::uint8_t bit = hiding_bit(work.info(mask).centering);
  for_each_own_piece(mask, rank, [&](std::int32_t patch, const RankBox& piece) {
    std::vector<std::uint8_t> flags(piece.box.volume());
    pack_piece(mask, work.info(mask), piece, reinterpret_cast<std::byte*>(flags.data()));
    std::uint64_t hidden = 0;
    for (std::uint8_t& flag : flags) hidden += flag = (flag & bit) != 0 ? 1 : 0;
    if (hidden > 0) pieces_[patch].push_back({piece.box, std::move(flags)});
    count_ += hidden;
  });
}

std::vector<std::uint8_t> HiddenSamples::flags(std::int32_t patch, const Box& box) const {
  const auto found = pieces_.find(patch);
  if (found == pieces_.end()) return {};
  std::vector<std::uint8_t> flags(box.volume());
  for (const Piece& piece : found->second) {
    const Box shared = piece.box.intersection(box);
    if (shared.empty()) continue;
    copy_box(packed_view(reinterpret_cast<const std::byte*>(piece.flags.data()), piece.box, 1),
             packed_view(reinterpret_cast<std::byte*>(flags.data()), box, 1), shared, 1);
  }
  return flags;
}

}  // namespace wavepatch::detail
