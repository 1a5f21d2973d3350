#include "writer/adapt/annotations.hpp"

namespace wavepatch::adapt {

using namespace detail;

void Annotations::add_attribute(const std::string& name, const Attribute& value) {
  if (attributes.emplace(name, value).first->second == value) return;
  warnings.insert(concat("the field data ", quote(name),
                         " differs between pieces; only the first value is stored"));
}

void Annotations::add_error_bound(const std::string& field, const std::vector<double>& bound) {
  std::vector<double>& largest = error_bounds[field];
  largest.resize(std::max(largest.size(), bound.size()));
  for (std::size_t i = 0; i < bound.size(); ++i) largest[i] = std::max(largest[i], bound[i]);
}

Bytes Annotations::packed() const {
  Bytes bytes;
  put(bytes, attributes.size());
  for (const auto& [name, value] : attributes) {
    put_text(bytes, name);
    put(bytes, value.index());
    std::visit([&](const auto& held) { put_text(bytes, concat(held)); }, value);
  }
  put(bytes, error_bounds.size());
  for (const auto& [field, bound] : error_bounds) {
    put_text(bytes, field);
    put(bytes, bound.size());
    for (const double error : bound) put(bytes, error);
  }
  put(bytes, particle_arrays.size());
  for (const auto& [set, arrays] : particle_arrays) {
    put_text(bytes, set);
    put(bytes, arrays.size());
    for (const ArrayShape& array : arrays) put_array(bytes, array);
  }
  for (const std::string& warning : warnings) put_text(bytes, warning);
  return bytes;
}

void Annotations::add(ByteSpan bytes) {
  ByteReader in(bytes);
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string name = get_text(in);
    const auto kind = in.get<std::size_t>();
    const std::string text = get_text(in);
    const std::array<Attribute, 3> readings{text, parse_number<double>(text).value_or(0),
                                            parse_number<std::int64_t>(text).value_or(0)};
    add_attribute(name, readings.at(kind));
  }
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string field = get_text(in);
    std::vector<double> bound(in.get<std::size_t>());
    for (double& error : bound) error = in.get<double>();
    add_error_bound(field, bound);
  }
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    std::set<ArrayShape>& arrays = particle_arrays[get_text(in)];
    for (auto count = in.get<std::size_t>(); count > 0; --count) arrays.insert(get_array(in));
  }
  while (!in.done()) warnings.insert(get_text(in));
}

}  // namespace wavepatch::adapt
