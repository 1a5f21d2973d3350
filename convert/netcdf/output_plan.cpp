#include "convert/netcdf/output_plan.hpp"

#include <cmath>

#include "convert/netcdf/cf.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

/// Small arrays have several steps in a chunk of about this size.
constexpr std::int64_t kSmallChunkBytes = 16 << 10;

/// Also adds the attributes that all steps have alike to `globals`.
OutputStyle style_for(const Dataset& dataset, const std::vector<std::int64_t>& steps,
                      const Request& request, Attributes& globals) {
  OutputStyle style;
  Attributes alike = dataset.step(steps[0]).info().attributes;
  std::set<std::string> all_attributes;
  bool is_labelled = true;
  bool has_clock = false;
  bool has_steps = steps.size() > 1;
  bool has_own_times = false;
  for (const std::int64_t number : steps) {
    const OutputSelection selection(dataset.step(number), request);
    const StepInfo& step = selection.step.info();
    is_labelled &= selection.is_labelled;
    style.has_groups |= !selection.is_labelled && selection.grids.size() > 1;
    has_own_times |= step.time != static_cast<double>(step.step);
    for (const FieldInfo* array : selection.arrays()) {
      const Labels& labels = array->labels;
      if (labels.step_dimension.empty()) continue;
      has_steps = true;
      has_clock |= labels.is_coordinate && labels.dimensions.size() < 2;
      style.step_dimension = labels.step_dimension;
    }
    for (const auto& attribute : step.attributes) all_attributes.insert(attribute.first);
    std::erase_if(alike, [&](const auto& attribute) {
      const auto own = step.attributes.find(attribute.first);
      return own == step.attributes.end() || own->second != attribute.second;
    });
  }
  style.needs_time = !is_labelled || (has_steps && has_own_times && !has_clock);
  for (const auto& [name, value] : alike) globals[name] = value;
  if (is_labelled) return style;
  globals.emplace("Conventions", "CF-1.10");
  for (const std::string& name : all_attributes) {
    if (!alike.contains(name)) style.varying_attributes.insert(name);
  }
  return style;
}

std::string describe_axes(const VariableInfo& array) {
  std::string text;
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis)
    text += concat(axis > 0 ? ", " : "", array.labels.dimensions[axis], '=', array.shape[axis]);
  return quote(concat('(', text, ')'));
}

/// An array over all steps.
class Stack {
 public:
  Stack(const OutputArray& first, const Coding& coding)
      : info_(first.info),
        has_components_(first.has_components),
        is_made_up_(first.is_made_up),
        codings_{coding} {}

  void add(const OutputArray& array, const Coding& coding, bool is_only_step) {
    const VariableInfo& own = array.info;
    if (own.shape != info_.shape || own.labels.dimensions != info_.labels.dimensions)
      reject("its dimensions are ", describe_axes(info_), " and ", describe_axes(own));
    codings_[0].check_joinable(coding);
    if (!codings_.back().is_like(coding)) codings_.push_back(coding);
    ++steps_;
    const std::optional<Packing> packing = Packing::of(own);
    for (const double error : own.tolerance) stored_error_ = std::max(stored_error_, error);
    for (const double error : packing ? packing->unpacked().tolerance : own.tolerance)
      value_error_ = std::max(value_error_, error);
    // Those of one step would be wrong for the others.
    for (const char* name : {"actual_range", "valid_range", "valid_min", "valid_max"}) {
      if (!own.attributes.contains(name) || !info_.attributes.contains(name) ||
          own.attributes.at(name) != info_.attributes.at(name))
        dropped_attributes_.insert(name);
    }
    if (!own.labels.step_dimension.empty() && info_.labels.step_dimension.empty())
      info_.labels = own.labels;
    if (!info_.labels.step_dimension.empty() || is_only_step || varies_) return;
    const std::uint64_t sum = checksum_of(own, array.read, has_components_);
    varies_ = std::exchange(checksum_, sum).value_or(sum) != sum || codings_.size() > 1;
  }

