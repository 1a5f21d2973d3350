// The calls that describe options and steps. They are local.

#include "bindings/python/library/describing.hpp"

#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/scratch_file.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/option_names.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "wavepatch/support/stored.hpp"

namespace wavepatch::python {
namespace {

using namespace detail;

/// Returns whether it is an option of fields, whose mistakes would otherwise show only at a step.
Json check_option(Call& call) {
  FieldOptions trial;
  const NamedOption& option = NamedOption::find(call.get<std::string>("name"));
  if (option.of_field) option.apply(call.get<std::string>("value"), trial);
  return option.of_field;
}

Json option_is_inherited(Call& call) {
  return WriteSettings::inherits(call.get<std::string>("general"),
                                 call.get<std::vector<std::string>>("own"),
                                 call.get<bool>("is_position"));
}

template <class Options>
Options with_settings(const Call& call, Options options) {
  for (const auto& [name, value] : call.get<std::map<std::string, std::string>>("settings")) {
    NamedOption::find(name).apply(value, options);
  }
  options.attributes = call.get<Attributes>("attributes");
  return options;
}

/// Returns the option `patch`.
Json make_options(Call& call) {
  auto& options = call.make<WriteOptions>(with_settings(call, WriteOptions()));
  const auto mode = call.get<std::string>("mode");
  options.mode = in_context([] { return "mode"; }, [&] { return parse_enum<Mode>(mode); });
  return options.patch;
}

Json patch_of_grid(Call& call) {
  return choose_patch(call.get<Index3>("points"), call.get<Index3>("option"));
}

Json make_output(Call& call) {
  call.make<OutputStep>(OutputStep{call.get<std::int64_t>("step"),
                                   call.get<std::optional<double>>("time"),
                                   call.get<Attributes>("attributes")});
  return {};
}

/// The last of its `dimensions` is the components.
std::vector<const void*> components_of(const Array& array, std::size_t dimensions, Type type) {
  const bool is_complex = array.shape.size() == dimensions + 1 && array.shape.back() == 2;
  if ((array.shape.size() != dimensions && !is_complex) || array.type != to_string(type)) {
    reject("the array does not have ", dimensions, " dimensions of ", type);
  }
  std::vector<const void*> pointers;
  for (std::int64_t c = 0; c < array.shape[dimensions - 1]; ++c) {
    const std::byte* first = array.data + c * array.strides.at(dimensions - 1);
    pointers.push_back(first);
    if (is_complex) pointers.push_back(first + array.strides.back());
  }
  return pointers;
}

Json add_grid(Call& call) {
  using Vector = std::array<double, 3>;
  Geometry geometry{.points = call.get<Index3>("points"),
                    .origin = call.get<Vector>("origin"),
                    .spacing = call.get<Vector>("spacing"),
                    .dimensions = call.get<int>("dimensions"),
                    .direction = call.get<std::array<double, 9>>("direction")};
  const auto axes = call.get<std::array<Array, 3>>("coordinates");
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t count = axes[axis].shape.at(0);
    const auto* first = static_cast<const double*>(axes[axis].packed(Type::float64, count));
    geometry.coordinates[axis].assign(first, first + count);
  }
  call.self<OutputStep>().add_grid(std::move(geometry), call.get<std::string>("name"));
  return {};
}

/// The writer may be in the other library, so objects reach it by their address.
template <class T>
T object_at(const Call& call, const char* argument) {
  const auto address = call.get<std::optional<std::uintptr_t>>(argument);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Python names memory.
  return address ? *reinterpret_cast<const T*>(*address) : T();
}

/// Returns an address.
Json make_sample_source(Call& call) {
  return address_of(
      &call.make<SampleSource>([field = call.self<Field>()](const Box& box, void* out) {
        const Region region{box, 0, out, {.planar = true}};
        field.read({&region, 1});
      }));
}

/// To the last grid. With a source, the arrays only say where the boxes are.
Json add_field(Call& call) {
  auto& grids = call.self<OutputStep>().grids;
  if (grids.empty()) reject("there is no grid");
  add_boxes(call, grids.back());
  if (const auto source = object_at<SampleSource>(call, "source")) {
    for (OutputBox& box : grids.back().fields.back().boxes)
      box = {box.box, box.type, {}, {}, source};
  }
  return {};
}

Json add_particles(Call& call) {
  call.self<OutputStep>().add_particles(call.get<std::string>("name")).attributes =
      call.get<Attributes>("attributes");
  return {};
}

/// To the last set.
Json add_particle_field(Call& call) {
  auto& sets = call.self<OutputStep>().particles;
  if (sets.empty()) reject("there is no particle set");
  sets.back().fields.push_back(field_of_rows(call));
  return {};
}

using Stored = std::shared_ptr<const StoredSamples>;

/// Returns an address.
Json find_stored(Call& call) {
  const auto [kind, mesh, field, block] = call.get<std::array<std::string, 4>>("names");
  return address_of(
      &call.make<Stored>(in_writers_patches(call.self<Step>().stored(kind, mesh, field, block))));
}

}  // namespace

/// Inherited errors come apart from the settings, which have one value for all components.
FieldOptions field_options(const Call& call) {
  return with_settings(
      call, FieldOptions{.components = call.get<int>("components"),
                         .inherited_error = call.get<std::vector<double>>("inherited_error"),
                         .meaning = parse_enum<Meaning>(call.get<std::string>("meaning")),
                         .labels = call.get<Labels>("labels"),
                         .stored = object_at<Stored>(call, "stored")});
}

OutputBox box_of(const Index3& first, const Array& array, Type type) {
  const Index3 end{first[0] + array.shape.at(2), first[1] + array.shape[1],
                   first[2] + array.shape[0]};
  if (!array.file.empty()) {
    const std::int64_t parts = array.shape.at(3) * (array.shape.size() > 4 ? 2 : 1);
    return box_in_file({first, end}, type, parts, array.file, array.offset);
  }
  std::vector<const void*> components = components_of(array, 4, type);
  const Memory memory{.strides = {{array.strides[2], array.strides[1], array.strides[0]}}};
  return {{first, end}, type, std::move(components), memory};
}

void add_boxes(const Call& call, OutputGrid& grid) {
  OutputField& field =
      grid.add_field(call.get<std::string>("name"), parse_enum<Type>(call.get<std::string>("type")),
                     field_options(call));
  field.options.centering = parse_enum<Centering>(call.get<std::string>("centering"));
  for (const auto& [lo, array] : call.get<std::vector<std::pair<Index3, Array>>>("boxes"))
    field.boxes.push_back(box_of(lo, array, field.type));
}

OutputTableField field_of_rows(const Call& call) {
  const auto array = call.get<Array>("values");
  OutputTableField field{call.get<std::string>("name"), parse_enum<Type>(array.type),
                         field_options(call)};
  std::vector<const void*> components = components_of(array, 2, field.type);
  if (array.shape[0] > 0 && !components.empty() && !field.options.stored) {
    field.arrays.push_back({array.shape[0], field.type, std::move(components), array.strides[0]});
  }
  return field;
}

Calls describing_calls() {
  return {{"check_option", check_option},   {"option_is_inherited", option_is_inherited},
          {"make_options", make_options},   {"make_output", make_output},
          {"add_grid", add_grid},           {"add_field", add_field},
          {"add_particles", add_particles}, {"add_particle_field", add_particle_field},
          {"find_stored", find_stored},     {"make_sample_source", make_sample_source},
          {"patch_of_grid", patch_of_grid}};
}

}  // namespace wavepatch::python
