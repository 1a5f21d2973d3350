#include "measure/compare/row_pairs.hpp"

#include <deque>

#include "measure/compare/nearest.hpp"
#include "measure/errors/decoder.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// The values that either side takes for missing.
std::vector<double> joint_marks(const Both<const Samples*>& fields) {
  std::vector<double> marks;
  for (const Samples* field : fields) {
    const Decoder decoder(field->info());
    for (const SampleBits bits : decoder.marks()) {
      marks.push_back(std::visit([](auto number) { return static_cast<double>(number); },
                                 to_number(bits, field->info().type)));
    }
  }
  return marks;
}

/// `place` is null for a component that has to be the same, and else that of its first row.
void add_keys(const Decoded& component, const std::vector<double>& marks, bool is_logarithmic,
              std::vector<std::uint64_t>& hashes, double* place, std::size_t stride) {
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    const double value = component.high[row];
    if (std::isnan(value) || std::ranges::count(marks, value) > 0) {
      hashes[row] = mixed(hashes[row], 1);
    } else if (place == nullptr || std::isinf(value)) {
      // Adding 0 makes one zero of the two.
      hashes[row] = mixed(mixed(hashes[row], bits_of(value + 0.0)), bits_of(component.low_at(row)));
    } else if (is_logarithmic) {
      hashes[row] = mixed(hashes[row], value == 0 ? 3 : value < 0 ? 4 : 5);
      place[row * stride] = value == 0 ? 0 : std::log(std::abs(value));
    } else {
      hashes[row] = mixed(hashes[row], 2);
      place[row * stride] = value;
    }
  }
}

/// How far the values of a field's rows may be apart.
struct Reach {
  /// By component.
  std::vector<double> bounds;
  /// They bound the logarithms of the magnitudes.
  bool is_logarithmic = false;
};

Reach reach_of(const Both<const Samples*>& pair) {
  Reach reach{joint_bounds(pair[0]->info(), pair[1]->info())};
  const double pointwise = joint_pointwise_bound(pair[0]->info(), pair[1]->info());
  if (pointwise == 0) return reach;
  constexpr double kRoundingOfLogarithms = 0x1p-41;
  std::ranges::fill(reach.bounds, std::log1p(pointwise) + kRoundingOfLogarithms);
  return {reach.bounds, true};
}

RowKeys keys_with_reach(const std::vector<Both<const Samples*>>& fields,
                        const std::vector<Reach>& reaches, Both<std::int64_t> rows) {
  RowKeys keys;
  for (const Reach& reach : reaches) {
    std::ranges::copy_if(reach.bounds, std::back_inserter(keys.reach),
                         [](double bound) { return bound > 0; });
  }
  for (int side = 0; side < 2 && rows[0] + rows[1] > 0; ++side) {
    keys.hashes[side].resize(rows[side]);
    keys.places[side].resize(rows[side] * keys.reach.size());
    double* next = keys.places[side].data();
    for (std::size_t f = 0; f < fields.size() && rows[side] > 0; ++f) {
      check_interruption();
      const std::vector<Decoded> components = decode_rows(*fields[f][side]);
      for (std::size_t c = 0; c < components.size(); ++c) {
        add_keys(components[c], joint_marks(fields[f]), reaches[f].is_logarithmic,
                 keys.hashes[side], reaches[f].bounds[c] > 0 ? next++ : nullptr, keys.reach.size());
      }
    }
  }
  return keys;
}

using HashedRow = std::pair<std::uint64_t, std::int64_t>;

/// Pairs rows that have one hash by their places.
class GroupPairer {
 public:
  GroupPairer(const RowKeys& keys, const Both<std::span<const HashedRow>>& rows)
      : keys_(keys),
        rows_(rows),
        tree_(places_of_second(), keys.reach, keys.is_limited),
        free_(tree_.all()),
        owners_(rows[1].size(), kUnpaired),
        has_looked_(rows[0].size()) {}

