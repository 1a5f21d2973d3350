#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reader/step/stored_step.hpp"
#include "wavepatch/particles.hpp"

namespace wavepatch::detail {

/// A file that cannot be read, or a part of one, and what is lost with it.
struct Finding {
  /// Inside the dataset.
  std::string file{};
  /// Names the file.
  std::string cause{};

  // With a grid or a particle set, but no field, all its fields are meant.
  std::optional<std::string> grid{};
  std::optional<std::string> set{};
  std::optional<std::string> field{};
  /// The samples in this box, at `level` and at all finer ones.
  std::optional<Box> box{};
  int level = 0;
  /// So many particles, which lie among `places` of the set's order and within `bounds`.
  std::int64_t particles = 0;
  ParticleRange places{};
  std::array<Interval, 3> bounds{};
  /// "ranges" or "overview", if that is lost and no sample.
  std::string_view aid{};

  [[nodiscard]] std::string message() const;
};

/// Whether an error is about one file, so that others are still worth checking.
bool is_finding(const Error& error);

std::vector<Finding> find_damage(const std::shared_ptr<const StoredStep>& step,
                                 const std::function<void(double)>& progress);

}  // namespace wavepatch::detail
