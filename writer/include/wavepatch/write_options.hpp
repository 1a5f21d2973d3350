#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "wavepatch/complex.hpp"
#include "wavepatch/error_bound.hpp"
#include "wavepatch/types.hpp"

namespace wavepatch {

namespace detail {
struct StoredSamples;
}

/// What to do if the dataset exists. Each of them creates one that does not.
enum class Mode {
  create,     ///< Refuse.
  append,     ///< Add steps to it.
  overwrite,  ///< Replace it, at the moment when the first new step is committed.
};

/// What to do with a step whose number is not above the dataset's last, as after a restart.
enum class Repeat {
  refuse,   ///< An error if that number exists; otherwise the step is inserted in order.
  replace,  ///< Delete the step of that number, and keep the later ones.
  rewind,   ///< Move that step and all later ones to a dataset under `set-aside/`.
};

/// Who encodes a patch that several ranks share. The last two are baselines for benchmarks.
enum class Distribution { balanced, published, greedy };

/// What the files of a step have equally much of. The last is a baseline for benchmarks.
enum class Aggregation { bytes, patches };

/// The same on every rank, except for `threads` and `progress`.
struct WriteOptions {
  Mode mode = Mode::create;
  Repeat repeat = Repeat::refuse;
  /// A power of two per axis. Zeros choose 64, or more for a large grid that is thin, 2D or 1D.
  Index3 patch{};
  /// Files for a step's grids, and for each of its particle sets; 0 chooses by size.
  int files = 0;
  /// Lays a regular grid of files over the region that particles occupy, with this many ranks of
  /// `rank_grid` to a file along each axis. Without it, space is split by particle count.
  std::optional<Index3> partition_factor{};
  /// The simulation's ranks per axis, for `partition_factor`. The default is as even as can be.
  std::optional<Index3> rank_grid{};
  Order order = Order::hilbert;
  Layout layout = Layout::level;
  Distribution distribution = Distribution::balanced;
  Aggregation aggregation = Aggregation::bytes;
  /// Per rank, for patches in transit and for the part of a file that is being written.
  /// Of samples that come on demand, eight times as much is kept once they are encoded, and the
  /// rest waits in a scratch file.
  std::int64_t buffer_bytes = 32 << 20;
  /// Per rank, for encoding; 0 is every core that the rank may use. Only the caller's calls MPI.
  int threads = 1;
  /// Data reaches the disk before the commit that names it, so that steps survive a power cut.
  bool sync = true;
  /// Of the dataset. When appending, they are added to those that it has.
  Attributes attributes{};
  /// Called by write(), on the caller's thread, with the fraction of this rank's work that is done.
  std::function<void(double)> progress{};
  /// Only so many of the last steps stay in the dataset, as for checkpoints. 0 keeps all. An old
  /// step goes only after the new one is committed.
  std::int64_t keep = 0;
};

struct FieldOptions {
  int components = 1;
  Centering centering = Centering::point;
  /// The largest error of any sample. With no tolerance, and for integers, it is lossless.
  double tolerance = 0;
  /// The same, as a fraction of each component's range over the step. Hidden samples and markers
  /// for missing data, such as -9999, are not part of that range.
  double relative_tolerance = 0;
  Codec codec = Codec::interp;
  /// Marks missing samples. It comes back exactly and does not count in ranges.
  std::optional<Number> fill{};
  /// Samples in no box read as the fill value; without one as NaN, or 0 for integers.
  bool allow_gaps = false;
  /// Per component, the error that the samples already have. It is added to the recorded bound.
  std::vector<double> inherited_error{};
  Attributes attributes{};
  /// A tolerance bounds the modulus of a complex number's error.
  Meaning meaning = Meaning::number;
  Labels labels{};
  /// From Step::stored(), on every rank, if the field is a copy of that one. Without a tolerance,
  /// and with the same codec and fill value, its chunks are then not compressed again. Boxes are
  /// given as usual. A particle set or an unstructured mesh whose fields all have it takes no
  /// arrays.
  std::shared_ptr<const detail::StoredSamples> stored{};
  /// The largest error of each sample as a fraction of its own magnitude, below 1. Zeros and signs
  /// come back exactly. Give at most one of the three tolerances.
  double pointwise_tolerance = 0;
  /// If above 0, `inherited_error` is also within this fraction of each sample's magnitude.
  double inherited_pointwise_error = 0;

  [[nodiscard]] ErrorBound bound() const {
    return {tolerance, relative_tolerance, pointwise_tolerance};
  }
  void set_bound(const ErrorBound& bound) {
    tolerance = bound.absolute;
    relative_tolerance = bound.relative;
    pointwise_tolerance = bound.pointwise;
  }
  /// For values of the type T. Each std::complex counts as two components.
  template <class T>
  [[nodiscard]] FieldOptions of() const {
    FieldOptions options = *this;
    options.components *= PartsOf<T>::count;
    if (PartsOf<T>::count == 2) options.meaning = Meaning::complex;
    return options;
  }
};

}  // namespace wavepatch
