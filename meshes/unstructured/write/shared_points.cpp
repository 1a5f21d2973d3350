#include "meshes/unstructured/write/shared_points.hpp"

#include <cmath>
#include <numeric>

#include "core/codec/bound.hpp"
#include "wavepatch/support/checksum.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

using Position = std::array<double, 3>;

/// One piece's copy of a point, on its way to the rank that looks after its key.
struct PointClaim {
  std::int64_t key;
  Position place;
  std::uint32_t point;
  std::uint32_t piece;
  /// Its rank, and in the top two bits what speaks against it as the owner.
  std::uint32_t standing;

  [[nodiscard]] int rank() const { return static_cast<int>(standing & 0x3fffffff); }
};

/// What a rank learns of one of its points that has another copy.
struct PointMatch {
  std::uint32_t point;
  std::int32_t other_rank;
  std::uint32_t other_point;
  std::uint32_t is_owner;
};

/// By axis, since a mesh may be far thinner than it is wide.
Position slack_of(const Ranks& ranks, const LocalMesh& mesh) {
  Position slack{};
  for (std::size_t point = 0; point < mesh.flags.size(); ++point) {
    for (int axis = 0; axis < 3 && mesh.is_kept(point); ++axis)
      slack[axis] = std::max(slack[axis], std::abs(mesh.positions[point][axis]));
  }
  ranks.max(slack);
  const double from_other_axes = 1e-14 * std::ranges::max(slack);
  for (double& along : slack)
    along = along * (mesh.position_type == Type::float32 ? 5e-7 : 1e-10) + from_other_axes;
  return slack;
}

/// Infinity if they are not at the same place.
double distance_within(const Position& slack, const Position& a, const Position& b) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = std::abs(a[axis] - b[axis]);
    sum += apart <= slack[axis] ? apart : HUGE_VAL;
  }
  return sum;
}

Parcels claim_points(const Ranks& ranks, const LocalMesh& mesh,
                     const std::vector<std::int64_t>& keys) {
  Parcels claims;
  Bytes* parcel = nullptr;
  std::int64_t run = 0;
  for (std::uint32_t point = 0, piece = 0; point < keys.size(); ++point) {
    while (point >= mesh.piece_ends[piece]) ++piece;
    if (!mesh.is_kept(point)) continue;
    // Runs of keys stay together, so that a rank writes to few others.
    if (std::exchange(run, keys[point] >> 12) != keys[point] >> 12 || parcel == nullptr)
      parcel =
          &claims[static_cast<int>(checksum(std::as_bytes(std::span(&run, 1))) % ranks.size())];
    const std::uint8_t flags = mesh.flags[point];
    const std::uint32_t doubts =
        ((flags & LocalMesh::kUsed) == 0 ? 2 : 0) + ((flags & LocalMesh::kGhost) != 0 ? 1 : 0);
    put(*parcel,
        PointClaim{keys[point], mesh.positions[point], point, piece, doubts << 30 | ranks.rank()});
  }
  return claims;
}

/// Periodic meshes give points far apart the same id, and those stay apart.
const PointClaim* nearest_owner(const PointClaim& claim, std::span<const PointClaim* const> owners,
                                const Position& slack) {
  const PointClaim* nearest = nullptr;
  double least = HUGE_VAL;
  for (const PointClaim* owner : owners) {
    if (claim.rank() == owner->rank() && claim.piece == owner->piece) continue;
    const double distance = distance_within(slack, claim.place, owner->place);
    if (distance < least) std::tie(nearest, least) = std::pair(owner, distance);
  }
  return nearest;
}

/// A reader knows a point by its number, so only copies of one point may share that.
Parcels match_claims(Parcels received, bool keys_are_numbers, const Position& slack) {
  std::vector<PointClaim> claims;
  std::size_t bytes = 0;
  for (const auto& parcel : received) bytes += parcel.second.size();
  claims.reserve(bytes / sizeof(PointClaim));
  for (; !received.empty(); received.erase(received.begin())) {
    for (ByteReader in(received.begin()->second); !in.done();)
      claims.push_back(in.get<PointClaim>());
  }
  const auto order = [](const PointClaim& c) { return std::tuple(c.key, c.standing, c.point); };
  std::ranges::sort(claims, {}, order);
  // Compared with every claim, so that one id on millions of points takes no time squared.
  constexpr std::size_t kMostOwnersPerKey = 64;
  Parcels matches;
  std::vector<const PointClaim*> owners;
  for (const PointClaim& claim : claims) {
    if (!owners.empty() && owners[0]->key != claim.key) owners.clear();
    const PointClaim* found = nearest_owner(claim, owners, slack);
    if (found == nullptr) {
      if (keys_are_numbers && !owners.empty()) {
        reject("the point number ", claim.key, " is given to different points, on rank ",
               owners[0]->rank(), " and on rank ", claim.rank());
      }
      if (owners.size() < kMostOwnersPerKey) owners.push_back(&claim);
      continue;
    }
    const PointClaim& owner = *found;
    put(matches[claim.rank()], PointMatch{claim.point, owner.rank(), owner.point, 0});
    if (owner.rank() != claim.rank())
      put(matches[owner.rank()], PointMatch{owner.point, claim.rank(), claim.point, 1});
  }
  return matches;
}

