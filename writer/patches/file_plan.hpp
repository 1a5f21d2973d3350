#pragma once

#include <map>
#include <vector>

#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// One field's patch.
struct Item {
  /// Into PartWork::fields.
  std::int32_t field;
  std::int32_t patch;
};

/// Which patches go to which file. Lists of items are by field, and then along the curve.
class FilePlan {
 public:
  /// Collective. Cuts the curves of all arrays, one after the other, and records the files' runs.
  void cut(const Ranks& ranks, PartWork& work, const WriteOptions& options);

  // The two halves of cut(), which sums the sizes over the ranks in between. They need no MPI.
  /// Along the curves, the bytes that this rank has of each patch.
  [[nodiscard]] std::vector<std::uint64_t> own_sizes(const PartWork& work);
  void cut_by(std::span<const std::uint64_t> sizes, int ranks, const WriteOptions& options,
              Part& part);

  /// An array's patches, in the order of its curve.
  [[nodiscard]] std::span<const std::int32_t> curve(int array) const {
    return curves_[array].patches;
  }
  [[nodiscard]] std::vector<Item> items_of(const PartWork& work, int file) const;
  /// By file, the items that this rank has encoded.
  [[nodiscard]] std::map<int, std::vector<Item>> own_items(const PartWork& work) const;

 private:
  struct Curve {
    Index3 counts{};
    std::vector<std::int32_t> patches;
    /// By patch, its place in `patches`.
    std::vector<std::int32_t> places;
    /// The patches of the arrays before this one.
    std::int64_t start = 0;
  };

  void follow_arrays(const Part& part);
  void record_runs(Part& part) const;
  [[nodiscard]] std::int64_t position(const FieldWork& field, std::int32_t patch) const {
    return curves_[field.array].start + curves_[field.array].places[patch];
  }

  /// By array, kept from step to step.
  std::vector<Curve> curves_;
  std::int64_t patches_ = 0;
  std::vector<std::int64_t> cuts_;
};

}  // namespace wavepatch::detail
