#include "bindings/c/reading.hpp"

#include <utility>

#include "wavepatch/support/limits.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

ReadOptions read_options(const wavepatch_read_options* given) {
  ReadOptions options;
  if (given == nullptr) return options;
  check_reserved(*given, "wavepatch_read_options");
  options.threads = given->threads;
  options.cache_bytes = given->cache_bytes;
  options.bearer_token = optional_text(given->bearer_token);
  if (given->timeout_seconds != 0) options.timeout_seconds = given->timeout_seconds;
  return options;
}

const Field& of_type(const wavepatch_field* handle, wavepatch_type type) {
  const Field& field = required(handle, "the field").held;
  if (from_c(type) != field.info().type) {
    reject(detail::describe_field(field.grid().name, field.info().name), " is ", field.info().type,
           ", not ", from_c(type));
  }
  if (is_complex(type) && field.info().meaning != Meaning::complex)
    reject(detail::describe_field(field.grid().name, field.info().name), " is not complex");
  return field;
}

}  // namespace

wavepatch_geometry bindings::to_c(const Geometry& geometry) {
  wavepatch_geometry converted{};
  for (int axis = 0; axis < 3; ++axis) {
    converted.points[axis] = geometry.points[axis];
    converted.origin[axis] = geometry.origin[axis];
    converted.spacing[axis] = geometry.spacing[axis];
    const std::vector<double>& coordinates = geometry.coordinates[axis];
    converted.coordinates[axis] = coordinates.empty() ? nullptr : coordinates.data();
  }
  converted.dimensions = geometry.dimensions;
  std::ranges::copy(geometry.direction, converted.direction);
  return converted;
}

wavepatch_field_info bindings::to_c(const FieldInfo& info) {
  static_assert(sizeof(Interval) == 2 * sizeof(double));
  wavepatch_field_info converted{};
  converted.name = info.name.c_str();
  converted.type = static_cast<wavepatch_type>(info.type);
  converted.components = info.components;
  converted.tolerance = info.tolerance.data();
  converted.pointwise_tolerance = info.pointwise_tolerance;
  converted.range = reinterpret_cast<const double*>(info.range.data());
  if (info.fill) converted.fill = to_c(*info.fill);
  converted.attributes = to_c(info.attributes);
  converted.is_complex = info.meaning == Meaning::complex ? 1 : 0;
  return converted;
}

wavepatch_field_info bindings::to_c(const FieldInfo& info, const GridInfo& grid) {
  wavepatch_field_info converted = to_c(info);
  converted.grid = grid.name.c_str();
  converted.geometry = to_c(grid.geometry);
  converted.centering = static_cast<wavepatch_centering>(info.centering);
  converted.extent = to_c(grid.geometry.extent(info.centering));
  converted.max_level = grid.max_level();
  return converted;
}

void bindings::give_boxes(const std::vector<Box>& found, std::int64_t capacity,
                          wavepatch_box* boxes, std::int64_t* count) {
  required(count, "the place for the count") = std::ssize(found);
  if (boxes == nullptr) return;
  if (capacity < *count) reject("there are ", *count, " boxes, but room for only ", capacity);
  std::ranges::transform(found, boxes, [](const Box& box) { return to_c(box); });
}

ValueFilter bindings::filter_from_c(const wavepatch_filter& given) {
  check_reserved(given, "wavepatch_filter");
  ValueFilter filter{required_text(given.field, "a filter's field")};
  if (given.min.kind != WAVEPATCH_NONE) filter.min = to_number(given.min);
  if (given.max.kind != WAVEPATCH_NONE) filter.max = to_number(given.max);
  if (given.component.kind == WAVEPATCH_NONE) return filter;
  if (given.component.kind != WAVEPATCH_INTEGER || !std::in_range<int>(given.component.integer)) {
    reject("the component of the filter on ", quote(filter.field), " is not a small integer");
  }
  filter.component = static_cast<int>(given.component.integer);
  return filter;
}

wavepatch_status wavepatch_dataset_open(const char* path, const wavepatch_read_options* options,
                                        wavepatch_dataset** dataset) {
  return create(dataset,
                [&] { return Dataset(required_text(path, "the path"), read_options(options)); });
}

