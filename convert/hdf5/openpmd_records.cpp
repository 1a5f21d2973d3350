#include "convert/hdf5/openpmd_records.hpp"

#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

bool is_constant(const Attributes& attributes) {
  return attributes.contains("value") || attributes.contains("value.r");
}

/// In the form of the CF conventions, such as "m kg s-3 A-1".
std::string si_units(const std::vector<double>& powers) {
  constexpr std::array kBaseUnits{"m", "kg", "s", "A", "K", "mol", "cd"};
  std::string text;
  for (std::size_t i = 0; i < std::min(powers.size(), kBaseUnits.size()); ++i) {
    if (powers[i] == 0) continue;
    text += concat(text.empty() ? "" : " ", kBaseUnits[i], powers[i] == 1 ? "" : concat(powers[i]));
  }
  return text.empty() ? "1" : text;
}

/// Takes a number off the attributes, as a sample of its own type.
Bytes take_sample(FieldInfo& info, const std::string& name) {
  if (numbers_named(info.attributes, name).size() != 1)
    fail(ErrorKind::damaged, "its attribute ", quote(name), " is not one number");
  const Attribute value = info.attributes.extract(name).mapped();
  const auto* whole = std::get_if<std::int64_t>(&value);
  const auto* typed = std::get_if<Numbers>(&value);
  const Numbers number = typed != nullptr   ? *typed
                         : whole != nullptr ? Numbers(std::vector{*whole})
                                            : Numbers(numbers_of(value));
  info.type = number.type;
  return samples_of(number);
}

void describe_constant(RecordComponent& component) {
  FieldInfo& info = component.info;
  const bool is_complex = !info.attributes.contains("value");
  Bytes value = take_sample(info, is_complex ? "value.r" : "value");
  if (is_complex) {
    std::ranges::copy(take_sample(info, "value.i"), std::back_inserter(value));
    if (value.size() != 2 * size_of(info.type)) fail(ErrorKind::damaged, "its value has two types");
    info.meaning = Meaning::complex;
    info.components = 2;
  }
  for (const double length : numbers_named(info.attributes, "shape"))
    component.shape.push_back(length >= 0 && length < 0x1p62 ? std::int64_t(length) : -1);
  if (component.shape.empty()) fail(ErrorKind::damaged, "it is constant and has no shape");
  // It is in the order of the axis labels.
  if (text_named(info.attributes, "dataOrder") == "F") std::ranges::reverse(component.shape);
  info.attributes.erase("shape");
  component.is_zero = std::ranges::count(value, std::byte{0}) == std::ssize(value);
  component.reader = [value](ChunkCache& /*cache*/, const Slab& slab, void* out) {
    auto* next = static_cast<std::byte*>(out);
    for (std::int64_t left = slab.volume(); left > 0; --left)
      next = std::ranges::copy(value, next).out;
  };
}

RecordComponent read_component(const Hdf5File& file, const std::string& record,
                               const std::string& label, double time_unit) {
  const std::string path = label.empty() ? record : joined_path(record, label);
  RecordComponent component{label};
  Attributes& attributes = component.info.attributes;
  const ArrayEntry* array = file.array(path);
  if (array != nullptr) {
    if (!array->obstacle.empty()) fail(ErrorKind::unsupported, array->obstacle);
    if (array->meaning == Meaning::text) fail(ErrorKind::unsupported, "it is text");
    component = {label, field_of(*array, ""), array->shape, reader_of(*array)};
  } else {
    attributes = *file.attributes(path);
    if (!is_constant(attributes))
      fail(ErrorKind::damaged, quote(path), " is neither an array nor a constant");
  }
  if (!label.empty()) attributes.merge(Attributes(*file.attributes(record)));
  if (array == nullptr) describe_constant(component);
  check_shape(component.shape);
  component.unit = number_named(attributes, "unitSI", 1);
  attributes.erase("unitSI");
  if (attributes.contains("unitDimension"))
    attributes.emplace("units", si_units(numbers_named(attributes, "unitDimension")));
  if (attributes.contains("timeOffset"))
    attributes["timeOffset"] = number_named(attributes, "timeOffset", 0) * time_unit;
  return component;
}

}  // namespace

void read_scaled(const RecordComponent& component, ChunkCache& cache, const Slab& slab,
                 double* out) {
  with_type(component.info.type, [&]<class T>(T /*zero*/) {
    std::vector<T> numbers(slab.volume() * component.info.components);
    component.reader(cache, slab, numbers.data());
    std::ranges::transform(numbers, out,
                           [&](T number) { return static_cast<double>(number) * component.unit; });
  });
}

RecordComponent RecordComponent::in_si() const {
  RecordComponent scaled = *this;
  if (unit == 1) return scaled;
  scaled.unit = 1;
  scaled.info.type = Type::float64;
  scaled.info.attributes["original_unitSI"] = unit;
  if (info.fill) {
    scaled.info.fill =
        std::visit([](auto held) { return static_cast<double>(held); }, *info.fill) * unit;
  }
  scaled.reader = [stored = *this](ChunkCache& cache, const Slab& slab, void* out) {
    read_scaled(stored, cache, slab, static_cast<double*>(out));
  };
  return scaled;
}

std::vector<RecordComponent> read_record(const Hdf5File& file, const std::string& path,
                                         const std::string& name, double time_unit) {
  const bool is_scalar = file.array(path) != nullptr || is_constant(*file.attributes(path));
  std::vector<RecordComponent> components;
  for (const std::string& label : is_scalar ? std::vector<std::string>(1) : file.names_in(path)) {
    components.push_back(read_component(file, path, label, time_unit));
    components.back().info.name = is_scalar ? name : joined_path(name, label);
  }
  return components;
}

std::optional<int> axis_labelled(std::string_view label) {
  const std::size_t axis = label.size() == 1 ? std::string_view("xyz").find(label) : label.npos;
  return axis == label.npos ? std::nullopt : std::optional(static_cast<int>(axis));
}

std::optional<FieldInfo> as_vector(const std::vector<RecordComponent>& components,
                                   const std::string& name, const Request& request) {
  if (components.size() < 2) return std::nullopt;
  const RecordComponent& first = components[0];
  FieldInfo vector = first.info;
  vector.name = name;
  vector.components *= static_cast<int>(components.size());
  for (int c = 0; c < std::ssize(components); ++c) {
    const RecordComponent& one = components[c];
    if (axis_labelled(one.label) != c || one.shape != first.shape || one.unit != first.unit ||
        one.info.type != vector.type || one.info.meaning != vector.meaning ||
        one.info.fill.has_value() != vector.fill.has_value() ||
        (vector.fill && to_text(*vector.fill) != to_text(*one.info.fill)) ||
        std::ranges::count(request.fields, one.info.name, bare_path) > 0)
      return std::nullopt;
    std::erase_if(vector.attributes, [&](const auto& attribute) {
      const auto own = one.info.attributes.find(attribute.first);
      return own == one.info.attributes.end() || own->second != attribute.second;
    });
  }
  for (const RecordComponent& one : components) {
    for (const auto& [key, value] : one.info.attributes) {
      if (!vector.attributes.contains(key)) vector.attributes[joined_path(one.label, key)] = value;
    }
  }
  return vector;
}

}  // namespace wavepatch::convert
