#pragma once

#include "wavepatch/adapt/amr_layout.hpp"
#include "wavepatch/adapt/grid_layout.hpp"
#include "wavepatch/adapt/request.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::adapt {

/// Describes this rank's pieces. It does not communicate.
using Collect = std::function<void(Input&)>;

/// Makes steps of all ranks' pieces. One that is kept for a run works less after its first step.
class StepBuilder {
 public:
  /// Collective. The other calls are local, and about the input that was taken last.
  void take(const detail::Ranks& ranks, const Collect& collect, const StepRequest& request);
  /// The step points to the input's arrays. Throws if there is nothing to write. The request has
  /// the fields and options of the one that take() got.
  OutputStep build(const StepRequest& request, std::optional<std::int64_t> last_written);
  /// A step with attributes alone.
  [[nodiscard]] OutputStep build_without_data(const StepRequest& request,
                                              std::optional<std::int64_t> last_written) const;
  /// Lets go of this rank's arrays.
  void release() { input_ = {}; }

  [[nodiscard]] const std::vector<AssembledGrid>& grids() const { return layout_.grids(); }
  /// The arrays of all meshes and point sets.
  [[nodiscard]] std::set<ArrayShape> arrays() const;
  /// Of all arrays and field data, chosen or not.
  [[nodiscard]] std::set<std::string> sent_names() const;
  [[nodiscard]] Attributes attributes() const;
  [[nodiscard]] bool has_own_attributes() const { return annotations_.has_own_attributes; }
  [[nodiscard]] bool is_empty() const {
    return grids().empty() && amr_.meshes().empty() && annotations_.point_arrays.empty() &&
           annotations_.cell_meshes.empty();
  }
  /// There is a point set or a mesh with coordinates, or a grid with an array that the request asks
  /// for.
  [[nodiscard]] bool has_wanted_arrays(const StepRequest& request) const;
  /// Some point set is empty, so that its arrays are unknown.
  [[nodiscard]] bool has_empty_set() const;
  /// What the request asks for and build() leaves out. The same on every rank.
  [[nodiscard]] const std::set<Unstorable>& unstorable() const { return annotations_.unstorable; }
  /// The same on every rank: what was renamed.
  [[nodiscard]] const std::set<std::string>& warnings() const { return annotations_.warnings; }

 private:
  struct NamedCellMesh {
    std::string name;
    const CellMeshShape* shape;
    const CellMeshSummary* summary;
  };

  /// For the arrays of a mesh that has coordinates, which are always written.
  static bool is_wanted(const ArrayShape& array, const StepRequest& request) {
    return is_position(array) || request.wants(array.name) || array.name == detail::kDegreesName ||
           array.name == detail::kWeightsName;
  }
  static std::set<ArrayShape> wanted_arrays(const AssembledGrid& grid, const StepRequest& request);
  /// A piece without points may be of a mesh or of a point set. It is taken for the former if other
  /// ranks, or the step before, have such a mesh.
  void claim_empty_pieces(const CellMeshes& before);
  /// A piece with points but no cells says nothing of the cells' arrays, so it joins a mesh that
  /// agrees with it on the rest.
  void join_pieces_without_cells();
  /// In the order of their blocks, and each with a name of its own.
  [[nodiscard]] std::vector<NamedCellMesh> cell_meshes() const;
  void add_cells(const NamedCellMesh& mesh, const StepRequest& request, OutputUnstructured& output);
  void settle_ghosts(const detail::Ranks& ranks, const StepRequest& request);
  void add_fields(std::size_t which, const StepRequest& request, OutputGrid& output);
  void add_amr_fields(const AssembledAmr& mesh, const StepRequest& request, OutputAmr& output);
  /// Fields have one set of names, so an array of the cells gives way to one of the points.
  std::string stored_name(const ArrayShape& array, const std::set<ArrayShape>& among);
  void add_points(const std::string& set, const StepRequest& request, OutputTable& output) const;
  [[nodiscard]] FieldOptions completed(FieldOptions options, const ArrayShape& array) const;

  Input input_;
  /// Of all ranks.
  Annotations annotations_;
  Attributes attributes_;
  AmrLayout amr_;
  GridLayout layout_;
  /// By grid and centering, the number of pieces that supply ghosts.
  std::vector<std::uint64_t> stored_ghosts_;
};

}  // namespace wavepatch::adapt
