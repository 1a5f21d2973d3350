#pragma once

#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/results.hpp"
#include "benchmarks/experiments/workload.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::cli::bench {

/// One field to be written, synthetic or from a dataset, and how it is written.
class FieldSource {
 public:
  /// Without --size, the synthetic grid has `brick_edge` points a rank, and `least_edge` in all.
  FieldSource(std::int64_t brick_edge, std::int64_t least_edge)
      : brick_edge_(brick_edge), least_edge_(least_edge) {}

  /// Its own, and those of the writer with these names. This object has to outlive them.
  std::vector<Option> options(std::initializer_list<std::string_view> of_writer);

  /// Also settles the options that were not given: a dataset's own are taken. Collective.
  [[nodiscard]] Workload load(const detail::Ranks& ranks);
  [[nodiscard]] Figures describe(const Workload& workload) const;
  [[nodiscard]] const WriteOptions& write_options() const { return write_; }

 private:
  [[nodiscard]] Workload make_jet(const detail::Ranks& ranks);
  [[nodiscard]] Workload read_dataset(const detail::Ranks& ranks);

  std::int64_t brick_edge_;
  std::int64_t least_edge_;
  std::optional<Index3> size_;
  DatasetChoice dataset_;
  WriteOptions write_{.patch = detail::kUsualPatch, .sync = false};
  FieldOptions field_;
  bool has_bound_ = false;
  bool has_codec_ = false;
  bool has_patch_ = false;
};

}  // namespace wavepatch::cli::bench