  [[nodiscard]] const std::string& name() const { return info_.name; }
  [[nodiscard]] bool is_made_up_coordinate() const {
    return is_made_up_ && info_.labels.is_coordinate;
  }

  ArrayEntry plan(std::int64_t steps, const OutputStyle& style, PlannedArray& planned) const {
    Labels labels = info_.labels;
    if (varies_) labels = {labels.dimensions, style.step_dimension};
    const bool has_gaps = !labels.step_dimension.empty() && steps_ < steps;
    ArrayEntry entry = entry_from(common_field(has_gaps, planned));
    if (varies_ && labels.dimensions == std::vector{info_.name}) {
      if (!is_made_up_) reject("it is a coordinate, and its values differ between the steps");
      entry.path += "_moving";
    }
    const std::size_t width = size_of(entry.type) * info_.components;
    planned.tile = tile_for(info_.shape, width, has_components_);
    Slab chunk = whole_slab(planned.tile);
    entry.shape = info_.shape;
    entry.dimensions = labels.dimensions;
    if (!labels.step_dimension.empty()) {
      const int axis = planned.step_axis = labels.step_axis;
      entry.shape.insert(entry.shape.begin() + axis, steps);
      entry.dimensions.insert(entry.dimensions.begin() + axis, labels.step_dimension);
      const auto step_bytes = static_cast<std::int64_t>(chunk.volume() * width);
      chunk = with_axis(chunk, axis, 0,
                        std::clamp<std::int64_t>(kSmallChunkBytes / step_bytes, 1, steps));
    }
    if (entry.meaning != Meaning::text) entry.chunk = chunk.count;
    return entry;
  }

 private:
  FieldInfo common_field(bool has_gaps, PlannedArray& planned) const {
    FieldInfo field = info_;
    const bool needs_nan = has_gaps && !field.fill && field.meaning == Meaning::number;
    if (codings_.size() > 1 || (needs_nan && !is_float(field.type))) {
      planned.plain = PlainCoding::common_to(codings_, has_gaps);
      field = Recoder(codings_[0], *planned.plain).result();
    }
    const bool had_fill = std::ranges::any_of(codings_, [](const Coding& coding) {
      return coding.field.fill || coding.field.attributes.contains("missing_value");
    });
    if (field.meaning == Meaning::number &&
        (needs_nan || (planned.plain && (had_fill || has_gaps))))
      field.fill = static_cast<double>(NAN);
    if (has_gaps && field.meaning == Meaning::complex)
      reject("it is complex, and some steps lack it");
    field.tolerance = {planned.plain ? value_error_ : stored_error_};
    for (const std::string& name : dropped_attributes_) field.attributes.erase(name);
    return field;
  }

  VariableInfo info_;
  bool has_components_;
  bool is_made_up_;
  /// One for each change.
  std::vector<Coding> codings_;
  std::int64_t steps_ = 0;
  double stored_error_ = 0;
  double value_error_ = 0;
  std::set<std::string> dropped_attributes_;
  std::optional<std::uint64_t> checksum_;
  /// It has no step dimension, but is not the same in all steps.
  bool varies_ = false;
};

template <class Work>
auto stacking(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_argument) throw;
    reject("the steps of ", quote(name), " make no NetCDF variable: ", error.what(),
           "; choose with --step, --steps or --field, and cut a grid that moves with --box");
  }
}

std::vector<Stack> stacks_of(const Dataset& dataset, const std::vector<std::int64_t>& steps,
                             const Request& request, const OutputStyle& style) {
  std::vector<Stack> stacks;
  std::map<std::string, std::size_t> places;
  for (const std::int64_t number : steps) {
    const std::vector<OutputArray> arrays = arrays_of({dataset.step(number), request}, style);
    const std::vector<Coding> codings = codings_of(arrays);
    std::set<std::string> names;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const std::string& name = arrays[i].info.name;
      if (!names.insert(name).second) {
        reject("two arrays of step ", number, " would be named ", quote(name),
               " in NetCDF; choose others with --grid or --field");
      }
      const auto place = places.emplace(name, stacks.size());
      if (place.second) stacks.emplace_back(arrays[i], codings[i]);
      stacking(name,
               [&] { stacks[place.first->second].add(arrays[i], codings[i], steps.size() == 1); });
    }
  }
  return stacks;
}

