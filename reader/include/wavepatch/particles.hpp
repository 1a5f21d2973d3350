#pragma once

#include <cstdint>
#include <memory>

#include "wavepatch/table.hpp"

namespace wavepatch {

namespace detail {
class ParticleView;
class StoredTable;
}  // namespace detail

// A particle set is a table with a row for each particle.
using ParticleRange = RowRange;
using ParticleQuery = TableQuery;
using ParticleColumn = TableColumn;
using Particles = Rows;

/// One particle set of one step. It is cheap to copy, keeps what it needs of its dataset alive, and
/// may be used from several threads at once.
class ParticleSet {
 public:
  [[nodiscard]] const ParticleSetInfo& info() const&;
  [[nodiscard]] ParticleSetInfo info() const&& { return info(); }

  /// The first `fraction` of the set, from 0 to 1, to the nearest particle.
  [[nodiscard]] ParticleRange fraction(double fraction) const;
  /// Level 0 is the first `readers * per_reader` particles. Each further level follows with `scale`
  /// times as many, until the set ends; unlike a grid's levels, higher ones add detail.
  [[nodiscard]] ParticleRange level(int level, int readers, std::int64_t per_reader,
                                    double scale = 2) const;

  [[nodiscard]] Particles read(const ParticleQuery& query = {}) const;
  /// Appends to `particles`, which is new or has the same columns. After an Error it is as it was.
  void read(const ParticleQuery& query, Particles& particles) const;

 private:
  friend class Step;
  friend class detail::ParticleView;
  explicit ParticleSet(std::shared_ptr<const detail::StoredTable> stored)
      : stored_(std::move(stored)) {}

  std::shared_ptr<const detail::StoredTable> stored_;
};

}  // namespace wavepatch
