#pragma once

#include "meshes/unstructured/chunk_cells.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

// Predicts small integers on a chunk's points or cells from their neighbours that came before.
namespace wavepatch::detail {

/// Points are neighbours if they share a cell, and cells if they share a point.
class Neighbourhood {
 public:
  /// Sample i belongs to the groups from `members[offsets[i]]` up to `members[offsets[i + 1]]`.
  struct Groups {
    std::span<const std::uint32_t> offsets;
    std::span<const std::uint32_t> members;
    /// For each of the members, 1 or -1 by the point's place in the cell.
    std::span<const std::int8_t> signs;
    std::size_t count;
  };

  explicit Neighbourhood(const ChunkCells& cells) : cells_(cells) {}
  [[nodiscard]] const ChunkCells& cells() const { return cells_; }
  Groups groups(Centering centering);

  /// Until neighbours have predicted a field better than corners, which saves trying both each
  /// time.
  bool may_be_lattice = true;

 private:
  const ChunkCells& cells_;
  /// The cells of each point, once they are needed.
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint32_t> links_;
  /// By centering.
  std::array<std::vector<std::int8_t>, 2> signs_;
};

/// The integers are from 0 up to this, so that single precision predicts them well.
constexpr std::int64_t kLargestPredicted = 1 << 20;

/// Both take the values less `lowest`.
void put_by_neighbours(Bytes& out, std::span<const std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch);
void get_by_neighbours(ByteReader& in, std::span<std::int64_t> values, std::int64_t lowest,
                       const Neighbourhood::Groups& groups, Buffer& scratch);

}  // namespace wavepatch::detail