void check_dimensions(const std::vector<ArrayEntry>& entries) {
  std::map<std::string, std::pair<std::int64_t, std::string>> seen;
  for (const ArrayEntry& entry : entries) {
    for (std::size_t axis = 0; axis < entry.shape.size(); ++axis) {
      const auto& [size, owner] =
          seen.try_emplace(entry.dimensions[axis], entry.shape[axis], entry.path).first->second;
      if (size == entry.shape[axis]) continue;
      reject("the dimension ", quote(entry.dimensions[axis]), " has ", size, " values in ",
             quote(owner), " and ", entry.shape[axis], " in ", quote(entry.path),
             ", which NetCDF cannot hold; choose with --grid or --field");
    }
  }
}

/// Names it in the attribute `coordinates` of the arrays that it describes.
void attach_coordinate(const ArrayEntry& coordinate, const std::vector<ArrayEntry*>& data) {
  const std::string name(last_name(coordinate.path));
  const bool is_index =
      coordinate.dimensions.size() == 1 && last_name(coordinate.dimensions[0]) == name;
  if (is_index || name.find(' ') != std::string::npos) return;
  for (ArrayEntry* entry : data) {
    const auto is_shared = [&](const std::string& dimension) {
      return std::ranges::count(entry->dimensions, dimension) > 0;
    };
    if (group_prefix(entry->path) != group_prefix(coordinate.path) ||
        !std::ranges::all_of(coordinate.dimensions, is_shared))
      continue;
    const std::string others = text_or_empty(entry->attributes, "coordinates");
    entry->attributes["coordinates"] = others.empty() ? name : concat(others, ' ', name);
  }
}

/// One named like "y:units" goes to its array, and one named like "group/title" to its group.
void share_out(const Attributes& globals, FileContents& contents) {
  for (const auto& [name, value] : globals) {
    const std::size_t colon = name.find(':');
    const auto owner = std::ranges::find(contents.arrays, name.substr(0, colon), &ArrayEntry::path);
    if (colon != std::string::npos && owner != contents.arrays.end()) {
      owner->attributes[name.substr(colon + 1)] = value;
    } else {
      const std::string prefix = group_prefix(name);
      contents.groups[prefix.substr(0, prefix.size() - 1)][name.substr(prefix.size())] = value;
    }
  }
}

}  // namespace

std::vector<Coding> codings_of(const std::vector<OutputArray>& arrays) {
  std::vector<const FieldInfo*> all;
  all.reserve(arrays.size());
  for (const OutputArray& array : arrays) all.push_back(&array.info);
  std::vector<Coding> codings;
  codings.reserve(all.size());
  for (const FieldInfo* array : all) codings.push_back(Coding::of(*array, all));
  return codings;
}

OutputPlan::OutputPlan(const Dataset& dataset, const std::vector<std::int64_t>& steps,
                       const Request& request) {
  Attributes globals = dataset.attributes();
  style = style_for(dataset, steps, request, globals);
  const std::vector<Stack> stacks = stacks_of(dataset, steps, request, style);
  for (const Stack& stack : stacks) {
    PlannedArray& planned = arrays[stack.name()] = {contents.arrays.size()};
    const ArrayEntry& entry = contents.arrays.emplace_back(
        stacking(stack.name(), [&] { return stack.plan(std::ssize(steps), style, planned); }));
    auto size = static_cast<double>(size_of(entry.type));
    for (const std::int64_t edge : entry.shape) size *= static_cast<double>(edge);
    bytes += size;
  }
  check_dimensions(contents.arrays);
  contents.unlimited = {style.step_dimension};

  std::vector<ArrayEntry*> data;
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    if (!stacks[i].is_made_up_coordinate()) data.push_back(&contents.arrays[i]);
  }
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    if (stacks[i].is_made_up_coordinate()) attach_coordinate(contents.arrays[i], data);
  }
  share_out(globals, contents);
}

}  // namespace wavepatch::convert::netcdf
