#include "convert/netcdf/input_arrays.hpp"

#include <numeric>
#include <set>

#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

std::string joined(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += concat(text.empty() ? "" : ",", name);
  return text;
}

struct Named {
  std::string name;
};

}  // namespace

InputArrays::InputArrays(const FileContents& contents, const Request& request) {
  for (const ArrayEntry& entry : contents.arrays) {
    places_[entry.path] = arrays_.size();
    arrays_.push_back({variable_from(entry), arrays_.size()});
  }
  if (arrays_.empty()) reject("it has no variables");
  mark_coordinates(contents);
  std::vector<std::size_t> named = named_places(request);
  choose_time(named, contents);
  // A step for each of a few numbers would take many times their size.
  const bool needs_steps = request.step || request.steps || !request.further_inputs.empty() ||
                           request.write.mode == Mode::append;
  if (!needs_steps && !has_planes_over_time(named)) time_dimension_.clear();
  split_off_time();
  find_grids();
  if (request.grid) keep_grid(*request.grid, named);
  take(named);
  for (InputArray& array : arrays_) {
    // WRF's arrays do not name their Times.
    if (clock_rank(array) < 2) continue;
    array.info.labels.is_coordinate = true;
    take({array.number});
  }
  for (const InputArray* array : taken()) {
    const ArrayEntry& entry = contents.arrays[array->number];
    in_context([&] { return quote(entry.path); }, [&] { check_shape(entry.shape); });
    if (entry.obstacle.empty()) continue;
    fail(ErrorKind::unsupported, quote(entry.path), " cannot be stored, since ", entry.obstacle,
         "; choose the others with --field");
  }
}

std::vector<const InputArray*> InputArrays::taken() const {
  std::vector<const InputArray*> all;
  for (const InputArray& array : arrays_) {
    if (array.is_taken) all.push_back(&array);
  }
  return all;
}

const InputArray* InputArrays::find(const std::string& path) const {
  const auto found = places_.find(path);
  return found != places_.end() && arrays_[found->second].is_taken ? &arrays_[found->second]
                                                                   : nullptr;
}

const InputArray* InputArrays::coordinate_of(const std::string& dimension) const {
  const InputArray* array = find(dimension);
  const bool fits = array != nullptr && array->info.meaning == Meaning::number &&
                    array->info.labels.dimensions == std::vector{dimension};
  return fits ? array : nullptr;
}

std::vector<const InputArray*> InputArrays::coordinates_of(const InputArray& array) const {
  std::vector<const InputArray*> found;
  for (const std::size_t place : places_named_by(array.info, std::array{"coordinates"}))
    found.push_back(&arrays_[place]);
  return found;
}

std::vector<const InputArray*> InputArrays::clocks() const {
  std::vector<const InputArray*> found = taken();
  std::erase_if(found, [&](const InputArray* array) { return clock_rank(*array) == 0; });
  std::ranges::stable_sort(found, std::greater(),
                           [&](const InputArray* array) { return clock_rank(*array); });
  return found;
}

std::string InputArrays::grid_name(const InputArray& field) const {
  return name_of_only_grid_.value_or(joined(field.grid_dimensions));
}

std::vector<std::size_t> InputArrays::places_named_by(const FieldInfo& array,
                                                      std::span<const char* const> keys) const {
  std::vector<std::size_t> places;
  const auto exists = [&](const std::string& path) { return places_.contains(path); };
  for (const std::string& path : referred_to(array, keys, exists))
    places.push_back(places_.at(path));
  return places;
}

Role InputArrays::role_of_dimension(const std::string& dimension) const {
  const auto found = places_.find(dimension);
  return found == places_.end() ? role_of(dimension, {})
                                : role_of(dimension, arrays_[found->second].info.attributes);
}

void InputArrays::mark_coordinates(const FileContents& contents) {
  const auto mark_named_by = [&](const FieldInfo& owner) {
    for (const std::size_t place : places_named_by(owner, kCoordinateKeys))
      arrays_[place].info.labels.is_coordinate = true;
  };
  for (InputArray& array : arrays_) {
    Labels& labels = array.info.labels;
    labels.is_coordinate |= !labels.dimensions.empty() && labels.dimensions[0] == array.info.name;
    mark_named_by(array.info);
  }
  // There xarray lists the coordinates that belong to no variable.
  for (const auto& [path, attributes] : contents.groups) {
    FieldInfo group;
    group.name = path.empty() ? path : path + '/';
    group.attributes = attributes;
    mark_named_by(group);
  }
}

std::vector<std::size_t> InputArrays::named_places(const Request& request) const {
  std::vector<std::size_t> named(request.fields.empty() ? arrays_.size() : 0);
  std::iota(named.begin(), named.end(), 0);
  for (const std::string& name : request.fields) {
    const auto found = places_.find(name.substr(name.starts_with('/') ? 1 : 0));
    if (found == places_.end()) {
      std::vector<Named> all;
      all.reserve(arrays_.size());
      for (const InputArray& array : arrays_) all.push_back({array.info.name});
      fail(ErrorKind::not_found, "it has no variable ", quote(name),
           "; its variables: ", list_names(all));
    }
    named.push_back(found->second);
  }
  return named;
}

