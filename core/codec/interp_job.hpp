#pragma once

#include "core/codec/interp_kernels.hpp"
#include "core/codec/interp_tuning.hpp"

// What a header of the interpolating method asks of each pass.
namespace wavepatch::detail {

/// Coarse samples are few and predict many, so a finer step there saves more than it costs.
constexpr std::array<float, 4> kStepByLevel{1, 0.8125, 0.625, 0.5};

template <class T>
bool splits_residuals(const MethodHeader& header) {
  return sizeof(T) == 8 && (header.predictors & kSplitResiduals) != 0;
}

template <class T>
InterpPass<T> job_for(const MethodHeader& header, const Pass& pass, const T* coarse, T* fine) {
  return {pass,
          (header.predictors & cubic_flag(pass.axis, pass.level)) != 0,
          static_cast<T>(header.step) * kStepByLevel[std::min(pass.level, 3)],
          static_cast<T>(header.lowest),
          static_cast<T>(header.highest),
          coarse,
          fine};
}

}  // namespace wavepatch::detail
