#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "wavepatch/adapt/input.hpp"

namespace wavepatch::in_situ {

/// The nodes that each have a shape and a connectivity: the topology's `elements`, or the children
/// of that. There are none if it has another form, or a shape that the Blueprint lacks.
std::vector<Node> element_groups(Node topology);

/// An array of indices of any type and stride, in place. It is empty if the node is absent.
class Integers {
 public:
  explicit Integers(Node node);

  [[nodiscard]] const Leaf& leaf() const { return leaf_; }
  [[nodiscard]] std::int64_t count() const { return leaf_.count; }
  std::int64_t operator[](std::int64_t place) const;

 private:
  Leaf leaf_;
};

/// The cells or faces that a node with a shape and a connectivity describes. Their entries are
/// points, or faces if they are polyhedra. The constructor checks that all of them can be read.
class Elements {
 public:
  /// Errors call an element by the `noun`.
  Elements(Node node, const char* noun);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] CellType type(std::int64_t element) const {
    return types_.empty() ? type_ : types_[element];
  }
  [[nodiscard]] std::int64_t size(std::int64_t element) const {
    return packed_start(element + 1) - packed_start(element);
  }
  void append_entries(std::int64_t element, std::vector<std::int64_t>& to) const;

  /// The writer can read the simulation's connectivity as it is.
  [[nodiscard]] bool can_be_lent() const;
  void lend_to(adapt::CellPiece& piece) &&;

 private:
  void read_types(Node node);
  [[nodiscard]] std::int64_t count_elements(Node node, const Integers& sizes) const;
  void read_sizes(Node node, const Integers& sizes);
  [[nodiscard]] std::int64_t entries() const {
    return indices_.count() > 0 ? indices_.count() : connectivity_.count();
  }
  /// Where it would start if the elements followed each other without gaps.
  [[nodiscard]] std::int64_t packed_start(std::int64_t element) const {
    return packed_starts_.empty() ? element * fixed_size_ : packed_starts_[element];
  }

  const char* noun_;
  Integers connectivity_;
  /// If there are any, the offsets point to these, and these to the connectivity.
  Integers indices_;
  Integers offsets_;
  /// Of all elements, or else CellType::empty.
  CellType type_ = CellType::empty;
  std::vector<CellType> types_;
  /// Of all elements, or else 0.
  std::int64_t fixed_size_ = 0;
  std::int64_t count_ = 0;
  std::vector<std::int64_t> packed_starts_;
  bool is_packed_ = true;
};

}  // namespace wavepatch::in_situ
