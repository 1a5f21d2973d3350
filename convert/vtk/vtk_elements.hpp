#pragma once

#include <span>
#include <string>
#include <vector>

#include "convert/vtk/vtk_xml.hpp"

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
/// The time, and each field's fill value and error bound.
std::string field_data_element(const std::vector<FieldInfo>& fields, int level, double time);
/// `prefix` is "P" in a summary. `ending` has more attributes.
std::string array_element(const char* prefix, const std::string& name, Type type, int components,
                          const std::string& ending);
/// The point data and the cell data.
std::string field_elements(const std::vector<FieldInfo>& fields, const char* prefix,
                           std::span<const std::string> endings);

/// Raw arrays that follow each other at the end of a file.
class AppendedArrays {
 public:
  void add(std::int64_t values, Type type);
  /// The file in which they follow this text.
  [[nodiscard]] VtkFrame after(const std::string& elements) const;

  /// For the element of each.
  std::vector<std::string> endings;

 private:
  std::vector<std::uint64_t> sizes_;
  std::uint64_t end_ = 0;
};

}  // namespace wavepatch::convert
