#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "wavepatch/output_step.hpp"
#include "wavepatch/particles.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/slabs.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "wavepatch/unstructured.hpp"

namespace wavepatch::convert {

/// One step of the input, cut down to what was asked for, in indices that start at 0.
struct StepContent {
  /// Its tolerances are the errors that the samples already have.
  StepInfo info;
  /// Reads a box of a field into the buffer, and returns a view per component.
  std::function<std::vector<detail::ConstView>(int grid, int field, const Box&, detail::Buffer&)>
      load;
  /// Reads this rank's share of a set, with the fields that `info` lists.
  std::function<Particles(int set, int rank, int ranks)> load_particles{};

  /// For input without step numbers: its files and their size.
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  /// What reads a field of an AMR mesh on one of the boxes that `info` lists; null if the field
  /// lacks that refinement. An AMR mesh keeps its own indices.
  std::function<SampleSource(int mesh, int field, int refinement, std::size_t box)> amr_samples{};
  /// The blocks of curvilinear meshes are among the grids of `info`. By its place there, the place
  /// of each block's mesh, which lists no blocks itself.
  std::map<int, std::size_t> mesh_of_block{};
  /// Reads this rank's share of an unstructured mesh, with the fields that `info` lists.
  std::function<MeshPiece(int mesh, int rank, int ranks)> load_cells{};
  /// Reads a part of a variable that `info` lists: packed, with the parts of a complex number side
  /// by side.
  std::function<void(int variable, const detail::Slab&, void* out)> load_variable{};
  /// What a dataset has of the fields that are taken at full resolution: by the kind of mesh, the
  /// mesh's place in its list of `info`, and the field's place. Blocks count as grids.
  std::map<std::tuple<std::string, int, int>, std::shared_ptr<const detail::StoredSamples>>
      stored{};
};

}  // namespace wavepatch::convert
