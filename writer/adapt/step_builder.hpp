#pragma once

#include "wavepatch/writer.hpp"
#include "writer/adapt/grid_layout.hpp"
#include "writer/adapt/request.hpp"

namespace wavepatch::adapt {

/// Describes this rank's pieces. It does not communicate.
using Collect = std::function<void(Input&)>;

/// Makes steps of all ranks' pieces. One that is kept for a run works less after its first step.
class StepBuilder {
 public:
  /// Collective. The other calls are local, and about the input that was taken last.
  void take(const detail::Ranks& ranks, const Collect& collect);
  /// The step points to the input's arrays. Throws if there is nothing to write.
  OutputStep build(const StepRequest& request, const Writer& writer);
  /// Lets go of this rank's arrays.
  void release() { input_ = {}; }

  [[nodiscard]] const std::vector<AssembledGrid>& grids() const { return layout_.grids(); }
  /// The arrays of all grids and particle sets.
  [[nodiscard]] std::set<ArrayShape> arrays() const;
  /// Some particle set is empty, so that its arrays are unknown.
  [[nodiscard]] bool has_empty_set() const;
  /// The same on every rank: what was left out or renamed.
  [[nodiscard]] const std::set<std::string>& warnings() const { return annotations_.warnings; }

 private:
  void add_fields(const AssembledGrid& grid, const StepRequest& request, OutputGrid& output);
  void add_particles(const std::string& set, const StepRequest& request,
                     OutputParticles& output) const;
  [[nodiscard]] FieldOptions completed(FieldOptions options, const ArrayShape& array) const;

  Input input_;
  /// Of all ranks.
  Annotations annotations_;
  GridLayout layout_;
};

}  // namespace wavepatch::adapt
