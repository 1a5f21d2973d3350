#pragma once

#include "convert/dataset/grid_selection.hpp"
#include "wavepatch/support/slabs.hpp"

// What a request takes of a step's variables.
namespace wavepatch::convert {

/// A variable, cut along the dimensions that it shares with selected fields.
class VariableSelection {
 public:
  /// For each axis the rising indices to take, or nothing for all.
  using Cuts = std::vector<std::optional<std::vector<std::int64_t>>>;

  VariableSelection(Variable stored, Cuts cuts);

  /// With the shape and the texts that are taken.
  [[nodiscard]] const VariableInfo& info() const { return info_; }
  [[nodiscard]] const Variable& stored() const { return stored_; }
  [[nodiscard]] bool is_whole() const { return info_.shape == stored_.info().shape; }
  /// Packed, and as they are stored.
  void read(const detail::Slab& slab, void* out) const;

 private:
  Variable stored_;
  Cuts cuts_;
  VariableInfo info_;
};

/// All variables, unless the request names what to take. Then they are the named ones, and the
/// coordinates of what is taken. `grids` has the selected grids and curvilinear blocks.
std::vector<VariableSelection> select_variables(const Step& step, const Request& request,
                                                const std::vector<GridSelection>& grids);

/// What is left of the request for the meshes. Nothing if it takes only variables.
std::optional<Request> without_variables(const StepInfo& step, Request request);

}  // namespace wavepatch::convert
