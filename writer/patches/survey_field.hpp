#pragma once

#include "core/codec/extremes.hpp"
#include "writer/patches/hidden_samples.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// What a pass over a field's visible samples finds.
struct FieldSurvey {
  std::vector<Extremes> components;
  /// Only where there is a mask.
  Interval magnitude_range{};
  std::uint64_t hidden = 0;
};

/// Of the samples that this rank supplies. `mask` is null if none is hidden on any rank.
FieldSurvey survey_field(const PartWork& work, const FieldWork& field, const HiddenSamples* mask,
                         int rank, int threads, StepProgress& progress);

}  // namespace wavepatch::detail
