#include <numeric>

#include "core/tables/columns.hpp"
#include "reader/tables/slice_plan.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {
namespace {

/// Few enough that a field's chunks are still in the cache when they are decoded.
constexpr std::int64_t kBatchRows = 1 << 14;

template <class Word>
void place(const std::byte* values, std::span<const std::uint32_t> chosen, std::byte* to,
           std::size_t stride) {
  if (chosen.empty()) return;
  if (stride == sizeof(Word) && chosen.back() - chosen.front() == chosen.size() - 1) {
    std::memcpy(to, values + chosen.front() * stride, chosen.size() * stride);
    return;
  }
#pragma GCC unroll 4
  for (const std::uint32_t index : chosen) {
    std::memcpy(to, values + index * sizeof(Word), sizeof(Word));
    to += stride;
  }
}

/// Chunks of one file that one thread reads, field by field.
class ChunkBatch {
 public:
  ChunkBatch(const StoredTable& table, const FileSlices& plan)
      : table_(table), plan_(plan), file_(table.file(plan.file)), layout_(file_.layout()) {}

  [[nodiscard]] bool full() const { return stored_ >= kBatchRows; }
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// If the plan has any of its rows.
  void add(std::size_t chunk) {
    const std::int64_t before = count_;
    for_each_planned(chunk, [&](const Slice& part) { count_ += part.count(); });
    if (count_ == before) return;
    chunks_.push_back(chunk);
    stored_ += layout_.chunks[chunk].count;
  }

  /// Leaves the rows that pass. Of the fields `wanted`, it keeps what it had to read.
  void filter(std::span<const Condition> conditions, std::span<const int> wanted) {
    choose_planned();
    std::map<int, std::vector<Bytes>> decoded;
    for (const Condition& condition : conditions) {
      const FieldInfo& info = table_.info().fields[condition.field];
      std::vector<Bytes>& columns = decoded[condition.field];
      if (columns.empty()) columns = decode_chosen(condition.field);
      for (std::size_t i = 0; i < chunks_.size(); ++i) {
        if (!chosen_[i].empty()) apply(condition, info, &columns[i * info.components], chosen_[i]);
      }
    }
    count_ = 0;
    for (const auto& chosen : chosen_) count_ += std::ssize(chosen);
    for (const auto& [field, columns] : decoded) {
      if (count_ == 0 || std::ranges::count(wanted, field) == 0) continue;
      const FieldInfo& info = table_.info().fields[field];
      Bytes& kept = kept_[field];
      kept.resize(count_ * info.components * size_of(info.type));
      const TableFile::Visit keep = placing(info, kept.data());
      for (std::size_t c = 0; c < columns.size(); ++c) {
        keep(c / info.components, static_cast<int>(c % info.components), columns[c].data());
      }
    }
  }

  /// Writes the rows from `first` on.
  void deliver(std::span<const int> fields, Rows& rows, std::int64_t first) {
    if (chosen_.empty()) choose_planned();
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const FieldInfo& info = table_.info().fields[fields[f]];
      std::byte* out = rows.columns[f].bytes.data() + first * info.components * size_of(info.type);
      if (const auto kept = kept_.find(fields[f]); kept != kept_.end()) {
        std::ranges::copy(kept->second, out);
      } else {
        decode(fields[f], placing(info, out));
      }
    }
    chosen_.clear();
    kept_.clear();
  }

 private:
  /// Calls `visit` with each stretch of the chunk's rows that the plan has.
  template <class Visit>
  void for_each_planned(std::size_t chunk, const Visit& visit) const {
    const ChunkShape& shape = layout_.chunks[chunk];
    std::int64_t start = 0;
    for (std::int64_t leaf = shape.first_leaf; leaf < shape.end_leaf; ++leaf) {
      const Slice stored = slice_of(shape.tier, layout_.leaves[leaf]);
      const Slice& planned = plan_.slices[leaf];
      const Slice part{start + std::max(stored.first, planned.first) - stored.first,
                       start + std::min(stored.end, planned.end) - stored.first};
      if (part.count() > 0) visit(part);
      start += stored.count();
    }
  }

  void choose_planned() {
    for (const std::size_t chunk : chunks_) {
      std::vector<std::uint32_t>& chosen = chosen_.emplace_back();
      chosen.reserve(layout_.chunks[chunk].count);
      for_each_planned(chunk, [&](const Slice& part) {
        chosen.resize(chosen.size() + part.count());
        std::iota(chosen.end() - part.count(), chosen.end(), part.first);
      });
    }
  }

