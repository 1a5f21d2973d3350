#include "wavepatch/pipeline/timeline.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace wavepatch::vtkio {

namespace {

/// A step whose line of the log is lost gets a time between its neighbours', since VTK cannot sort
/// NaN. Going there gives the error.
std::vector<double> times_by(const std::vector<StepEntry>& steps,
                             const std::function<double(const StepEntry&)>& time_of) {
  std::vector<double> times;
  times.reserve(steps.size());
  for (auto step = steps.begin(), next = step; step != steps.end(); ++step) {
    next = std::find_if(std::max(step, next), steps.end(),
                        [](const StepEntry& entry) { return entry.step >= 0; });
    const auto ahead = static_cast<double>(next - step);
    if (next == steps.end()) {
      times.push_back(times.empty() ? 0 : times.back() + 1);
    } else if (next == step || times.empty()) {
      times.push_back(time_of(*next) - ahead);
    } else {
      times.push_back(times.back() + (time_of(*next) - times.back()) / (ahead + 1));
    }
  }
  return times;
}

std::vector<double> times_of(const std::vector<StepEntry>& steps) {
  std::vector<double> times = times_by(steps, &StepEntry::time);
  if (std::ranges::adjacent_find(times, std::greater_equal<>()) == times.end()) return times;
  return times_by(steps, [](const StepEntry& step) { return static_cast<double>(step.step); });
}

}  // namespace

Timeline::Timeline(const std::string& path, const ReadOptions& options) : dataset_(path, options) {
  const std::vector<StepEntry> steps = dataset_.steps();
  times_ = times_of(steps);
  if (steps.size() <= 1) ends_.push_back(dataset_.last_step());
  // One damaged step must not keep the others from being opened.
  for (std::size_t i = 0; ends_.size() < std::min<std::size_t>(steps.size(), 2); ++i) {
    const std::size_t index = i % 2 == 0 ? i / 2 : steps.size() - 1 - i / 2;
    try {
      ends_.push_back(dataset_.step_at(static_cast<std::int64_t>(index)));
    } catch (const Error&) {
      if (i + 1 >= steps.size() && ends_.empty()) throw;
      if (i + 1 >= steps.size()) break;
    }
  }
}

void Timeline::catch_up(double time) {
  if (!(time > times_.back()) || std::exchange(looked_for_, time) == time) return;
  Dataset now = dataset_;
  if (!now.refresh()) return;
  std::vector<double> times = times_of(now.steps());
  if (!std::ranges::binary_search(times, time)) return;
  dataset_ = std::move(now);
  times_ = std::move(times);
  open_index_ = -1;
}

std::int64_t Timeline::index_at(double time) const {
  const auto later = std::upper_bound(times_.begin(), times_.end(), time);
  // Animations and state files hand times back a rounding error short.
  if (later != times_.end() && later != times_.begin() &&
      *later - time < 1e-6 * (*later - later[-1])) {
    return later - times_.begin();
  }
  return std::max<std::int64_t>(later - times_.begin() - 1, 0);
}

const Step& Timeline::step_at(double time) {
  const std::int64_t index = index_at(time);
  if (index != open_index_) {
    open_step_ = dataset_.step_at(index);
    open_index_ = index;
  }
  return *open_step_;
}

}  // namespace wavepatch::vtkio