/// Returns, for each point, the copy that this rank's cells are to use.
std::vector<std::uint32_t> take_matches(const Parcels& received, int rank, LocalMesh& mesh,
                                        PointTraffic& traffic) {
  std::vector<PointMatch> matches;
  for (const auto& parcel : received) {
    for (ByteReader in(parcel.second); !in.done();) matches.push_back(in.get<PointMatch>());
  }
  // Both sides list a point by its place at the owner.
  const auto at_owner = [](const PointMatch& match) {
    return std::tuple(match.is_owner, match.other_rank,
                      match.is_owner != 0 ? match.point : match.other_point);
  };
  std::ranges::sort(matches, {}, [&](const PointMatch& match) {
    return std::pair(at_owner(match), match.point);
  });
  std::vector<std::uint32_t> copies(mesh.flags.size());
  std::iota(copies.begin(), copies.end(), 0);
  const PointMatch* first = nullptr;
  for (const PointMatch& match : matches) {
    if (match.other_rank == rank) {
      copies[match.point] = match.other_point;
    } else if (first == nullptr || at_owner(*first) != at_owner(match)) {
      first = &match;
      mesh.flags[match.point] |= LocalMesh::kShared;
      (match.is_owner != 0 ? traffic.exports : traffic.imports)[match.other_rank].push_back(
          match.point);
    } else {
      copies[match.point] = first->point;
    }
  }
  return copies;
}

void number_points(const Ranks& ranks, const std::vector<std::uint32_t>& owned, LocalMesh& mesh,
                   const PointTraffic& traffic, std::int64_t first) {
  mesh.point_numbers.assign(mesh.flags.size(), 0);
  for (const std::uint32_t point : owned) mesh.point_numbers[point] = first++;
  Parcels numbers;
  for (const auto& [rank, points] : traffic.exports) {
    for (const std::uint32_t point : points) put(numbers[rank], mesh.point_numbers[point]);
  }
  for (const auto& [rank, bytes] : deliver(ranks, std::move(numbers))) {
    ByteReader in(bytes);
    for (const std::uint32_t point : traffic.imports.at(rank))
      mesh.point_numbers[point] = in.get<std::int64_t>();
  }
}

}  // namespace

JoinedPoints join_points(const Ranks& ranks, LocalMesh& mesh, bool has_keys, bool has_numbers) {
  JoinedPoints joined;
  Parcels matches;
  if (has_keys) {
    joined.copies.slack = slack_of(ranks, mesh);
    Parcels claims = claim_points(ranks, mesh, has_numbers ? mesh.point_numbers : mesh.point_ids);
    claims = deliver(ranks, std::move(claims));
    ranks.all_do(
        [&] { matches = match_claims(std::move(claims), has_numbers, joined.copies.slack); });
    matches = deliver(ranks, std::move(matches));
  }
  joined.sources = take_matches(matches, ranks.rank(), mesh, joined.traffic);
  if (!matches.empty()) {
    for (std::uint32_t& point : mesh.connectivity) point = joined.sources[point];
  }
  auto next_source = static_cast<std::uint32_t>(joined.sources.size());
  for (const auto& from : joined.traffic.imports) {
    for (const std::uint32_t point : from.second) joined.sources[point] = next_source++;
  }

  std::vector<std::uint32_t> owned;
  for (std::uint32_t point = 0; point < joined.sources.size(); ++point) {
    if (joined.sources[point] != point) joined.copies.points.push_back(point);
    if (joined.sources[point] != point || !mesh.is_kept(point)) continue;
    owned.push_back(point);
    if ((mesh.flags[point] & LocalMesh::kUsed) == 0) joined.unused.push_back(point);
  }
  for (const std::uint32_t point : joined.copies.points) {
    // A second copy on this rank stands for the first, which may itself be imported.
    const std::uint32_t source = joined.sources[point];
    joined.copies.owners.push_back(source < joined.sources.size() ? joined.sources[source]
                                                                  : source);
  }
  const auto [first, count] = before_and_total(ranks, std::ssize(owned));
  joined.count = count;
  if (!has_numbers) number_points(ranks, owned, mesh, joined.traffic, first);
  return joined;
}

bool have_copies_moved_off(const Ranks& ranks, const PointTraffic& traffic,
                           const PointCopies& copies, GivenField positions) {
  import_values(ranks, traffic, std::array{&positions});
  const std::array both{positions.gather(copies.points), positions.gather(copies.owners)};
  bool have_moved = false;
  with_float(positions.info().type, [&]<class T>(T /*zero*/) {
    for (std::size_t i = 0; i < both[0].size() / sizeof(T); ++i) {
      const double apart =
          static_cast<double>(load<T>(&both[0][i * sizeof(T)])) - load<T>(&both[1][i * sizeof(T)]);
      have_moved = have_moved || std::abs(apart) > copies.slack[i / copies.points.size()];
    }
  });
  return have_moved;
}

void import_values(const Ranks& ranks, const PointTraffic& traffic,
                   std::span<GivenField* const> fields) {
  Parcels values;
  for (const auto& [rank, points] : traffic.exports) {
    for (const GivenField* field : fields) put_sized(values[rank], field->gather(points));
  }
  for (const auto& parcel : deliver(ranks, std::move(values))) {
    ByteReader in(parcel.second);
    for (GivenField* field : fields) {
      const ByteSpan bytes = in.sized();
      field->append({bytes.begin(), bytes.end()});
    }
  }
}

}  // namespace wavepatch::detail
