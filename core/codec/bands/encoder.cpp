#include <utility>

#include "core/codec/bands.hpp"
#include "core/codec/bands/fitting.hpp"
#include "core/codec/bands/header.hpp"
#include "core/codec/bands/interleaving.hpp"
#include "core/codec/bands/prediction.hpp"
#include "core/codec/entropy/residuals.hpp"
#include "core/codec/exceptions.hpp"
#include "core/codec/interp_tuning.hpp"
#include "core/codec/rough_log.hpp"
#include "core/codec/scan.hpp"

namespace wavepatch::detail {
namespace bands {
namespace {

/// A band is split across an axis that is smooth enough, beside its own, for its details to be
/// predicted along it. Splitting rows takes twice the time, and so has to gain more.
std::uint8_t choose_splits(const std::array<double, 3>& costs) {
  // The logarithm of the typical error, also where that is far below the tolerance.
  const auto roughness = [&](int axis) {
    return (costs[axis] + rough_log2(std::min(costs[axis], 1.0) + 1e-4)) / 2;
  };
  std::uint8_t splits = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int other = 0; other < 3; ++other) {
      if (other != axis && roughness(axis) > roughness(other) + (other == 0 ? 1 : -0.25)) {
        splits |= split_flag(axis, other);
      }
    }
  }
  return splits;
}

template <class T>
std::optional<MethodHeader> tune(const T* samples, const Index3& size, const Bound<T>& bound) {
  const std::array<double, 3> costs = axis_costs(samples, size, bound);
  const double least = *std::ranges::min_element(costs);
  const std::optional<Lattice> lattice =
      choose_lattice(bound, choose_root(samples[0], bound), least < HUGE_VAL ? least / 2 : 0);
  if (!lattice) return std::nullopt;
  return MethodHeader{.method = Method::bands,
                      .order = order_by_cost(costs),
                      .predictors = choose_splits(costs),
                      .lattice = *lattice};
}

/// From level 0 up, each with memory of its own for its points.
std::vector<Level> allocate_levels(const PatchShape& shape, const MethodHeader& header,
                                   Scratch& scratch) {
  std::vector<Level> levels;
  std::size_t bytes = 0;
  const auto aligned = [](std::size_t size) { return (size + 63) / 64 * 64; };
  for (int number = 0; number <= first_level_in_stream(shape, shape.base_level); ++number) {
    bytes += aligned(levels.emplace_back(level_of(shape, header, number)).bytes_for(8));
  }
  std::byte* next = scratch.stages[0].reserve(bytes);
  std::byte* details = scratch.stages[1].reserve(levels[0].bytes_for(Level::kDetailBands));
  for (Level& level : levels) {
    level.points = std::exchange(next, next + aligned(level.bytes_for(8)));
    level.details = details;
  }
  return levels;
}

template <class T>
std::int64_t put_irregular_samples(Bytes& out, const LossyInput& input, int level,
                                   Scratch& scratch) {
  const std::int64_t count = input.shape.samples(level);
  const std::byte* samples = input.samples;
  if (level > 0) {
    take_level(input.shape, samples, level, scratch.trial[0].work);
    samples = scratch.trial[0].work.data();
  }
  auto* flags = scratch.flags.reserve<std::uint8_t>(count);
  flag_irregular(reinterpret_cast<const T*>(samples), count, Bound<T>(input), flags);
  return put_exceptions(out, samples, flags, count, sizeof(T), scratch);
}

template <class T>
std::optional<std::int64_t> encode(const LossyInput& input, LevelStreams& streams,
                                   Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const Bound<T> bound(input);
  const auto header = tune(reinterpret_cast<const T*>(input.samples), shape.size, bound);
  if (!header) return std::nullopt;
  put(streams.back(), Method::bands);
  put_header(streams.back(), *header, shape.type);

  const std::vector<Level> levels = allocate_levels(shape, *header, scratch);
  const bool has_irregular = split_samples(input.samples, bound.fill, levels[0], scratch.slice);
  for (std::size_t k = 1; k < levels.size(); ++k)
    split_points(levels[k - 1].coarse_view(), levels[k]);
  std::memset(levels.back().coarse_view().first, 0, word_bytes(header->lattice));

  std::int64_t exceptions = 0;
  for (int number = shape.base_level; number >= 0; --number) {
    Bytes& stream = streams[number];
    const std::int64_t count = residuals_in_stream(shape, number);
    auto* const residuals = scratch.residuals.reserve<std::int32_t>(count);
    std::int32_t* next = residuals;
    for (int k = first_level_in_stream(shape, number); k >= number; --k) {
      const std::vector<Part> parts = parts_of(shape, *header, levels[k]);
      LevelWeights weights;
      for (const Part& part : parts) {
        if (is_tuned(shape, k)) weights[part] = fit_weights(levels[k], part);
        encode_part(levels[k], part, weights[part], next);
        next += volume(part.size);
      }
      if (is_tuned(shape, k)) weights.put(stream, parts);
      if (k > 0) join_points(levels[k], levels[k - 1].coarse_view());
    }
    put_residuals(stream, residuals, count, scratch.coded);
    exceptions = has_irregular ? put_irregular_samples<T>(stream, input, number, scratch)
                               : put_exceptions(stream, nullptr, nullptr, 0, sizeof(T), scratch);
    if (all_zero(stream)) stream.clear();
  }
  return exceptions;
}

}  // namespace
}  // namespace bands

std::optional<std::int64_t> encode_bands(const LossyInput& input, LevelStreams& streams,
                                         Scratch& scratch) {
  // Most lanes of every strip would be idle.
  if (input.shape.size[0] < bands::kStrip / 2) return std::nullopt;
  return with_float(input.shape.type,
                    [&]<class T>(T /*zero*/) { return bands::encode<T>(input, streams, scratch); });
}

}  // namespace wavepatch::detail
