#pragma once

#include <map>

#include "meshes/unstructured/write/local_mesh.hpp"
#include "wavepatch/support/ranks.hpp"

// A point that several pieces have belongs to one of them, its *owner*, whose values count. That is
// the first piece, by rank, that has a cell on it and does not call it a ghost; failing that, the
// first that has a cell on it.
namespace wavepatch::detail {

/// By rank, the points whose values go to it or come from it, in the order of the messages.
struct PointTraffic {
  std::map<int, std::vector<std::uint32_t>> exports;
  std::map<int, std::vector<std::uint32_t>> imports;
};

struct JoinedPoints {
  PointTraffic traffic;
  /// By point. An imported one has a source after those of this rank's own arrays.
  std::vector<std::uint32_t> sources;
  /// Those that this rank owns and no cell uses.
  std::vector<std::uint32_t> unused;
  /// Of the whole mesh.
  std::int64_t count = 0;
};

/// Finds the owners, makes the cells of this rank use one copy of each point, and gives every point
/// its number. Points are matched by their numbers or else their ids, and only with `has_keys`.
/// Collective.
JoinedPoints join_points(const Ranks& ranks, LocalMesh& mesh, bool has_keys, bool has_numbers);

/// Adds the owners' values of the imported points to the fields. Collective.
void import_values(const Ranks& ranks, const PointTraffic& traffic,
                   std::span<GivenField* const> fields);

}  // namespace wavepatch::detail
