#include "convert/hdf5/openpmd_meshes.hpp"

#include "convert/hdf5/openpmd_records.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

struct Placement {
  Geometry geometry;
  /// As in an ArrayField.
  std::vector<int> axes{};

  friend bool operator==(const Placement&, const Placement&) = default;
};

/// Nothing unless the component lies on a Cartesian grid.
std::optional<Placement> placement_of(const RecordComponent& component) {
  const Attributes& attributes = component.info.attributes;
  if (text_named(attributes, "geometry", "cartesian") != "cartesian" ||
      std::ranges::count(component.shape, 0) > 0)
    return std::nullopt;
  const std::size_t count = component.shape.size();
  const std::vector<std::string> labels = texts_named(attributes, "axisLabels");
  if (labels.size() != count || count == 0) {
    fail(ErrorKind::damaged, "it has ", count, " axes and ", labels.size(), " axisLabels");
  }
  const std::vector<double> spacing = required_numbers(attributes, "gridSpacing", count);
  const std::vector<double> offset = required_numbers(attributes, "gridGlobalOffset", count);
  const std::vector<double> staggering = attributes.contains("position")
                                             ? required_numbers(attributes, "position", count)
                                             : std::vector<double>(count);
  const double unit = number_named(attributes, "gridUnitSI", 1);
  const std::string order = text_named(attributes, "dataOrder", "C");
  if (order != "C" && order != "F")
    fail(ErrorKind::damaged, "its dataOrder is ", quote(order), ", not C or F");

  Placement place;
  for (std::size_t stored = 0; stored < count; ++stored) {
    // Fortran lists the fastest axis first, and HDF5 shows its arrays with that axis last.
    const std::size_t listed = order == "F" ? count - 1 - stored : stored;
    const std::optional<int> axis = axis_labelled(labels[listed]);
    if (!axis || std::ranges::count(place.axes, *axis) > 0) return std::nullopt;
    place.axes.push_back(*axis);
    place.geometry.points[*axis] = component.shape[stored];
    place.geometry.spacing[*axis] = spacing[listed] * unit;
    place.geometry.origin[*axis] = (offset[listed] + staggering[listed] * spacing[listed]) * unit;
  }
  if (std::ranges::count(place.axes, 2) == 0) place.geometry.dimensions = 2;
  return place;
}

void add_mesh_record(std::vector<RecordComponent> components, const std::string& name,
                     ArrayStep& step) {
  std::vector<std::optional<Placement>> places;
  for (RecordComponent& component : components) {
    component = component.in_si();
    if (!places.emplace_back(placement_of(component))) continue;
    // The grid says all this now, in its own order of the axes.
    for (const char* key : {"axisLabels", "dataOrder", "geometry", "gridGlobalOffset",
                            "gridSpacing", "gridUnitSI", "position"})
      component.info.attributes.erase(key);
  }
  const std::optional<FieldInfo> vector = as_vector(components, name, step.request());
  if (vector && places[0] && std::ranges::count(places, places[0]) == std::ssize(places)) {
    ArrayField field{*vector, {}, places[0]->axes};
    for (const RecordComponent& component : components) field.readers.push_back(component.reader);
    return step.add_field(places[0]->geometry, name, std::move(field));
  }
  for (std::size_t c = 0; c < components.size(); ++c) {
    const RecordComponent& one = components[c];
    if (places[c]) {
      step.add_field(places[c]->geometry, one.info.name, {one.info, {one.reader}, places[c]->axes});
    } else {
      step.add_variable({one.info, one.shape}, one.reader);
    }
  }
}

}  // namespace

void add_openpmd_meshes(const std::string& group, double time_unit, ArrayStep& step) {
  for (const std::string& name : step.file().names_in(group)) {
    try {
      add_mesh_record(read_record(step.file(), joined_path(group, name), name, time_unit), name,
                      step);
    } catch (const Error& error) {
      step.add_obstacle(name, error);
    }
  }
}

}  // namespace wavepatch::convert
