#pragma once

#include <functional>
#include <span>

#include "wavepatch/view.hpp"

// Which mesh and arrays a reader follows through the steps. `ends` are a Timeline's.
namespace wavepatch::vtkio {

/// ParaView has a list of arrays for each.
enum class ArrayKind { point, cell, particle };
using ArrayVisitor = std::function<bool(ArrayKind kind, const std::string& name)>;

/// What a user can choose from.
struct Contents {
  /// With the meshes of all other kinds but particles.
  std::vector<std::string> grids;
  /// The most that any of those has.
  int refinements = 0;
  /// Where there are grids too, the first is empty and stands for them.
  std::vector<std::string> particle_sets;
  /// A name may come several times.
  std::vector<std::pair<ArrayKind, std::string>> arrays;
};

Contents contents_of(std::span<const Step> ends);

struct MeshChoice {
  /// Empty for the first.
  std::string grid{};
  /// Empty where a grid is read.
  std::string particles{};
  bool rectilinear = false;
  bool is_amr = false;
  /// VTK's AMR meshes suit neither every AMR mesh, nor the steps in which one is still a grid. And
  /// a curvilinear mesh may have several blocks.
  bool needs_partitions = false;
  /// Empty unless the mesh is curvilinear or unstructured.
  std::string kind{};
  bool is_poly_data = false;

  /// Without any grid, it is the first particle set.
  static MeshChoice of(std::span<const Step> ends, std::string grid, std::string particles);

  [[nodiscard]] bool is_in(const StepInfo& step) const;
  /// For a step that is to be read. It throws if the step lacks a mesh that `ends` lack too, or if
  /// its grid needs another type of output.
  void check(const StepInfo& step, std::span<const Step> ends) const;
  /// With those of the mesh's arrays for which `is_wanted` returns true, and otherwise as `form`.
  [[nodiscard]] view::Content content(const StepInfo& step, const ArrayVisitor& is_wanted,
                                      const view::Content& form) const;
  /// Of the step among `ends` in which the mesh is largest. Null if they all lack it.
  [[nodiscard]] std::shared_ptr<ViewSession> largest(std::span<const Step> ends,
                                                     const ArrayVisitor& is_wanted,
                                                     const view::Content& form) const;
};

/// The warning about a mesh that is not readable.
std::string needs_newer_plugin(const MeshInfo& mesh);

}  // namespace wavepatch::vtkio