wavepatch_status wavepatch_dataset_inquire(const wavepatch_dataset* dataset,
                                           wavepatch_dataset_info* info) {
  return guarded([&] {
    const Dataset& held = required(dataset, "the dataset").held;
    required(info, "the info") = {
        held.step_count(), held.statistics().bytes_read, to_c(held.attributes()), {}};
  });
}

wavepatch_status wavepatch_dataset_steps(const wavepatch_dataset* dataset, int64_t capacity,
                                         int64_t* numbers, double* times) {
  return guarded([&] {
    const std::vector<StepEntry> steps = required(dataset, "the dataset").held.steps();
    if (capacity < std::ssize(steps)) {
      reject("there are ", steps.size(), " steps, but room for only ", capacity);
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (numbers != nullptr) numbers[i] = steps[i].step;
      if (times != nullptr) times[i] = steps[i].time;
    }
  });
}

wavepatch_status wavepatch_dataset_refresh(wavepatch_dataset* dataset, int* changed) {
  return guarded([&] {
    const bool is_new = required(dataset, "the dataset").held.refresh();
    if (changed != nullptr) *changed = is_new ? 1 : 0;
  });
}

void wavepatch_dataset_close(wavepatch_dataset* dataset) {
  delete dataset;
}

wavepatch_status wavepatch_step_open(const wavepatch_dataset* dataset, int64_t number,
                                     wavepatch_step** step) {
  return create(step, [&] { return required(dataset, "the dataset").held.step(number); });
}

wavepatch_status wavepatch_step_open_last(const wavepatch_dataset* dataset, wavepatch_step** step) {
  return create(step, [&] { return required(dataset, "the dataset").held.last_step(); });
}

wavepatch_status wavepatch_step_inquire(const wavepatch_step* step, wavepatch_step_info* info) {
  return guarded([&] {
    const StepInfo& held = required(step, "the step").held.info();
    int fields = 0;
    for (const GridInfo& grid : held.grids) fields += static_cast<int>(grid.fields.size());
    required(info, "the info") = {held.step,
                                  held.time,
                                  fields,
                                  static_cast<int>(held.particles.size()),
                                  to_c(held.attributes),
                                  static_cast<int>(held.amr.size()),
                                  static_cast<int>(held.curvilinear.size()),
                                  static_cast<int>(held.unstructured.size()),
                                  static_cast<int>(held.variables.size()),
                                  {}};
  });
}

void wavepatch_step_close(wavepatch_step* step) {
  delete step;
}

wavepatch_status wavepatch_field_open(const wavepatch_step* step, const char* name,
                                      const char* grid, wavepatch_field** field) {
  return create(field, [&] {
    return required(step, "the step").held.field(optional_text(name), optional_text(grid));
  });
}

wavepatch_status wavepatch_field_open_at(const wavepatch_step* step, int index,
                                         wavepatch_field** field) {
  return create(field, [&] {
    const Step& held = required(step, "the step").held;
    int count = 0;
    for (const GridInfo& grid : held.info().grids) {
      for (const FieldInfo& info : grid.fields) {
        if (count++ == index) return held.field(info.name, grid.name);
      }
    }
    fail(ErrorKind::not_found, "step ", held.info().step, " has no such field; it has ", count);
  });
}

wavepatch_status wavepatch_field_inquire(const wavepatch_field* field, wavepatch_field_info* info) {
  return guarded([&] {
    const Field& held = required(field, "the field").held;
    required(info, "the info") = to_c(held.info(), held.grid());
  });
}

wavepatch_status wavepatch_read(const wavepatch_field* field, wavepatch_box box, int level,
                                wavepatch_type type, void* out, const wavepatch_memory* memory) {
  return guarded([&] {
    const Region region{from_c(box), level, out, from_c(memory)};
    of_type(field, type).read({&region, 1});
  });
}

wavepatch_status wavepatch_read_with_ghosts(const wavepatch_field* field, wavepatch_box box,
                                            wavepatch_type type, void* out,
                                            const wavepatch_memory* memory) {
  return guarded([&] {
    const Field& held = of_type(field, type);
    Region region{from_c(box), 0, out, from_c(memory)};
    detail::check_request(held.grid(), held.info(), region.box, 0);
    const Box array = region.memory.array.value_or(region.box);
    // Otherwise read() refuses the array.
    if (array.contains(region.box)) region.box = array.intersection(held.extent());
    held.read({&region, 1});
  });
}

void wavepatch_field_close(wavepatch_field* field) {
  delete field;
}
