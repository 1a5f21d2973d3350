#pragma once

#include <vtkPolyData.h>

#include "reader/refine/particle_plan.hpp"

namespace wavepatch::vtkio {

/// Turns particles into VTK's poly data, with a vertex each.
struct ParticleLoader {
  ParticleSet set;
  /// The position first.
  std::vector<FieldInfo> fields{};
  bool fill_as_nan = false;

  /// Of a particle with its fields and its vertex.
  [[nodiscard]] double particle_bytes() const;
  [[nodiscard]] ParticleQuery query(ParticleRange range, int piece, int pieces) const;
  void convert(const Particles& particles, vtkPolyData* output) const;
};

/// The particles of one step's set that are shown, and those that were read for it so far.
class ParticleView {
 public:
  /// Starts with a small sample of the whole.
  ParticleView(ParticleLoader loader, const detail::Focus& focus);

  /// Plans one more pass. True if the output will change.
  bool refine(const detail::Focus& focus, const std::vector<ValueFilter>& filters);
  /// Fills `output` with one piece. While the focus stays, it reads only the particles that are
  /// new.
  void produce(vtkPolyData* output, int piece, int pieces);

  [[nodiscard]] const ParticleLoader& loader() const { return loader_; }
  [[nodiscard]] const detail::ParticleRefinement& state() const { return state_; }
  /// What this piece's particles take, as they were read and in the output.
  [[nodiscard]] double bytes() const;

 private:
  ParticleLoader loader_;
  detail::ParticleRefinement state_;
  /// What `particles_` are.
  std::optional<detail::ParticleDetail> loaded_;
  std::pair<int, int> loaded_piece_;
  Particles particles_;
};

}  // namespace wavepatch::vtkio
