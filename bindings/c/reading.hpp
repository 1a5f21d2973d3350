#pragma once

#include "bindings/c/boundary.hpp"
#include "wavepatch/reader.hpp"

struct wavepatch_dataset {
  wavepatch::Dataset held;
};
struct wavepatch_step {
  wavepatch::Step held;
};
struct wavepatch_field {
  wavepatch::Field held;
};
struct wavepatch_amr {
  wavepatch::AmrMesh held;
};
struct wavepatch_amr_field {
  wavepatch::AmrField held;
};
struct wavepatch_particle_set {
  wavepatch::ParticleSet held;
};
struct wavepatch_particles {
  wavepatch::Particles held;
};

namespace wavepatch::bindings {

wavepatch_geometry to_c(const Geometry& geometry);
/// What fields of all meshes have in common.
wavepatch_field_info to_c(const FieldInfo& info);

}  // namespace wavepatch::bindings
