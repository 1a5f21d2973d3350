#pragma once

#include <deque>

#include "bindings/c/boundary.hpp"
#include "wavepatch/output_step.hpp"

namespace wavepatch::bindings {

/// The first call that failed while options or a step were described.
class FirstFailure {
 public:
  /// Keeps this thread's message if `status` is the first failure.
  void note(wavepatch_status status) noexcept;
  void rethrow() const;

 private:
  wavepatch_status status_ = WAVEPATCH_OK;
  std::string message_;
};

/// Runs `work` on what `handle` points to, and has a failure remembered.
template <class Handle, class Work>
wavepatch_status describing(Handle* handle, const Work& work) noexcept {
  const wavepatch_status status = guarded([&] { work(required(handle, "the handle")); });
  if (handle != nullptr) handle->failure().note(status);
  return status;
}

}  // namespace wavepatch::bindings

struct wavepatch_options {
  wavepatch::WriteOptions held;
  wavepatch::bindings::FirstFailure first_failure{};

  wavepatch::bindings::FirstFailure& failure() { return first_failure; }
};

namespace wavepatch::bindings {

/// A grid, particle set or field of an output.
struct OutputPart {
  wavepatch_output* output;

  [[nodiscard]] FirstFailure& failure() const;
};

}  // namespace wavepatch::bindings

struct wavepatch_output_grid : wavepatch::bindings::OutputPart {
  wavepatch::OutputGrid* held;
};

struct wavepatch_output_particles : wavepatch::bindings::OutputPart {
  wavepatch::OutputParticles* held;
};

/// Of a grid or of particles.
struct wavepatch_output_field : wavepatch::bindings::OutputPart {
  const wavepatch::OutputGrid* grid;
  std::variant<wavepatch::OutputField*, wavepatch::OutputParticleField*> held;

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] wavepatch::FieldOptions& options() const;
  /// Each throws if the field is of the other kind.
  [[nodiscard]] wavepatch::OutputField& of_grid() const;
  [[nodiscard]] wavepatch::OutputParticleField& of_particles() const;
};

struct wavepatch_output {
  wavepatch::OutputStep held;
  std::deque<wavepatch_output_grid> grids{};
  std::deque<wavepatch_output_particles> particles{};
  std::deque<wavepatch_output_field> fields{};
  wavepatch::bindings::FirstFailure first_failure{};

  wavepatch::bindings::FirstFailure& failure() { return first_failure; }
};

namespace wavepatch::bindings {

/// As describing(), with the field's name before any message.
template <class Work>
wavepatch_status describing_field(wavepatch_output_field* handle, const Work& work) noexcept {
  return describing(handle, [&](wavepatch_output_field& field) {
    detail::in_context([&] { return concat("field ", quote(field.name())); }, [&] { work(field); });
  });
}

}  // namespace wavepatch::bindings