  void run(std::vector<std::int64_t>& partners) {
    std::vector<std::pair<std::int64_t, std::int64_t>> turns(rows_[0].size());
    for (std::int64_t row = 0; row < std::ssize(turns); ++row)
      turns[row] = {tree_.turn_of(place_of(row)), row};
    std::ranges::sort(turns);
    std::vector<std::int64_t> left;
    for (const auto& [turn, row] : turns) {
      if (row % 4096 == 0) check_interruption();
      const std::int64_t found = tree_.nearest(place_of(row), free_);
      found == NearestTree::kNone ? left.push_back(row) : take(found, row);
    }
    for (std::size_t before = 0; keys_.is_limited && !left.empty() && left.size() != before;) {
      before = left.size();
      make_room_for(left);
    }
    for (std::size_t second = 0; second < owners_.size(); ++second) {
      if (owners_[second] != kUnpaired)
        partners[rows_[0][owners_[second]].second] = rows_[1][second].second;
    }
  }

 private:
  /// A row that could give its partner to the row of the link `taker`.
  struct Link {
    std::int64_t row;
    std::int64_t partner;
    std::size_t taker;
    /// The link of the row without a partner that the chain starts from.
    std::size_t root;
  };

  [[nodiscard]] std::vector<double> places_of_second() const {
    std::vector<double> places;
    for (const HashedRow& row : rows_[1]) {
      const double* first = &keys_.places[1][row.second * keys_.reach.size()];
      places.insert(places.end(), first, first + keys_.reach.size());
    }
    return places;
  }
  [[nodiscard]] const double* place_of(std::int64_t row) const {
    return &keys_.places[0][rows_[0][row].second * keys_.reach.size()];
  }
  void take(std::int64_t second, std::int64_t row) {
    tree_.remove(free_, second);
    owners_[second] = row;
  }

  /// No row becomes free again, so it need not look twice in vain.
  std::int64_t free_partner_of(std::int64_t row) {
    const std::int64_t found =
        has_looked_[row] ? NearestTree::kNone : tree_.any(place_of(row), free_);
    has_looked_[row] = found == NearestTree::kNone;
    return found;
  }

  /// Looks for augmenting paths from all the rows at once, and removes those that get a partner.
  /// The searches take turns, and none enters what another has seen.
  void make_room_for(std::vector<std::int64_t>& rows) {
    NearestTree::Set unseen = tree_.all();
    std::vector<Link> links;
    std::deque<std::size_t> turns;
    for (const std::int64_t row : rows) {
      turns.push_back(links.size());
      links.push_back({row, kUnpaired, 0, links.size()});
    }
    for (std::size_t turn = 0; !turns.empty(); ++turn, turns.pop_front()) {
      if (turn % 4096 == 0) check_interruption();
      const Link link = links[turns.front()];
      if (rows[link.root] == kUnpaired) continue;
      const std::int64_t seen = tree_.any(place_of(link.row), unseen);
      if (seen == NearestTree::kNone) continue;
      tree_.remove(unseen, seen);
      links.push_back({owners_[seen], seen, turns.front(), link.root});
      const std::int64_t found = free_partner_of(links.back().row);
      if (found == NearestTree::kNone) {
        turns.insert(turns.end(), {links.size() - 1, links.back().taker});
        continue;
      }
      tree_.remove(unseen, found);
      take(found, links.back().row);
      for (std::size_t at = links.size() - 1; at != link.root; at = links[at].taker)
        owners_[links[at].partner] = links[links[at].taker].row;
      rows[link.root] = kUnpaired;
    }
    std::erase(rows, kUnpaired);
  }

  const RowKeys& keys_;
  Both<std::span<const HashedRow>> rows_;
  NearestTree tree_;
  NearestTree::Set free_;
  /// By row of the second table, its partner in the first.
  std::vector<std::int64_t> owners_;
  std::vector<bool> has_looked_;
};

