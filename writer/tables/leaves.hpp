#pragma once

#include "writer/step/table_work.hpp"

namespace wavepatch::detail {

/// A file's rows, sorted into leaves and shuffled within each. Its memory is used again.
class Leaves {
 public:
  /// The result depends only on the records, their order and `seed`.
  void arrange(const TableWork& work, const std::byte* records, std::int64_t count,
               std::uint64_t seed);
  /// For records that are in their order already, leaf by leaf.
  void adopt(std::vector<std::int64_t> sizes);

  [[nodiscard]] const std::vector<std::int64_t>& sizes() const { return sizes_; }
  /// The numbers of a leaf's records.
  [[nodiscard]] const std::uint32_t* records_of(std::int64_t leaf) const {
    return order_.data<std::uint32_t>() + starts_[leaf];
  }

 private:
  std::vector<std::int64_t> sizes_;
  std::vector<std::int64_t> starts_;
  Buffer cells_;
  Buffer order_;
};

}  // namespace wavepatch::detail
