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

/// The sources of this rank's points that others own, and those of their owners.
struct PointCopies {
  std::vector<std::uint32_t> points;
  std::vector<std::uint32_t> owners;
  /// How far a copy may be from its owner along each axis, which allows for round-off.
  std::array<double, 3> slack{};
};

struct JoinedPoints {
  PointTraffic traffic;
  PointCopies copies;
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

/// Whether a copy on this rank is no longer where its owner is, as at a crack. Collective.
bool have_copies_moved_off(const Ranks& ranks, const PointTraffic& traffic,
                           const PointCopies& copies, GivenField positions);

/// Adds the owners' values of the imported points to the fields. Collective.
void import_values(const Ranks& ranks, const PointTraffic& traffic,
                   std::span<GivenField* const> fields);

}  // namespace wavepatch::detail
