#include "writer/plan/offers.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "writer/plan/assignment.hpp"

namespace wavepatch::detail {
namespace {

struct Offer {
  std::int32_t to;
  std::int32_t home;
  std::int32_t vacancy;
  std::int32_t samples;
  /// kAlone if no other rank has any of the patch.
  std::int32_t overlap;
};
constexpr std::int32_t kAlone = INT32_MAX;

struct Acceptance {
  std::int32_t to;
  std::int32_t vacancy;
  std::int32_t owner;
};

/// The patches that are left lie end to end on a line, and so does the room that ranks have. A
/// patch goes to the rank whose room has its start. Both are sent to the rank that looks after that
/// part of the line.
struct Stretch {
  std::int32_t to;
  std::int32_t from;
  /// kNobody for room.
  std::int64_t vacancy;
  std::int64_t start;
};

class Offers {
 public:
  Offers(Post& post, std::span<const Vacancy> vacancies, std::int64_t whole_patch)
      : post_(post),
        vacancies_(vacancies),
        whole_patch_(whole_patch),
        owners_(vacancies.size(), kNobody),
        loads_(post.played()) {}

  std::vector<std::int32_t> run() {
    std::int64_t samples = 0;
    for (std::size_t i = 0; i < vacancies_.size(); ++i) {
      samples += vacancies_[i].samples;
      if (is_alone(vacancies_[i])) owners_[i] = vacancies_[i].candidates[0].rank;
    }
    if (are_filled()) return owners_;
    mean_ = (post_.sum(samples) + post_.ranks() - 1) / post_.ranks();
    for (int turn = 0; turn < Vacancy::kMostCandidates; ++turn) {
      record(accept(post_.deliver(offers(turn))));
      if (are_filled()) return owners_;
    }
    record(match(post_.deliver(stretches())));
    return owners_;
  }

 private:
  static bool is_alone(const Vacancy& vacancy) { return vacancy.candidates[1].samples == 0; }
  [[nodiscard]] bool are_filled() const {
    return post_.sum(std::ranges::count(owners_, kNobody)) == 0;
  }

  /// The first turn also tells ranks of the patches that are theirs anyway.
  [[nodiscard]] std::vector<Offer> offers(int turn) const {
    std::vector<Offer> made;
    for (std::int32_t i = 0; i < std::ssize(vacancies_); ++i) {
      const Vacancy& vacancy = vacancies_[i];
      const auto [rank, overlap] = vacancy.candidates[turn];
      if (overlap == 0 || (turn > 0 && owners_[i] != kNobody)) continue;
      made.push_back(
          {rank, vacancy.home, i, vacancy.samples, is_alone(vacancy) ? kAlone : overlap});
    }
    return made;
  }

  std::vector<Acceptance> accept(std::vector<Offer> offers) {
    const std::int64_t most = (mean_ + whole_patch_ - 1) / whole_patch_ * whole_patch_;
    std::ranges::sort(offers, {}, [](const Offer& offer) {
      return std::tuple(-offer.overlap, offer.home, offer.vacancy);
    });
    std::vector<Acceptance> accepted;
    for (const Offer& offer : offers) {
      std::int64_t& load = loads_[offer.to - post_.first_played()];
      if (offer.overlap != kAlone && load + offer.samples > most) continue;
      load += offer.samples;
      if (offer.overlap != kAlone) accepted.push_back({offer.home, offer.vacancy, offer.to});
    }
    return accepted;
  }

  void record(std::vector<Acceptance> accepted) {
    for (const Acceptance& one : post_.deliver(std::move(accepted)))
      owners_[one.vacancy] = one.owner;
  }

  [[nodiscard]] std::vector<Stretch> stretches() const {
    const auto room_of = [&](std::int64_t load) { return std::max<std::int64_t>(mean_ - load, 0); };
    std::int64_t left = 0;
    for (std::size_t i = 0; i < owners_.size(); ++i)
      left += owners_[i] == kNobody ? vacancies_[i].samples : 0;
    auto [start, length] = before_and_total(post_.processes(), left);
    const std::int64_t part = std::max(length / post_.ranks() + 1, whole_patch_);
    const auto keeper_of = [&](std::int64_t at) { return static_cast<std::int32_t>(at / part); };

    std::vector<Stretch> made;
    for (std::int32_t i = 0; i < std::ssize(vacancies_); ++i) {
      if (owners_[i] != kNobody) continue;
      made.push_back({keeper_of(start), vacancies_[i].home, i, start});
      start += vacancies_[i].samples;
    }
    const std::int64_t room =
        std::transform_reduce(loads_.begin(), loads_.end(), std::int64_t{0}, std::plus(), room_of);
    start = before_and_total(post_.processes(), room).first;
    for (int i = 0; i < post_.played(); start += room_of(loads_[i++])) {
      const std::int64_t end = std::min(start + room_of(loads_[i]), length);
      for (std::int64_t at = start; at < end; at = (at / part + 1) * part)
        made.push_back({keeper_of(at), post_.first_played() + i, kNobody, at});
    }
    return made;
  }

  /// There is room for all, so each part of the line starts with some.
  static std::vector<Acceptance> match(std::vector<Stretch> stretches) {
    std::ranges::sort(stretches, {},
                      [](const Stretch& one) { return std::pair(one.start, one.vacancy); });
    std::vector<Acceptance> matched;
    std::int32_t owner = kNobody;
    for (const Stretch& one : stretches) {
      if (one.vacancy == kNobody) {
        owner = one.from;
      } else {
        matched.push_back({one.from, static_cast<std::int32_t>(one.vacancy), owner});
      }
    }
    return matched;
  }

  Post& post_;
  std::span<const Vacancy> vacancies_;
  std::int64_t whole_patch_;
  std::int64_t mean_ = 0;
  std::vector<std::int32_t> owners_;
  /// By rank that is played here, the samples of its patches.
  std::vector<std::int64_t> loads_;
};

}  // namespace

Vacancy::Vacancy(std::int32_t its_home, std::int64_t patch, std::int64_t its_samples,
                 std::span<const PatchShare> shares)
    : home(its_home), samples(static_cast<std::int32_t>(its_samples)) {
  // Each patch starts elsewhere among equal shares, or all along a pencil would ask the same rank.
  const std::size_t start = patch % shares.size();
  for (std::size_t i = start; i < start + shares.size(); ++i) {
    const PatchShare& share = shares[i < shares.size() ? i : i - shares.size()];
    if (share.samples <= candidates.back().samples) continue;
    const auto place =
        std::ranges::upper_bound(candidates, share.samples, std::greater(), &PatchShare::samples);
    std::shift_right(place, candidates.end(), 1);
    *place = share;
  }
}

std::vector<std::int32_t> fill_vacancies(Post& post, std::span<const Vacancy> vacancies,
                                         std::int64_t whole_patch) {
  return Offers(post, vacancies, whole_patch).run();
}

}  // namespace wavepatch::detail
