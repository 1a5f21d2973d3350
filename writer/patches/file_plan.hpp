#pragma once

#include <map>
#include <vector>

#include "core/geometry/curve.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// One field's patch.
struct Item {
  /// Into PartWork::fields.
  std::int32_t field;
  std::int32_t patch;
};

/// Which patches go to which file. The curves of all arrays lie one after the other. Lists of items
/// are by field, and then along the curve.
class FilePlan {
 public:
  explicit FilePlan(const Part& part);

  /// Collective. Cuts the curves into files, and records their runs.
  void cut(const Ranks& ranks, PartWork& work, const WriteOptions& options);
  /// The part of cut() that needs no other rank. File f has the places from cuts[f] to cuts[f + 1].
  void adopt(std::vector<std::int64_t> cuts, Part& part);

  [[nodiscard]] std::vector<Item> items_of(const PartWork& work, int file) const;
  /// By file, the items that this rank has encoded.
  [[nodiscard]] std::map<int, std::vector<Item>> own_items() const;

 private:
  struct Placed {
    std::int64_t place;
    Item item;
  };

  /// By array.
  std::vector<Curve> curves_;
  /// By array, its first place; and then the end.
  std::vector<std::int64_t> starts_{0};
  std::vector<std::int64_t> cuts_;
  /// What this rank has encoded, in the order of the items.
  std::vector<Placed> own_;
};

}  // namespace wavepatch::detail
