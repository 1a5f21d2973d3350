#include "writer/declare/copies.hpp"

#include "wavepatch/support/mask.hpp"
#include "writer/patches/original_patches.hpp"

namespace wavepatch::detail {
namespace {

/// Hidden samples count in no range, so the ranges hold only beside the same mask.
bool hides_the_same(const PartWork& part, const FieldWork& field) {
  const StoredSamples& stored = *field.stored;
  const auto mask = std::ranges::find_if(part.fields, [&](const FieldWork& other) {
    return other.array == field.array && is_mask(part.info(other)) &&
           part.info(other).centering == stored.info.centering;
  });
  if (mask == part.fields.end())
    return find_mask(stored.array().grid.fields, stored.info.centering) == nullptr;
  return mask->stored && &mask->stored->array() == &stored.array();
}

void take_ranges(FieldWork& field) {
  const FieldInfo& original = field.stored->info;
  field.visible_ranges = original.range;
  if (original.components > 1) field.visible_ranges.push_back(original.magnitude_range);
}

}  // namespace

void agree_on_copies(const Ranks& ranks, StepWork& work) {
  // For each field and table, the ranks that can take it whole. Last, whether there is any copy.
  std::vector<std::uint64_t> votes;
  std::uint64_t copies = 0;
  for (const PartWork& part : work.parts) {
    for (const FieldWork& field : part.fields) {
      votes.push_back(field.stored && hides_the_same(part, field) &&
                              OriginalPatches(part, field).are_all_kept()
                          ? 1
                          : 0);
      copies += field.stored ? 1 : 0;
    }
    for (const TableWork& table : part.tables) copies += votes.emplace_back(!table.stored.empty());
  }
  votes.push_back(copies);
  ranks.sum(votes);
  work.has_copies = votes.back() > 0;

  const auto all = static_cast<std::uint64_t>(ranks.size());
  auto vote = votes.begin();
  for (PartWork& part : work.parts) {
    for (FieldWork& field : part.fields) {
      field.is_moved = *vote++ == all;
      if (field.is_moved) take_ranges(field);
    }
    for (TableWork& rows : part.tables) {
      Table& table = part.part->tables[rows.number];
      const std::uint64_t givers = *vote++;
      if (givers == 0) continue;
      if (givers < all || table.info.count > 0)
        reject(table.title(), " is a copy, so every rank gives its fields, and none gives rows");
      const StoredSamples& position = *rows.stored[0];
      table.info.count = position.chunks->part().tables.at(position.numbers.at(0)).info.count;
    }
  }
}

}  // namespace wavepatch::detail
