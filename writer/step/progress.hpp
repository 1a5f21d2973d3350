#pragma once

#include <functional>

#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Reports the fraction of this rank's work on a step that is done, so that it follows the time. It
/// never falls, and is 1 only at the end.
class StepProgress {
 public:
  /// The step is planned. `report` may be empty.
  StepProgress(const StepWork& work, int ranks, std::function<void(double)> report);

  /// Samples that were looked at for a relative tolerance.
  void surveyed(double bytes);
  /// `stored_bytes` are still to be written.
  void encoded(double raw_bytes, double stored_bytes);
  void written(double bytes);
  void finish() const;

 private:
  void show();

  std::function<void(double)> report_;
  // In bytes.
  double to_survey_ = 0;
  double to_encode_ = 0;
  double surveyed_ = 0;
  double encoded_ = 0;
  double stored_ = 0;
  double written_ = 0;
  double shown_ = 0;
};

}  // namespace wavepatch::detail
