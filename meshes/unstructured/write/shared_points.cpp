#include "meshes/unstructured/write/shared_points.hpp"

#include <cmath>
#include <numeric>

#include "wavepatch/support/checksum.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

/// Of the largest coordinate. Copies of a point may be this far apart, which is about a hundred
/// times what single precision rounds by.
constexpr double kSlack = 1e-5;

/// One piece's copy of a point, on its way to the rank that looks after its key.
struct PointClaim {
  std::int64_t key;
  /// In units of the slack.
  std::array<std::int32_t, 3> place;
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

Parcels claim_points(const Ranks& ranks, const LocalMesh& mesh,
                     const std::vector<std::int64_t>& keys) {
  double largest = std::numeric_limits<double>::min() * 1e10;
  for (std::size_t point = 0; point < keys.size(); ++point) {
    if (!mesh.is_kept(point)) continue;
    for (const double along : mesh.positions[point]) largest = std::max(largest, std::abs(along));
  }
  ranks.max({&largest, 1});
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
    PointClaim claim{keys[point], {}, point, piece, doubts << 30 | ranks.rank()};
    for (int axis = 0; axis < 3; ++axis) {
      claim.place[axis] =
          static_cast<std::int32_t>(std::floor(mesh.positions[point][axis] / (kSlack * largest)));
    }
    put(*parcel, claim);
  }
  return claims;
}

/// Periodic meshes give points far apart the same id, and those stay apart.
bool is_copy_of(const PointClaim& claim, const PointClaim& owner) {
  const auto is_near = [](std::int32_t a, std::int32_t b) { return std::abs(a - b) <= 1; };
  return (claim.rank() != owner.rank() || claim.piece != owner.piece) &&
         std::ranges::equal(claim.place, owner.place, is_near);
}

/// A reader knows a point by its number, so only copies of one point may share that.
Parcels match_claims(Parcels received, bool keys_are_numbers) {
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
    const auto found =
        std::ranges::find_if(owners, [&](const auto* owner) { return is_copy_of(claim, *owner); });
    if (found == owners.end()) {
      if (keys_are_numbers && !owners.empty()) {
        reject("the point number ", claim.key, " is given to different points, on rank ",
               owners[0]->rank(), " and on rank ", claim.rank());
      }
      if (owners.size() < kMostOwnersPerKey) owners.push_back(&claim);
      continue;
    }
    const PointClaim& owner = **found;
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
    Parcels claims = claim_points(ranks, mesh, has_numbers ? mesh.point_numbers : mesh.point_ids);
    claims = deliver(ranks, std::move(claims));
    ranks.all_do([&] { matches = match_claims(std::move(claims), has_numbers); });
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
    if (joined.sources[point] != point || !mesh.is_kept(point)) continue;
    owned.push_back(point);
    if ((mesh.flags[point] & LocalMesh::kUsed) == 0) joined.unused.push_back(point);
  }
  const auto [first, count] = before_and_total(ranks, std::ssize(owned));
  joined.count = count;
  if (!has_numbers) number_points(ranks, owned, mesh, joined.traffic, first);
  return joined;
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
