#include "writer/tables/chunk_encoder.hpp"

#include "core/codec/scan.hpp"
#include "core/tables/columns.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/mask.hpp"
#include "writer/tables/scattered_copy.hpp"

namespace wavepatch::detail {
namespace {

template <class Word>
void take_every(const std::byte* from, std::size_t stride, std::size_t count, std::byte* to) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(to + i * sizeof(Word), from + i * stride, sizeof(Word));
  }
}

/// A filter that is open at one end has to find them.
template <class T>
void include_infinities(const T* values, std::int64_t count, Interval& range) {
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  // The top bit is set if any exponent is all ones. Unlike a comparison, this vectorises.
  Word carries = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    carries |= (load<Word>(values + i) & std::bit_cast<Word>(kInfinity)) +
               std::bit_cast<Word>(std::numeric_limits<T>::min());
  }
  for (std::int64_t i = 0; carries >> (8 * sizeof(T) - 1) != 0 && i < count; ++i) {
    if (std::isinf(values[i])) range.include({values[i], values[i]});
  }
}

/// Returns the range of all the values, without infinities.
Interval record_leaf_ranges(const ColumnCoding& coding, const std::byte* values, std::size_t which,
                            const Leaves& leaves, const ChunkShape& chunk,
                            ChunkEncoder::EncodedField& field) {
  Interval all;
  for (std::int64_t leaf = chunk.first_leaf; leaf < chunk.end_leaf; ++leaf) {
    const std::int64_t count = slice_of(chunk.tier, leaves.sizes()[leaf]).count();
    if (count == 0) continue;
    Interval range = scan_range(coding.type, values, count, coding.fill);
    all.include(range);
    if (is_float(coding.type)) {
      with_float(coding.type, [&]<class T>(T /*zero*/) {
        include_infinities(reinterpret_cast<const T*>(values), count, range);
      });
    }
    field.leaf_ranges[leaf * field.ranges.size() + which].include(range);
    values += count * size_of(coding.type);
  }
  return all;
}

}  // namespace

void ChunkEncoder::gather(const TableWork& work, const std::byte* records, const Leaves& leaves,
                          const ChunkShape& chunk) {
  chosen_.clear();
  for (std::int64_t leaf = chunk.first_leaf; leaf < chunk.end_leaf; ++leaf) {
    const Slice slice = slice_of(chunk.tier, leaves.sizes()[leaf]);
    const std::uint32_t* numbers = leaves.records_of(leaf);
    chosen_.insert(chosen_.end(), numbers + slice.first, numbers + slice.end);
  }
  for (std::size_t c = 0; c < work.columns.size(); ++c) {
    values_[c].reserve_about(chosen_.size() * work.columns[c].width);
  }
  // The records are scattered, so a block of them is brought together before it is taken apart.
  const std::size_t stride = work.record_bytes;
  const std::size_t block = std::max<std::size_t>((16 << 10) / stride, 1);
  std::byte* together = scratch_.reserve(block * stride);
  for (std::size_t first = 0; first < chosen_.size(); first += block) {
    const std::size_t count = std::min(block, chosen_.size() - first);
    copy_scattered<std::uint32_t>({records, static_cast<std::int64_t>(stride)}, stride,
                                  std::span(chosen_).subspan(first), count, together, stride);
    for (std::size_t c = 0; c < work.columns.size(); ++c) {
      const std::byte* from = together + work.columns[c].offset;
      std::byte* to = values_[c].data() + first * work.columns[c].width;
      with_width(work.columns[c].width,
                 [=]<class Word>(Word /*zero*/) { take_every<Word>(from, stride, count, to); });
    }
  }
}

void ChunkEncoder::encode_field(const TableWork& work, std::size_t first_column, int components,
                                const Leaves& leaves, const ChunkShape& chunk) {
  const std::span columns = std::span(work.columns).subspan(first_column, components);
  EncodedField& field = fields_[columns[0].field];
  // Readers look for rows within the range of the positions, so that has the hidden ones too.
  const bool masked = work.hiding_bit != 0 && first_column != 0 && first_column != work.mask_column;
  const auto record = [&](const ColumnCoding& coding, std::byte* values, std::size_t which) {
    Interval range = record_leaf_ranges(coding, values, which, leaves, chunk, field);
    if (masked) {
      const std::span mask(values_[work.mask_column].data<std::uint8_t>(), chunk.count);
      const std::int64_t visible =
          copy_visible(values, size_of(coding.type), mask, work.hiding_bit, values);
      range = scan_range(coding.type, values, visible, coding.fill);
    }
    field.ranges[which].include(range);
  };
  std::byte* const start = field.bytes.data() + field.size;
  std::byte* end = start;
  magnitudes_.assign(columns.size() > 1 ? chunk.count : 0, 0);
  for (std::size_t c = 0; c < columns.size() && chunk.count > 0; ++c) {
    const ColumnCoding& coding = columns[c].coding;
    std::byte* values = values_[first_column + c].data();
    end = encode_column(coding, values, chunk.count, end, scratch_);
    add_squares(coding.type, values, coding.fill, magnitudes_);
    record(coding, values, c);
  }
  // Of the squares, until all chunks are done.
  if (!magnitudes_.empty()) {
    record({Type::float64}, std::as_writable_bytes(std::span(magnitudes_)).data(), columns.size());
  }
  const ByteSpan bytes(start, end);
  field.places.push_back(
      {field.size, static_cast<std::uint32_t>(bytes.size()), chunk_checksum(bytes)});
  field.size += bytes.size();
}

void ChunkEncoder::encode(const TableWork& work, const TableInfo& table, const std::byte* records,
                          const Leaves& leaves, std::span<const ChunkShape> chunks) {
  values_.resize(work.columns.size());
  fields_.resize(table.fields.size());
  for (std::size_t f = 0; f < fields_.size(); ++f) {
    const FieldInfo& info = table.fields[f];
    std::size_t room = 0;
    for (const ChunkShape& chunk : chunks) room += largest_column(info.type, chunk.count);
    EncodedField& field = fields_[f];
    field.bytes.reserve_about(room * info.components);
    field.size = 0;
    field.places.clear();
    field.ranges.assign(ranges_per_patch(info.components), {});
    field.leaf_ranges.assign(leaves.sizes().size() * field.ranges.size(), {});
  }

  for (const ChunkShape& chunk : chunks) {
    check_interruption();
    gather(work, records, leaves, chunk);
    std::size_t column = 0;
    for (const FieldInfo& info : table.fields) {
      encode_field(work, column, info.components, leaves, chunk);
      column += info.components;
    }
  }

  const auto take_root = [](Interval& range) {
    if (!range.empty()) range = {std::sqrt(range.min), std::sqrt(range.max)};
  };
  for (EncodedField& field : fields_) {
    const std::size_t each = field.ranges.size();
    if (each == 1) continue;
    take_root(field.ranges.back());
    for (std::size_t i = each - 1; i < field.leaf_ranges.size(); i += each) {
      take_root(field.leaf_ranges[i]);
    }
  }
}

}  // namespace wavepatch::detail
