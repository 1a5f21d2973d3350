#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch {

/// Boxes that can be searched by place, in a time that does not depend on the space between them.
/// It never changes, is cheap to copy, and may be used from several threads at once.
class BoxList {
 public:
  BoxList();
  /// None of them is empty.
  explicit BoxList(std::vector<Box> boxes);

  [[nodiscard]] std::span<const Box> all() const;
  [[nodiscard]] auto begin() const { return all().begin(); }
  [[nodiscard]] auto end() const { return all().end(); }
  [[nodiscard]] std::size_t size() const { return all().size(); }
  [[nodiscard]] bool empty() const { return all().empty(); }
  [[nodiscard]] const Box& operator[](std::size_t index) const { return all()[index]; }

  /// The smallest box that holds all.
  [[nodiscard]] const Box& hull() const;
  /// The sum of their volumes.
  [[nodiscard]] std::int64_t volume() const;
  /// The places in the list, rising, of the boxes that share a sample with `region`.
  [[nodiscard]] std::vector<std::int64_t> meeting(const Box& region) const;
  /// The parts of those boxes that lie in `region`.
  [[nodiscard]] std::vector<Box> within(const Box& region) const;

 private:
  class Tree;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace wavepatch
