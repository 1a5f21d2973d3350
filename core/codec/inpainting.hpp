#pragma once

#include <vector>

#include "core/codec/bound.hpp"

namespace wavepatch::detail {

/// Replaces NaN, infinities and the fill value by the mean of the nearest regular samples, found
/// in ever larger blocks, so that a transform sees no cliff. At least one sample is regular.
template <class T>
void inpaint(T* samples, const Index3& size, const Bound<T>& bound) {
  const auto regular = [&](T value) { return bound.is_regular(value); };
  if (std::all_of(samples, samples + volume(size), regular)) return;
  if (volume(size) == 1) {
    samples[0] = bound.lowest;  // The only mean happened to be the fill value.
    return;
  }
  const Index3 half = size_at_level(size, 1);
  const auto block_of = [&](const Index3& at) {
    return at[0] / 2 + half[0] * (at[1] / 2 + half[1] * (at[2] / 2));
  };
  std::vector<T> means(volume(half));
  std::vector<std::uint8_t> counts(means.size());
  T* sample = samples;
  for_each_index({{}, size}, [&](const Index3& at) {
    if (regular(*sample)) {
      means[block_of(at)] += *sample;
      ++counts[block_of(at)];
    }
    ++sample;
  });
  // 0 / 0 marks a block without regular samples for the next round.
  for (std::size_t i = 0; i < means.size(); ++i) means[i] /= counts[i];
  inpaint(means.data(), half, bound);
  sample = samples;
  for_each_index({{}, size}, [&](const Index3& at) {
    if (!regular(*sample)) *sample = means[block_of(at)];
    ++sample;
  });
}

}  // namespace wavepatch::detail
