#pragma once

#include <filesystem>
#include <vector>

#include "benchmarks/experiments/status.hpp"
#include "wavepatch/support/ranks.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::cli::bench {

struct WorkloadField {
  std::string name;
  Type type;
  FieldOptions options;
  /// Where its components start in Workload::samples. Each is an array of its own.
  std::size_t offset = 0;
};

/// A grid of which each rank holds one brick in memory.
struct Workload {
  Index3 points{};
  Index3 rank_grid{};
  Box mine;
  std::vector<WorkloadField> fields{};
  detail::Bytes samples{};

  /// Repeats the first field until there are `count`. The copies share its memory.
  void repeat_field(int count);

  [[nodiscard]] std::uint64_t raw_bytes() const;
  [[nodiscard]] std::int64_t patch_count(const Index3& patch) const;
  /// Of one step, if nothing compresses.
  [[nodiscard]] WriteCost cost(const WriteOptions& options) const;
  [[nodiscard]] OutputStep step() const;
  [[nodiscard]] detail::ConstView view(const WorkloadField& field, int component) const;

  /// Throws unless this rank's brick of a field, with the components side by side, is within
  /// `tolerances` of the samples. Without tolerances it has to be exact.
  void check(const WorkloadField& field, detail::ByteSpan found,
             std::span<const double> tolerances = {}) const;
  /// Reads a dataset back, and checks every sample. Collective.
  void check_dataset(const detail::Ranks& ranks, const std::filesystem::path& path) const;
};

/// With a Writer or an IdxWriter. Collective.
template <class AnyWriter, class Options>
auto write_once(const detail::Ranks& ranks, const std::filesystem::path& path,
                const Options& options, const OutputStep& step) {
  return AnyWriter(ranks.communicator(), path, options).write(step);
}

}  // namespace wavepatch::cli::bench