/// Of several dimensions like time, the one with the most values makes the steps.
void InputArrays::choose_time(const std::vector<std::size_t>& named, const FileContents& contents) {
  // Whether it is said to be time, its values, and how slow an axis it is.
  std::map<std::string, std::tuple<bool, double, int>> claims;
  for (const std::size_t place : named) {
    const VariableInfo& info = arrays_[place].info;
    const double values = std::reduce(info.shape.begin(), info.shape.end(), 1.0,
                                      [](double a, double b) { return a * b; });
    for (int axis = 0; axis < std::ssize(info.shape) && values > 0; ++axis) {
      const std::string& name = info.labels.dimensions[axis];
      const Role role = role_of_dimension(name);
      const bool counts_records = role == Role::none && axis == 0 && info.shape.size() >= 3 &&
                                  info.meaning != Meaning::character &&
                                  std::ranges::count(contents.unlimited, name) > 0;
      if (role != Role::time && !counts_records) continue;
      auto& [is_time, sum, slowness] = claims[name];
      is_time = role == Role::time;
      sum += info.labels.is_coordinate ? 0 : values;
      slowness -= axis;
    }
  }
  const auto best =
      std::ranges::max_element(claims, {}, [](const auto& claim) { return claim.second; });
  if (best != claims.end()) time_dimension_ = best->first;
}

bool InputArrays::has_planes_over_time(const std::vector<std::size_t>& named) const {
  return std::ranges::any_of(named, [&](std::size_t place) {
    const VariableInfo& info = arrays_[place].info;
    return info.shape.size() > (info.meaning == Meaning::character ? 3 : 2) &&
           std::ranges::count(info.labels.dimensions, time_dimension_) > 0;
  });
}

void InputArrays::split_off_time() {
  for (InputArray& array : arrays_) {
    Labels& labels = array.info.labels;
    const auto found = std::ranges::find(labels.dimensions, time_dimension_);
    if (found == labels.dimensions.end()) continue;
    array.time_axis = labels.step_axis = static_cast<int>(found - labels.dimensions.begin());
    labels.step_dimension = time_dimension_;
    labels.dimensions.erase(found);
    time_count_ = array.info.shape[array.time_axis];
    array.info.shape.erase(array.info.shape.begin() + array.time_axis);
  }
}

void InputArrays::find_grids() {
  std::set<std::size_t> bounds;
  for (const InputArray& array : arrays_) {
    for (const std::size_t place : places_named_by(array.info, kBoundsKeys)) bounds.insert(place);
  }
  std::set<std::vector<std::string>> grids;
  for (InputArray& array : arrays_) {
    const VariableInfo& info = array.info;
    std::vector<std::string> names = info.labels.dimensions;
    if (names.size() > 2 && role_of_dimension(names.back()) == Role::component &&
        info.shape.back() <= kMostComponents / 2)
      names.pop_back();
    const auto is_in_space = [&](const std::string& name) {
      const Role role = role_of_dimension(name);
      return role != Role::time && role != Role::component && std::ranges::count(names, name) == 1;
    };
    if (names.size() < 2 || names.size() > 3 || bounds.contains(array.number) ||
        (info.meaning != Meaning::number && info.meaning != Meaning::complex) ||
        std::ranges::count(info.shape, 0) > 0 || !std::ranges::all_of(names, is_in_space))
      continue;
    grids.insert(array.grid_dimensions = names);
  }
  if (grids.size() == 1) name_of_only_grid_ = "";
}

void InputArrays::keep_grid(const std::string& name, std::vector<std::size_t>& named) {
  // As for an array file, it then says what to call the grid.
  if (name_of_only_grid_) {
    name_of_only_grid_ = name;
    return;
  }
  std::vector<Named> grids;
  std::erase_if(named, [&](std::size_t place) {
    const std::string own = grid_name(arrays_[place]);
    if (!own.empty() && std::ranges::count(grids, own, &Named::name) == 0) grids.push_back({own});
    return own.empty() || own != name;
  });
  if (!named.empty()) return;
  fail(ErrorKind::not_found, "no chosen field is on the grid ", quote(name),
       "; their grids: ", list_names(grids));
}

void InputArrays::take(std::vector<std::size_t> places) {
  while (!places.empty()) {
    InputArray& array = arrays_[places.back()];
    places.pop_back();
    if (std::exchange(array.is_taken, true)) continue;
    std::ranges::copy(places_named_by(array.info, kNeededKeys), std::back_inserter(places));
    for (const std::string& dimension : array.info.labels.dimensions) {
      if (places_.contains(dimension)) places.push_back(places_[dimension]);
    }
  }
}

/// 0 if it does not say when a step is, and 2 or more if that is all that it is for.
int InputArrays::clock_rank(const InputArray& array) const {
  const VariableInfo& info = array.info;
  const bool is_text = info.meaning == Meaning::text || info.meaning == Meaning::character;
  if ((array.time_axis < 0 && !time_dimension_.empty()) || info.meaning == Meaning::complex ||
      info.shape.size() != (info.meaning == Meaning::character ? 1 : 0))
    return 0;
  if (info.name == time_dimension_) return 4;
  const std::string name = lower_case(last_name(info.name));
  if (is_text) return name == "times" || name == "xtime" ? 3 : 0;
  if (name == "time" || name == "valid_time") return 2;
  return info.labels.is_coordinate && counts_dates(text_or_empty(info.attributes, "units")) ? 1 : 0;
}

}  // namespace wavepatch::convert::netcdf