Both<std::vector<HashedRow>> unpaired_by_hash(const RowKeys& keys,
                                              const std::vector<std::int64_t>& partners) {
  Both<std::vector<HashedRow>> rows;
  std::vector<bool> is_taken(keys.hashes[1].size());
  for (std::int64_t row = 0; row < std::ssize(partners); ++row) {
    if (partners[row] == kUnpaired) {
      rows[0].emplace_back(keys.hashes[0][row], row);
    } else {
      is_taken[partners[row]] = true;
    }
  }
  for (std::int64_t row = 0; row < std::ssize(is_taken); ++row) {
    if (!is_taken[row]) rows[1].emplace_back(keys.hashes[1][row], row);
  }
  for (std::vector<HashedRow>& of_side : rows) std::ranges::sort(of_side);
  return rows;
}

}  // namespace

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  const std::array words{hash, more};
  return checksum(std::as_bytes(std::span(words)));
}

RowKeys RowKeys::of(const std::vector<Both<const Samples*>>& fields, Both<std::int64_t> rows) {
  std::vector<Reach> reaches(fields.size());
  std::ranges::transform(fields, reaches.begin(), reach_of);
  return keys_with_reach(fields, reaches, rows);
}

RowKeys RowKeys::nearest(const std::vector<Both<const Samples*>>& exact,
                         const Both<const Samples*>& position) {
  std::vector<Both<const Samples*>> fields{position};
  std::vector<Reach> reaches{{std::vector(position[0]->info().components, 1.0)}};
  for (const Both<const Samples*>& field : exact) {
    fields.push_back(field);
    reaches.push_back({std::vector(field[0]->info().components, 0.0)});
  }
  RowKeys keys = keys_with_reach(fields, reaches, {position[0]->rows(), position[1]->rows()});
  keys.is_limited = false;
  return keys;
}

std::int64_t pair_rows(const RowKeys& keys, std::vector<std::int64_t>& partners) {
  const Both<std::vector<HashedRow>> rows = unpaired_by_hash(keys, partners);
  Both<std::span<const HashedRow>> rest{rows[0], rows[1]};
  while (!rest[0].empty() && !rest[1].empty()) {
    const std::uint64_t hash = std::min(rest[0][0].first, rest[1][0].first);
    Both<std::span<const HashedRow>> group;
    for (int side = 0; side < 2; ++side) {
      std::size_t count = 0;
      while (count < rest[side].size() && rest[side][count].first == hash) ++count;
      group[side] = std::exchange(rest[side], rest[side].subspan(count)).first(count);
    }
    const std::size_t common = std::min(group[0].size(), group[1].size());
    if (common > 0 && !keys.reach.empty() && group[0].size() + group[1].size() > 2) {
      GroupPairer(keys, group).run(partners);
      continue;
    }
    for (std::size_t i = 0; i < common; ++i) partners[group[0][i].second] = group[1][i].second;
  }
  return std::ranges::count(partners, kUnpaired);
}

std::vector<std::int64_t> pair_particles(const std::vector<Both<const Samples*>>& fields) {
  const std::int64_t count = fields[0][0]->rows();
  std::vector<std::int64_t> partners(count, kUnpaired);
  if (pair_rows(RowKeys::of(fields, {count, count}), partners) == 0) return partners;
  // The sets differ. The rest is paired as well as can be, so that the errors say by how much.
  std::vector<Both<const Samples*>> integers = fields;
  std::erase_if(integers, [](const auto& field) { return is_float(field[0]->info().type); });
  const Both<const Samples*> position = *std::ranges::find_if(
      fields, [](const auto& field) { return field[0]->name() == kPosition; });
  if (pair_rows(RowKeys::nearest(integers, position), partners) > 0)
    pair_rows(RowKeys::nearest({}, position), partners);
  // Only positions that are not finite are still left.
  const std::vector<std::uint64_t> alike(count);
  pair_rows({{alike, alike}}, partners);
  return partners;
}

}  // namespace wavepatch::measure
