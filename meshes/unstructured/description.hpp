#pragma once

#include <array>

#include "core/format/json.hpp"
#include "core/format/step_metadata.hpp"

// What the chunk lists of an unstructured mesh hold.
namespace wavepatch::detail {

/// Each has a list in all three parts. Those after the first are for pictures, and only a large
/// mesh has them. Their points and cells are samples of the true ones.
enum class Detail { cells, surface, coarse_surface, coarse_volume };
constexpr int kDetails = 4;

// The mesh's shared parts.
constexpr int kCellPart = 0;
constexpr int kPositionPart = 1;

// The streams in the part of the cells. The others have a stream for each field.
constexpr int kCellStream = 0;
constexpr int kNumberStream = 1;
constexpr int kIdStream = 2;
constexpr int kStreamsOfCells = 3;

struct ChunkSize {
  std::uint32_t points = 0;
  std::uint32_t cells = 0;
  /// Of its connectivity and its faces.
  std::uint32_t entries = 0;
};

/// What a reader needs to choose among the chunks. The summaries of each rank's chunks make one
/// entry of the last list in the part of the positions.
struct ChunkSummary {
  /// Around its points, with z at 0 in 2D.
  std::array<Interval, 3> box{};
  /// By Detail.
  std::array<ChunkSize, kDetails> sizes{};
  bool has_curved_cells = false;
  /// Its surface is not stored apart, since nothing but its cells would do.
  bool is_own_surface = false;

  [[nodiscard]] const ChunkSize& size(Detail detail) const {
    return sizes[static_cast<std::size_t>(detail)];
  }
};

void put_summary(Bytes& out, const ChunkSummary& summary);
ChunkSummary get_summary(ByteReader& in);

/// The description of the part of the cells: all of `mesh` but its name, fields and attributes.
Json describe_cells(const UnstructuredInfo& mesh);

/// How many kinds of Detail the mesh has.
inline int details_of(const MeshRecord& mesh) {
  return static_cast<int>(mesh.shared[kCellPart].part->chunk_lists.size());
}

}  // namespace wavepatch::detail
