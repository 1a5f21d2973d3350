#pragma once

#include <span>

#include "meshes/grid/read/block_plan.hpp"

namespace wavepatch::detail {

/// Reads blocks of one grid with the chosen fields. Thread-safe.
class BlockReader {
 public:
  BlockReader(const Step& step, view::Content content);

  [[nodiscard]] const GridInfo& grid() const { return *grid_; }
  /// As the blocks have them.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return shown_; }
  /// Any of the grid's, chosen or not.
  [[nodiscard]] const view::Content& content() const { return content_; }
  [[nodiscard]] Field field(const std::string& name) const;
  [[nodiscard]] double bytes_of(std::span<const BlockShape> shapes) const;
  /// The samples that a block has of a field, in the level's indices.
  [[nodiscard]] Box samples_of(const BlockShape& shape, const FieldInfo& field) const;
  [[nodiscard]] std::vector<view::Block> read(std::span<const BlockShape> shapes) const;

 private:
  Step step_;
  view::Content content_;
  const GridInfo* grid_ = nullptr;
  std::vector<Field> stored_;
  std::vector<FieldInfo> shown_;
};

}  // namespace wavepatch::detail