  /// Visits the chunks of which rows are still chosen, by their place in chunks_.
  void decode(int field, const TableFile::Visit& visit) const {
    std::vector<std::size_t> places;
    std::vector<std::size_t> chunks;
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      if (chosen_[i].empty()) continue;
      places.push_back(i);
      chunks.push_back(chunks_[i]);
    }
    if (chunks.empty()) return;
    file_.decode(field, chunks, [&](std::size_t i, int component, const std::byte* values) {
      visit(places[i], component, values);
    });
  }

  /// By chunk and then by component.
  [[nodiscard]] std::vector<Bytes> decode_chosen(int field) const {
    const FieldInfo& info = table_.info().fields[field];
    std::vector<Bytes> columns(chunks_.size() * info.components);
    decode(field, [&](std::size_t i, int component, const std::byte* values) {
      const std::size_t bytes = layout_.chunks[chunks_[i]].count * size_of(info.type);
      columns[i * info.components + component].assign(values, values + bytes);
    });
    return columns;
  }

  static void apply(const Condition& condition, const FieldInfo& info, const Bytes* columns,
                    std::vector<std::uint32_t>& chosen) {
    const std::optional<SampleBits> fill = shape_of(info, 0).fill;
    std::vector<std::uint8_t> flags(chosen.back() + 1, 1);
    if (condition.component < info.components) {
      condition.apply(info.type, fill, columns[condition.component].data(), flags);
    } else {
      std::vector<double> norms(flags.size());
      for (int c = 0; c < info.components; ++c)
        add_squares(info.type, columns[c].data(), fill, norms);
      for (double& norm : norms) norm = std::sqrt(norm);
      condition.apply(Type::float64, std::nullopt, std::as_bytes(std::span(norms)).data(), flags);
    }
    std::size_t kept = 0;
    for (const std::uint32_t index : chosen) {
      chosen[kept] = index;
      kept += flags[index];
    }
    chosen.resize(kept);
  }

  /// Puts the chosen values into `out`, with the components side by side.
  [[nodiscard]] TableFile::Visit placing(const FieldInfo& info, std::byte* out) const {
    std::vector<std::size_t> starts{0};
    for (const auto& chosen : chosen_) starts.push_back(starts.back() + chosen.size());
    return [=, this, &info](std::size_t i, int component, const std::byte* values) {
      with_width(size_of(info.type), [&]<class Word>(Word /*zero*/) {
        const std::size_t stride = info.components * sizeof(Word);
        std::byte* to = out + starts[i] * stride + component * sizeof(Word);
        place<Word>(values, chosen_[i], to, stride);
      });
    };
  }

  const StoredTable& table_;
  const FileSlices& plan_;
  TableFile& file_;
  const TableFile::Layout& layout_;
  std::vector<std::size_t> chunks_;
  std::int64_t stored_ = 0;
  std::int64_t count_ = 0;
  /// Beside chunks_: places in each.
  std::vector<std::vector<std::uint32_t>> chosen_;
  /// By field.
  std::map<int, Bytes> kept_;
};

std::size_t row_bytes(const TableColumn& column) {
  return column.components * size_of(column.type);
}

void resize(Rows& rows, std::int64_t count) {
  for (TableColumn& column : rows.columns) column.bytes.resize(count * row_bytes(column));
  rows.count = count;
}

/// Damaged metadata may claim any count, so memory is touched in waves that double as chunks
/// decode.
void deliver_all(std::span<ChunkBatch> batches, std::span<const int> fields, int threads,
                 Rows& rows) {
  constexpr std::size_t kFirstWaveBytes = 64 << 20;
  std::vector<std::int64_t> starts{rows.count};
  for (const ChunkBatch& batch : batches) starts.push_back(starts.back() + batch.count());
  std::size_t each = 0;
  for (TableColumn& column : rows.columns) {
    each += row_bytes(column);
    if (!column.bytes.empty()) continue;
    const std::size_t bytes = starts.back() * row_bytes(column);
    if (bytes > column.bytes.max_size()) throw std::bad_alloc();
    column.bytes.reserve(bytes);
    prefer_huge_pages(column.bytes.data(), bytes);
  }
  for (std::size_t first = 0, end = 0; first < batches.size(); first = end) {
    const std::size_t room = std::max<std::size_t>(starts[first] * each, kFirstWaveBytes);
    while (end < batches.size() && (starts[end] - starts[first]) * each < room) ++end;
    resize(rows, starts[end]);
    parallel_for(end - first, threads, [&](std::size_t i, int /*worker*/) {
      batches[first + i].deliver(fields, rows, starts[first + i]);
    });
  }
}

}  // namespace

void read_slices(const StoredTable& table, std::span<const FileSlices> plan,
                 std::span<const Condition> conditions, Rows& rows) {
  std::vector<int> fields;
  fields.reserve(rows.columns.size());
  for (const TableColumn& column : rows.columns) {
    fields.push_back(table.field_number(column.name));
  }
  std::vector<ChunkBatch> batches;
  for (const FileSlices& file : plan) {
    const std::size_t chunks = table.file(file.file).layout().chunks.size();
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      if (chunk == 0 || batches.back().full()) batches.emplace_back(table, file);
      batches.back().add(chunk);
    }
  }
  if (!conditions.empty()) {
    parallel_for(batches.size(), table.threads(),
                 [&](std::size_t i, int /*worker*/) { batches[i].filter(conditions, fields); });
  }
  const std::int64_t before = rows.count;
  try {
    deliver_all(batches, fields, table.threads(), rows);
  } catch (...) {
    resize(rows, before);
    throw;
  }
}

}  // namespace wavepatch::detail
