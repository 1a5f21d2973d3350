#pragma once

#include <mutex>

#include "meshes/unstructured/chunk_cells.hpp"
#include "meshes/unstructured/description.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/unstructured.hpp"

namespace wavepatch::detail {

struct LoadedChunk {
  ChunkCells cells;
  /// By centering. Cells have numbers, and both have ids, only in Detail::cells.
  std::array<std::vector<std::int64_t>, 2> numbers;
  std::array<std::vector<std::int64_t>, 2> ids;
  /// For each field that was asked for, one whole component after the other.
  std::vector<Bytes> columns;
};
using ChunkPtr = std::shared_ptr<const LoadedChunk>;

/// The chunks of an unstructured mesh. Thread-safe.
class StoredMesh {
 public:
  /// `place` is among the step's meshes.
  StoredMesh(std::shared_ptr<const StoredStep> step, std::size_t place);
  static const StoredMesh& of(const UnstructuredMesh& mesh) { return *mesh.stored_; }

  [[nodiscard]] const UnstructuredInfo& info() const { return *info_; }
  [[nodiscard]] bool has_pictures() const { return details_of(record_) > 1; }
  /// In `info().fields`. Throws if there is none.
  [[nodiscard]] int field_number(std::string_view name) const;

  /// By chunk. They are read when they are first needed.
  [[nodiscard]] const std::vector<ChunkSummary>& summaries() const;
  /// Of the stored values: by component, and for several of the magnitude.
  [[nodiscard]] std::span<const Interval> ranges(int field, std::int64_t chunk) const;

  /// The chunks rise.
  [[nodiscard]] std::vector<ChunkPtr> load(Detail detail, std::span<const std::int64_t> chunks,
                                           std::span<const int> fields) const;

 private:
  /// The list, and the field's stream in it.
  [[nodiscard]] std::pair<const StoredChunks&, int> stream_of(int field, Detail detail) const;
  void load_batch(Detail detail, std::span<const std::int64_t> chunks, std::span<const int> fields,
                  std::span<ChunkPtr> out) const;

  std::shared_ptr<const StoredStep> step_;
  const MeshRecord& record_;
  const UnstructuredInfo* info_;
  mutable std::mutex mutex_;
  mutable std::optional<std::vector<ChunkSummary>> summaries_;
};

}  // namespace wavepatch::detail
