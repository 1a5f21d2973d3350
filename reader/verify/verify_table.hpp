#pragma once

#include <numeric>

#include "reader/verify/findings.hpp"

namespace wavepatch::detail {

/// Checks one file of a table, and says which rows are lost.
class TableFileCheck {
 public:
  TableFileCheck(const StoredPart& stored, int table, std::size_t number, const Finding::Mesh& mesh,
                 Findings& findings)
      : table_(stored.part().tables[table].info),
        number_(number),
        file_(stored.table_file(table, number)),
        mesh_(mesh),
        findings_(findings) {}

  void run() {
    Finding whole{.file = file_.name(),
                  .mesh = mesh_,
                  .rows = table_.files[number_].count,
                  .places = {0, table_.count},
                  .bounds = table_.files[number_].box};
    if (!findings_.check(whole, [&] { file_.layout(); })) return;
    for (int field = 0; field < std::ssize(table_.fields); ++field) {
      whole.field = table_.fields[field].name;
      findings_.check({.file = whole.file, .mesh = mesh_, .field = whole.field, .aid = "ranges"},
                      [&] { file_.ranges(field); });
      if (findings_.check(whole, [&] { file_.places(field); })) check_chunks(field, whole);
    }
  }

 private:
  void check_chunks(int field, const Finding& whole) {
    constexpr std::size_t kChunksAtOnce = 64;
    const auto decode = [&](std::span<const std::size_t> some) {
      return fault_of([&] { file_.decode(field, some, [](auto... /*values*/) {}); });
    };
    std::vector<std::size_t> chunks(file_.layout().chunks.size());
    std::iota(chunks.begin(), chunks.end(), 0);
    std::vector<ChunkShape> lost;
    std::string first_cause;
    for (std::size_t first = 0; first < chunks.size(); first += kChunksAtOnce) {
      const std::span some(&chunks[first], std::min(kChunksAtOnce, chunks.size() - first));
      if (!decode(some)) continue;
      for (const std::size_t& chunk : some) {
        const std::optional<std::string> cause = decode({&chunk, 1});
        if (!cause) continue;
        if (lost.empty()) first_cause = *cause;
        lost.push_back(file_.layout().chunks[chunk]);
      }
    }
    if (!lost.empty()) findings_.add(narrowed(whole, lost), first_cause);
  }

  Finding narrowed(Finding loss, const std::vector<ChunkShape>& lost) {
    const std::vector<std::int64_t>& leaves = file_.layout().leaves;
    std::vector<std::pair<std::int64_t, Slice>> slices;
    loss.rows = 0;
    for (const ChunkShape& chunk : lost) {
      loss.rows += chunk.count;
      for (std::int64_t leaf = chunk.first_leaf; leaf < chunk.end_leaf; ++leaf) {
        const Slice slice = slice_of(chunk.tier, leaves[leaf]);
        if (slice.count() > 0) slices.emplace_back(leaf, slice);
      }
    }
    loss.places = {sample_with(1, slices) - 1, sample_with(loss.rows, slices)};
    // Without the ranges of the positions, the file's box has to do.
    std::ignore = fault_of([&] {
      const std::vector<Interval>& ranges = file_.ranges(0);
      const int axes = table_.fields[0].components;
      std::fill_n(loss.bounds.begin(), axes, Interval{});
      for (const auto& [leaf, slice] : slices) {
        for (int axis = 0; axis < axes; ++axis) {
          loss.bounds[axis].include(ranges[leaf * ranges_per_patch(axes) + axis]);
        }
      }
    });
    return loss;
  }

  /// The size of the smallest sample that has `count` of the rows in these leaves' slices.
  std::int64_t sample_with(std::int64_t count,
                           const std::vector<std::pair<std::int64_t, Slice>>& slices) {
    std::vector<std::int64_t> files;
    files.reserve(table_.files.size());
    for (const TableFileInfo& file : table_.files) files.push_back(file.count);
    std::int64_t enough = table_.count;
    for (std::int64_t too_few = 0; enough - too_few > 1;) {
      const std::int64_t size = std::midpoint(too_few, enough);
      const auto shares = share_out(share_out(size, files)[number_], file_.layout().leaves);
      std::int64_t has = 0;
      for (const auto& [leaf, slice] : slices) {
        has += std::clamp(shares[leaf], slice.first, slice.end) - slice.first;
      }
      (has >= count ? enough : too_few) = size;
    }
    return enough;
  }

  const TableInfo& table_;
  std::size_t number_;
  TableFile& file_;
  const Finding::Mesh& mesh_;
  Findings& findings_;
};

inline void check_table_overview(const StoredPart& stored, int number, const Finding::Mesh& mesh,
                                 Findings& findings) {
  const Table& table = stored.part().tables[number];
  TableFile& file = stored.table_file(number, table.overview_number());
  findings.check({.file = file.name(), .mesh = mesh, .aid = "overview"}, [&] {
    std::vector<std::size_t> chunks(file.layout().chunks.size());
    std::iota(chunks.begin(), chunks.end(), 0);
    for (int field = 0; field < std::ssize(table.info.fields); ++field) {
      file.ranges(field);
      file.decode(field, chunks, [](auto... /*values*/) {});
    }
  });
}

}  // namespace wavepatch::detail
