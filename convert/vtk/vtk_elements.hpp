#pragma once

#include <span>
#include <string>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/support/text.hpp"

// What VTK's XML files of grids and of points have in common.
namespace wavepatch::convert {

/// Throws if XML cannot hold the text.
std::string escaped(const std::string& text);

template <class Value>
std::string attribute(const char* name, const Value& value) {
  return detail::concat(' ', name, "=\"", escaped(detail::concat(value)), '"');
}

template <class Numbers>
std::string spaced(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) text += detail::concat(text.empty() ? "" : " ", number);
  return text;
}

std::string start_file(const std::string& type, const char* version = "1.0");
std::string numbers_element(const std::string& name, const std::vector<double>& values);
/// The elements `step_values`, and each field's fill value and error bound.
std::string field_data_element(const std::vector<FieldInfo>& fields, int level,
                               const std::string& step_values);
/// The attributes that tell the parts of complex numbers apart. Empty for other fields.
std::string component_names(const FieldInfo& field);
/// Up to its last attributes.
std::string start_array_element(const char* prefix, const std::string& name, Type type,
                                int components);
/// `prefix` is "P" in a summary. `ending` has more attributes.
std::string array_element(const char* prefix, const std::string& name, Type type, int components,
                          const std::string& ending);
/// The point data and the cell data.
std::string field_elements(const std::vector<FieldInfo>& fields, const char* prefix,
                           std::span<const std::string> endings);

inline double values_per_sample(const std::vector<FieldInfo>& fields) {
  double values = 0;
  for (const FieldInfo& field : fields) values += field.components;
  return values;
}

}  // namespace wavepatch::convert
