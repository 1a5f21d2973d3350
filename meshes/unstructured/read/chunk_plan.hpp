#pragma once

#include "meshes/unstructured/read/cell_selection.hpp"
#include "wavepatch/view.hpp"

// Which chunks a picture shows in full. It reads only ranges.
namespace wavepatch::detail {

struct ChunkRefinement {
  /// By chunk.
  std::vector<bool> is_full{};
  /// Of the bytes that the focus asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
};

class ChunkPlanner {
 public:
  /// `fields` are those that are shown.
  ChunkPlanner(const StoredMesh& mesh, const std::vector<FieldInfo>& fields);

  /// Whether nothing is seen but the outer surface.
  [[nodiscard]] bool needs_only_surface(const view::Focus& focus) const;
  [[nodiscard]] Detail detail_of(std::int64_t chunk, bool is_surface, bool is_full) const;
  /// In a block.
  [[nodiscard]] double bytes_of(std::int64_t chunk, Detail detail) const;

  /// By chunk, the size on screen of its coarse cells; 0 if it is out of sight.
  [[nodiscard]] std::vector<double> coarse_pixels(const view::Focus& focus) const;
  /// Lets go of what the focus no longer needs, and refines the blurriest chunks, by a bounded
  /// number of bytes.
  [[nodiscard]] ChunkRefinement next_pass(const view::Focus& focus,
                                          const std::vector<bool>& shown) const;
  /// Whether the surface is drawn on its own, while something else needs the inner cells.
  [[nodiscard]] bool needs_surface_too(const view::Focus& focus) const;

 private:
  /// The stored one does not go around hidden cells.
  [[nodiscard]] bool has_surface() const { return mesh_.has_pictures() && !has_holes_; }
  [[nodiscard]] bool may_hold(const std::string& field, const Interval& values,
                              std::int64_t chunk) const;
  [[nodiscard]] bool is_seen(const view::Drawing& drawing, std::int64_t chunk) const;

  const StoredMesh& mesh_;
  bool has_holes_;
  /// By centering.
  std::array<double, 2> sample_bytes_{};
};

}  // namespace wavepatch::detail
