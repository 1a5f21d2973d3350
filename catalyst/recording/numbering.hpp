#pragma once

#include <cstdint>
#include <optional>

namespace wavepatch::in_situ {

/// What a simulation says about when a call is made.
struct Clock {
  std::optional<std::int64_t> cycle{};
  std::optional<double> time{};
};

/// False if either is unknown, or if they differ only by round-off.
bool is_later(std::optional<double> time, std::optional<double> before);

/// The step that a call belongs to.
struct Moment {
  /// Without one, the step follows the dataset's last.
  std::optional<std::int64_t> step{};
  std::optional<double> time{};
  /// The channel's, or the simulation's while the channel's stands still. Where a cycle has made
  /// two steps, the step's number is higher.
  std::optional<std::int64_t> cycle{};
  /// The channel's clock has stood still while the simulation's went on. Such a call makes a step
  /// only if its data has changed.
  bool stands_still = false;

  friend bool operator==(const Moment&, const Moment&) = default;
};

/// Numbers one channel's steps by its cycles, and counts on where the cycle does not.
class Numbering {
 public:
  /// For every call, whether it is written or not.
  Moment next(const Clock& channel, const Clock& simulation);
  /// Moves the last call's step behind one that an earlier run has written.
  Moment follow(std::int64_t step, double time);
  void note_written(std::int64_t step) { number_ = step; }

 private:
  Clock channel_;
  Clock simulation_;
  Moment moment_;
  /// The last one that is written, or that the cycle has started at or gone back to.
  std::int64_t number_ = 0;
};

}  // namespace wavepatch::in_situ
