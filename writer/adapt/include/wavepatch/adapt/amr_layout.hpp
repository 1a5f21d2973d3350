#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "wavepatch/adapt/input.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::adapt {

struct AssembledAmr {
  std::string name;
  AmrGeometry geometry{};
  /// Of all ranks' boxes.
  std::set<ArrayShape> arrays{};
  /// By centering: some samples are blanked, and not only covered.
  std::array<bool, 2> hides{};
  /// This rank's, by their places in Input::boxes, with the index of each one's first point.
  std::vector<std::pair<std::size_t, Index3>> own{};
};

/// Which AMR meshes the ranks' boxes make. Senders state neither the domain nor all ratios, so
/// both come from where the boxes are.
class AmrLayout {
 public:
  /// Boxes that turn out to be pieces of a grid move to `input.grids`. Collective.
  void update(const detail::Ranks& ranks, Input& input);

  [[nodiscard]] const std::vector<AssembledAmr>& meshes() const { return meshes_; }

 private:
  std::vector<AssembledAmr> meshes_;
  /// They stay AMR meshes in a step that has no finer boxes.
  std::set<std::string> once_refined_;
};

}  // namespace wavepatch::adapt
