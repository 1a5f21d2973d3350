#pragma once

#include <deque>
#include <memory>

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

/// A mesh or a field of an output.
struct OutputPart {
  wavepatch_output* output;

  [[nodiscard]] FirstFailure& failure() const;
};

}  // namespace wavepatch::bindings

struct wavepatch_output_grid : wavepatch::bindings::OutputPart {
  wavepatch::OutputGrid* held;
};

struct wavepatch_output_amr : wavepatch::bindings::OutputPart {
  wavepatch::OutputAmr* held;
};

struct wavepatch_output_curvilinear : wavepatch::bindings::OutputPart {
  wavepatch::OutputCurvilinear* held;
};

struct wavepatch_output_unstructured : wavepatch::bindings::OutputPart {
  wavepatch::OutputUnstructured* held;
  /// Of the arrays that Fortran gives to its pieces.
  std::vector<std::shared_ptr<const void>> copies{};
};

struct wavepatch_output_particles : wavepatch::bindings::OutputPart {
  wavepatch::OutputParticles* held;
};

struct wavepatch_output_field : wavepatch::bindings::OutputPart {
  /// Of an array of one component.
  int axes;
  std::variant<wavepatch::OutputField*, wavepatch::OutputAmrField*, wavepatch::OutputParticleField*,
               wavepatch::OutputVariable*>
      held;
  const wavepatch::OutputGrid* grid = nullptr;

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] wavepatch::FieldOptions& options() const;

  // Each throws if the field is of another kind.
  [[nodiscard]] auto& of_grid() const {
    return as<wavepatch::OutputField>("boxes without a refinement");
  }
  [[nodiscard]] auto& of_amr() const {
    return as<wavepatch::OutputAmrField>("boxes with a refinement");
  }
  [[nodiscard]] auto& of_rows() const {
    return as<wavepatch::OutputParticleField>("arrays of particles, points or cells");
  }
  [[nodiscard]] auto& of_variable() const { return as<wavepatch::OutputVariable>("rows"); }

 private:
  template <class Field>
  Field& as(const char* given) const {
    if (!std::holds_alternative<Field*>(held)) refuse(given);
    return *std::get<Field*>(held);
  }
  [[noreturn]] void refuse(const char* given) const;
};

struct wavepatch_output {
  wavepatch::OutputStep held;
  std::deque<wavepatch_output_grid> grids{};
  std::deque<wavepatch_output_amr> amr{};
  std::deque<wavepatch_output_curvilinear> curvilinear{};
  std::deque<wavepatch_output_unstructured> unstructured{};
  std::deque<wavepatch_output_particles> particles{};
  std::deque<wavepatch_output_field> fields{};
  /// The values of its variables.
  std::deque<std::vector<std::byte>> copies{};
  wavepatch::bindings::FirstFailure first_failure{};

  wavepatch::bindings::FirstFailure& failure() { return first_failure; }
};

namespace wavepatch::bindings {

/// These throw if the count is out of range, or the list is null.
FieldOptions options_of(wavepatch_type type, int components);
std::vector<const void*> pointers_from_c(const void* const* components, int count);

/// Adds the part that `add` makes, and gives the caller its handle.
template <class Owner, class Part, class Add>
wavepatch_status add_part(Owner* owner, Part** place, const Add& add) noexcept {
  if (place != nullptr) *place = nullptr;
  return describing(owner, [&](Owner& found) {
    Part*& part = cleared(place);
    part = &add(found);
  });
}

/// As describing(), with the field's name before any message.
template <class Work>
wavepatch_status describing_field(wavepatch_output_field* handle, const Work& work) noexcept {
  return describing(handle, [&](wavepatch_output_field& field) {
    detail::in_context([&] { return concat("field ", quote(field.name())); }, [&] { work(field); });
  });
}

}  // namespace wavepatch::bindings
