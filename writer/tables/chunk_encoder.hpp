#pragma once

#include "core/format/file_index.hpp"
#include "core/tables/sample_order.hpp"
#include "writer/tables/leaves.hpp"

namespace wavepatch::detail {

/// Encodes consecutive chunks of a file, for all fields. Each thread has one, and keeps it from
/// file to file.
class ChunkEncoder {
 public:
  struct EncodedField {
    /// Its chunks, one after the other; the offsets count from here.
    Buffer bytes;
    std::size_t size = 0;
    std::vector<ChunkPlace> places;
    /// By leaf, and then by component and for the magnitude. Infinities count.
    std::vector<Interval> leaf_ranges;
    /// The same over all leaves, without infinities and hidden rows.
    std::vector<Interval> ranges;
  };

  void encode(const TableWork& work, const TableInfo& table, const std::byte* records,
              const Leaves& leaves, std::span<const ChunkShape> chunks);
  [[nodiscard]] const EncodedField& field(std::size_t number) const { return fields_[number]; }

 private:
  void gather(const TableWork& work, const std::byte* records, const Leaves& leaves,
              const ChunkShape& chunk);
  void encode_field(const TableWork& work, std::size_t first_column, int components,
                    const Leaves& leaves, const ChunkShape& chunk);

  std::vector<EncodedField> fields_;
  std::vector<std::uint32_t> chosen_;
  /// By column, of the chunk at hand.
  std::vector<Buffer> values_;
  std::vector<double> magnitudes_;
  Buffer scratch_;
};

}  // namespace wavepatch::detail
