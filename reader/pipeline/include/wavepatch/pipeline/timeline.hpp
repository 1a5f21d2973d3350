#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wavepatch/reader.hpp"

namespace wavepatch::vtkio {

/// A dataset's steps by pipeline time.
class Timeline {
 public:
  Timeline(const std::string& path, const ReadOptions& options);

  [[nodiscard]] Dataset& dataset() { return dataset_; }
  /// The steps' times; or their numbers, if the times do not rise, which VTK needs.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  /// The latest step at or before `time`, else the first. It stays open until another is asked for.
  const Step& step_at(double time);
  /// The pipeline time of the step that step_at() picks.
  [[nodiscard]] double snap(double time) const { return times_[index_at(time)]; }
  /// Takes in the steps that were written since, if one is at just this later `time`. Ranks open a
  /// growing dataset at different moments, and must not show pieces of different steps.
  void catch_up(double time);
  /// The first and the last step, which stand for all when grids and fields are listed.
  [[nodiscard]] const std::vector<Step>& ends() const { return ends_; }

 private:
  [[nodiscard]] std::int64_t index_at(double time) const;

  Dataset dataset_;
  std::vector<double> times_;
  std::vector<Step> ends_;
  std::optional<double> looked_for_;
  std::int64_t open_index_ = -1;
  std::optional<Step> open_step_;
};

}  // namespace wavepatch::vtkio
