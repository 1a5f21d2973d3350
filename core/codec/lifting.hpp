#pragma once

#include <algorithm>

#include "wavepatch/support/strided_view.hpp"

// One level of the CDF 5/3 wavelet, in place: even positions hold the low-pass band afterwards.
// The order of the operations is part of the format.
namespace wavepatch::detail {

/// Adds `weight` times the sum of its two neighbours along `axis` to every sample of one parity,
/// mirroring at the ends.
template <class T>
void lift(T* samples, const Index3& size, int axis, int parity, T weight) {
  const std::int64_t length = size[axis];
  if (length < 2) return;
  const std::int64_t inner = packed_strides(size, 1)[axis];
  const T* end = samples + size[0] * size[1] * size[2];
  for (T* line = samples; line < end; line += length * inner) {
    if (inner == 1) {
      if (parity == 0) line[0] += weight * (line[1] + line[1]);
      std::int64_t j = 2 - parity;
      for (; j + 1 < length; j += 2) line[j] += weight * (line[j - 1] + line[j + 1]);
      if (j < length) line[j] += weight * (line[j - 1] + line[j - 1]);
      continue;
    }
    for (std::int64_t j = parity; j < length; j += 2) {
      T* __restrict row = line + j * inner;
      const T* before = j > 0 ? row - inner : row + inner;
      const T* after = j + 1 < length ? row + inner : row - inner;
      for (std::int64_t i = 0; i < inner; ++i) row[i] += weight * (before[i] + after[i]);
    }
  }
}

template <class T>
void forward_wavelet(T* samples, const Index3& size) {
  for (int axis = 0; axis < 3; ++axis) {
    lift<T>(samples, size, axis, 1, -0.5);
    lift<T>(samples, size, axis, 0, 0.25);
  }
}

template <class T>
void inverse_wavelet(T* samples, const Index3& size) {
  for (int axis = 2; axis >= 0; --axis) {
    lift<T>(samples, size, axis, 0, -0.25);
    lift<T>(samples, size, axis, 1, 0.5);
  }
}

}  // namespace wavepatch::detail
