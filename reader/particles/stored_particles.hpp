#pragma once

#include "reader/step/stored_step.hpp"
#include "wavepatch/particles.hpp"

namespace wavepatch::detail {

class StoredParticles {
 public:
  StoredParticles(std::shared_ptr<const StoredStep> step, int set)
      : step_(std::move(step)), set_(set) {}
  static const StoredParticles& of(const ParticleSet& set) { return *set.stored_; }

  [[nodiscard]] const ParticleSetInfo& info() const {
    return step_->metadata().info.particles[set_];
  }
  [[nodiscard]] ParticleFile& file(std::size_t number) const {
    return step_->particle_file(set_, number);
  }
  [[nodiscard]] int threads() const { return step_->context().reading_threads(); }
  /// Throws, naming those that there are, if there is no such field.
  [[nodiscard]] int field_number(std::string_view name) const;

 private:
  std::shared_ptr<const StoredStep> step_;
  int set_;
};

}  // namespace wavepatch::detail
