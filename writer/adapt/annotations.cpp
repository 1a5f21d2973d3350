#include "wavepatch/adapt/annotations.hpp"

namespace wavepatch::adapt {

using namespace detail;

void put_attribute(Bytes& bytes, const Attribute& value) {
  put(bytes, value.index());
  put_text(bytes, attribute_text(value));
}

Attribute get_attribute(ByteReader& in) {
  const auto kind = in.get<std::size_t>();
  const std::string text = get_text(in);
  const std::array<Attribute, 3> readings{text, parse_number<double>(text).value_or(0),
                                          parse_number<std::int64_t>(text).value_or(0)};
  return readings.at(kind);
}

void Annotations::add_attribute(const std::string& name, const Attribute& value) {
  if (attributes.emplace(name, value).first->second != value) varying.insert(name);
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
    put_attribute(bytes, value);
  }
  put(bytes, has_own_attributes);
  put(bytes, varying.size());
  for (const std::string& name : varying) put_text(bytes, name);
  put(bytes, sent_names.size());
  for (const std::string& name : sent_names) put_text(bytes, name);
  put(bytes, unstorable.size());
  for (const auto& [array, reason] : unstorable) {
    put_text(bytes, array);
    put_text(bytes, reason);
  }
  put(bytes, error_bounds.size());
  for (const auto& [field, bound] : error_bounds) {
    put_text(bytes, field);
    put(bytes, bound.size());
    for (const double error : bound) put(bytes, error);
  }
  put(bytes, point_arrays.size());
  for (const auto& [set, arrays] : point_arrays) {
    put_text(bytes, set);
    put(bytes, arrays.size());
    for (const ArrayShape& array : arrays) put_array(bytes, array);
  }
  put_cell_meshes(bytes, cell_meshes);
  for (const std::string& warning : warnings) put_text(bytes, warning);
  return bytes;
}

void Annotations::add(ByteSpan bytes) {
  ByteReader in(bytes);
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string name = get_text(in);
    add_attribute(name, get_attribute(in));
  }
  if (in.get<bool>()) has_own_attributes = true;
  for (auto left = in.get<std::size_t>(); left > 0; --left) varying.insert(get_text(in));
  for (auto left = in.get<std::size_t>(); left > 0; --left) sent_names.insert(get_text(in));
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    unstorable.insert(Unstorable{get_text(in), get_text(in)});
  }
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    const std::string field = get_text(in);
    std::vector<double> bound(in.get<std::size_t>());
    for (double& error : bound) error = in.get<double>();
    add_error_bound(field, bound);
  }
  for (auto left = in.get<std::size_t>(); left > 0; --left) {
    std::set<ArrayShape>& arrays = point_arrays[get_text(in)];
    for (auto count = in.get<std::size_t>(); count > 0; --count) arrays.insert(get_array(in));
  }
  add_cell_meshes(in, cell_meshes);
  while (!in.done()) warnings.insert(get_text(in));
}

}  // namespace wavepatch::adapt
