#pragma once

#include <cstdint>
#include <optional>

namespace wavepatch::in_situ {

/// What a simulation says about when a call is made.
struct Clock {
  std::optional<std::int64_t> cycle{};
  std::optional<double> time{};
};

/// The step that a call belongs to.
struct Moment {
  /// Without one, the step follows the dataset's last.
  std::optional<std::int64_t> step{};
  std::optional<double> time{};
  /// Set if the channel's clock has stood still since that step, while the simulation's went on.
  /// Such a call makes a step only if its data has changed.
  std::optional<std::int64_t> still_since{};
};

/// Numbers one channel's steps by its cycles, and counts on where the cycle does not.
class Numbering {
 public:
  /// For every call, whether it is written or not.
  Moment next(const Clock& channel, const Clock& simulation);
  void note_written(std::int64_t step) { number_ = step; }

 private:
  Clock channel_;
  Clock simulation_;
  Moment moment_;
  /// The last one that is taken.
  std::int64_t number_ = 0;
};

}  // namespace wavepatch::in_situ
