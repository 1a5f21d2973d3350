#pragma once

#include <set>

#include "wavepatch/measure/errors.hpp"
#include "wavepatch/measure/input.hpp"

namespace wavepatch::measure {

struct SweepOptions {
  /// With none, they are relative and go from 1e-1 to 1e-6. A lossless trial is always added.
  std::vector<ErrorBound> tolerances{};
  Codec codec = Codec::interp;
  std::optional<Number> fill{};
  Index3 patch = WriteOptions().patch;
  /// 0 is every core.
  int threads = 0;
  /// About how many values are compressed at each tolerance. 0 is all of them.
  std::int64_t sample = 1 << 24;
  /// So many of the first fields get a slice.
  std::size_t slices = 0;
};

/// What one tolerance does to one field.
struct Trial {
  ErrorBound tolerance;
  /// The largest absolute one that it came to.
  double bound = 0;
  /// Of all the chosen steps, with the index but without the steps' metadata.
  double bytes = 0;
  Errors errors{};
};

/// A plane through the middle of a field's first component. NaN marks what is missing or hidden.
/// Under a pointwise tolerance it has log10 of the magnitudes, and differences as their fractions.
struct Slice {
  /// Where it lies.
  std::string caption;
  /// Its place among the field's trials.
  std::size_t trial = 0;
  double bound = 0;
  /// Of a grid's samples, which go by rows from the bottom up. 0 if they have `places`.
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::vector<std::array<double, 2>> places{};
  std::vector<double> values{};
  std::vector<double> differences{};
};

struct FieldSweep {
  FieldName name;
  /// As the input has it.
  Type type = Type::float32;
  int components = 1;
  std::string units{};
  /// Of all the chosen steps, in that type. What has no dimension of time counts once.
  double raw_bytes = 0;
  /// The part of its values that was compressed.
  double fraction = 1;
  /// From the loosest tolerance to the lossless trial.
  std::vector<Trial> trials{};
  std::optional<Slice> slice{};

  [[nodiscard]] double ratio(const Trial& trial) const { return raw_bytes / trial.bytes; }
};

struct Sweep {
  std::string input;
  std::int64_t steps = 0;
  std::int64_t steps_tried = 0;
  std::vector<FieldSweep> fields{};
  std::set<std::string> notes{};

  [[nodiscard]] bool is_sampled() const {
    return std::ranges::any_of(fields, [](const FieldSweep& field) { return field.fraction < 1; });
  }
};

/// Compresses each field of floats at each tolerance, and decodes it again. Positions, coordinates
/// and short lists are left out unless the selection names them. It throws if there is no such
/// field.
Sweep sweep(const Input& input, const Selection& selection, SweepOptions options);

}  // namespace wavepatch::measure
