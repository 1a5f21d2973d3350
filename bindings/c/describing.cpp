#include "bindings/c/describing.hpp"

#include "wavepatch/support/limits.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

Geometry geometry_from_c(const wavepatch_geometry& given) {
  check_reserved(given, "wavepatch_geometry");
  Geometry geometry{std::to_array(given.points), std::to_array(given.origin)};
  if (given.dimensions != 0) geometry.dimensions = given.dimensions;
  if (given.dimensions == 2 && given.points[2] == 0) geometry.points[2] = 1;
  if (const auto direction = std::to_array(given.direction); direction != std::array<double, 9>{})
    geometry.direction = direction;
  const bool has_spacing = std::to_array(given.spacing) != std::array<double, 3>{};
  for (int axis = 0; axis < 3; ++axis) {
    const double* coordinates = given.coordinates[axis];
    const std::int64_t points = geometry.points[axis];
    const bool needs_spacing = has_spacing && coordinates == nullptr && points > 1;
    if (needs_spacing || given.spacing[axis] != 0) geometry.spacing[axis] = given.spacing[axis];
    // The writer refuses any other count.
    if (coordinates != nullptr && points > 0 && points <= detail::kMostPointsPerAxis) {
      geometry.coordinates[axis].assign(coordinates, coordinates + points);
    }
  }
  return geometry;
}

void add_box(OutputField& field, const wavepatch_box& box, std::vector<const void*> pointers,
             const wavepatch_memory* memory) {
  field.boxes.push_back({from_c(box), field.type, std::move(pointers), from_c(memory)});
}

void add_array(OutputParticleField& field, std::int64_t count, std::vector<const void*> pointers,
               std::int64_t stride) {
  field.arrays.push_back({count, field.type, std::move(pointers)});
  if (stride != 0) field.arrays.back().stride = stride;
}

}  // namespace

FieldOptions bindings::options_of(wavepatch_type type, int components) {
  if (components < 1 || components > detail::kMostComponents) {
    reject("a field has 1 to ", detail::kMostComponents, " components, not ", components);
  }
  const FieldOptions options{.components = components};
  return is_complex(type) ? options.of<std::complex<float>>() : options;
}

std::vector<const void*> bindings::pointers_from_c(const void* const* components, int count) {
  std::vector<const void*> pointers(count);
  std::copy_n(&required(components, "the list of components"), count, pointers.begin());
  return pointers;
}

void FirstFailure::note(wavepatch_status status) noexcept {
  if (status_ != WAVEPATCH_OK || status == WAVEPATCH_OK) return;
  status_ = status;
  guarded([&] { message_ = wavepatch_message(); });
}

void FirstFailure::rethrow() const {
  if (status_ != WAVEPATCH_OK) throw Error(static_cast<ErrorKind>(status_ - 1), message_);
}

FirstFailure& OutputPart::failure() const {
  return output->failure();
}

const std::string& wavepatch_output_field::name() const {
  return std::visit([](auto* field) -> const std::string& { return field->name; }, held);
}

FieldOptions& wavepatch_output_field::options() const {
  return std::visit([](auto* field) -> FieldOptions& { return field->options; }, held);
}

void wavepatch_output_field::refuse(const char* given) const {
  constexpr std::array kTaken{
      "a grid, so it takes boxes", "an AMR mesh, so it takes boxes with a refinement",
      "particles or an unstructured mesh, so it takes arrays", "no mesh, so it takes rows"};
  reject("it belongs to ", kTaken.at(held.index()), ", not ", given);
}

wavepatch_status wavepatch_output_create(int64_t step, double time, wavepatch_output** output) {
  return create(output, [&] { return OutputStep{.step = step, .time = time}; });
}

void wavepatch_output_free(wavepatch_output* output) {
  delete output;
}

wavepatch_status wavepatch_add_grid(wavepatch_output* output, const char* name,
                                    const wavepatch_geometry* geometry,
                                    wavepatch_output_grid** grid) {
  return add_part(output, grid, [&](wavepatch_output& owner) -> wavepatch_output_grid& {
    OutputGrid& added = owner.held.add_grid(geometry_from_c(required(geometry, "the geometry")),
                                            optional_text(name));
    return owner.grids.emplace_back(wavepatch_output_grid{{output}, &added});
  });
}

wavepatch_status wavepatch_add_field(wavepatch_output_grid* grid, const char* name,
                                     wavepatch_type type, int components,
                                     wavepatch_centering centering,
                                     wavepatch_output_field** field) {
  return add_part(grid, field, [&](wavepatch_output_grid& owner) -> wavepatch_output_field& {
    OutputField& added = owner.held->add_field(required_text(name, "a field's name"), from_c(type),
                                               options_of(type, components));
    added.options.centering = static_cast<Centering>(centering);
    return owner.output->fields.emplace_back(
        wavepatch_output_field{owner, owner.held->geometry.dimensions, &added, owner.held});
  });
}

wavepatch_status wavepatch_add_box(wavepatch_output_field* field, wavepatch_box box,
                                   const void* samples, const wavepatch_memory* memory) {
  return describing_field(field,
                          [&](auto& found) { add_box(found.of_grid(), box, {samples}, memory); });
}

wavepatch_status wavepatch_add_box_components(wavepatch_output_field* field, wavepatch_box box,
                                              const void* const* components,
                                              const wavepatch_memory* memory) {
  return describing_field(field, [&](auto& found) {
    add_box(found.of_grid(), box, pointers_from_c(components, found.options().components), memory);
  });
}

wavepatch_status wavepatch_add_particles(wavepatch_output* output, const char* name,
                                         wavepatch_output_particles** particles) {
  return add_part(output, particles, [&](wavepatch_output& owner) -> wavepatch_output_particles& {
    OutputParticles& added = owner.held.add_particles(optional_text(name));
    return owner.particles.emplace_back(wavepatch_output_particles{{output}, &added});
  });
}

wavepatch_status wavepatch_add_particle_field(wavepatch_output_particles* particles,
                                              const char* name, wavepatch_type type, int components,
                                              wavepatch_output_field** field) {
  return add_part(particles, field, [&](auto& owner) -> wavepatch_output_field& {
    OutputParticleField& added = owner.held->add_field(required_text(name, "a field's name"),
                                                       from_c(type), options_of(type, components));
    return owner.output->fields.emplace_back(wavepatch_output_field{owner, 1, &added});
  });
}

wavepatch_status wavepatch_add_array(wavepatch_output_field* field, int64_t count,
                                     const void* values, int64_t stride) {
  return describing_field(
      field, [&](auto& found) { add_array(found.of_rows(), count, {values}, stride); });
}

wavepatch_status wavepatch_add_array_components(wavepatch_output_field* field, int64_t count,
                                                const void* const* components, int64_t stride) {
  return describing_field(field, [&](auto& found) {
    add_array(found.of_rows(), count, pointers_from_c(components, found.options().components),
              stride);
  });
}
