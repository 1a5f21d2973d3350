#pragma once

#include "core/codec/extremes.hpp"
#include "measure/contents/mesh.hpp"
#include "measure/errors/tally.hpp"
#include "wavepatch/measure/sweep.hpp"

namespace wavepatch::measure {

/// What one tolerance does to one field of one mesh, in one step.
struct Outcome {
  double bound = 0;
  double bytes = 0;
  Tally tally{};
};

struct Trials {
  /// By tolerance.
  std::vector<Outcome> outcomes{};
  std::int64_t values = 0;
  std::int64_t values_tried = 0;
  std::optional<Slice> slice{};
  /// Each goes on from the field's name.
  std::vector<std::string> notes{};
};

/// How much of one field to take in one step, in values.
struct Effort {
  /// To compress at each tolerance.
  double compressed = HUGE_VAL;
  /// To read, in order to find its range and to choose the patches.
  double surveyed = HUGE_VAL;
};

/// That of the tolerance in the middle.
inline std::size_t trial_of_slice(const SweepOptions& options) {
  return (options.tolerances.size() - 2) / 2;
}

/// The note on a component's markers that are not declared, if it has any.
void note_markers(const detail::Extremes& component, Trials& trials);

/// For a mesh without rows.
Trials try_patches(const Mesh& mesh, const Samples& field, const SweepOptions& options,
                   const Effort& effort, bool wants_slice);

/// For a mesh with rows that is loaded. About so many rows are compressed, and the first `slices`
/// of the fields get a slice.
std::vector<Trials> try_rows(const Mesh& mesh, const std::vector<const Samples*>& fields,
                             const SweepOptions& options, double rows, std::size_t slices);

}  // namespace wavepatch::measure
