#include "convert/vtk/module/xml_elements.hpp"

#include <climits>

#include "convert/arrays/text_header.hpp"
#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Exactly `count` finite numbers, or none if the attribute is missing.
template <class T>
std::vector<T> numbers_attribute(vtkXMLDataElement* element, const char* name, std::size_t count) {
  const char* text = element->GetAttribute(name);
  if (text == nullptr) return {};
  const std::vector<std::string> words = words_of(text, " \t\r\n");
  std::vector<T> numbers;
  for (const std::string& word : words) {
    const std::optional<T> number = parse_number<T>(word);
    if (number && std::isfinite(static_cast<double>(*number))) numbers.push_back(*number);
  }
  if (words.size() != count || numbers.size() != count) {
    reject(quote(name), " must be ", count, std::is_integral_v<T> ? " whole" : " finite",
           count == 1 ? " number" : " numbers", ", not ", quote(text), comma_advice(text));
  }
  return numbers;
}

XmlArray describe_array(vtkXMLDataElement* element) {
  XmlArray array{element, std::string(text_attribute(element, "Name"))};
  const std::string_view type = text_attribute(element, "type");
  if (type != "String" && type != "Bit") array.type = parse_enum<Type>(lower_case(type));
  const std::int64_t components = count_attribute(element, "NumberOfComponents").value_or(1);
  if (components < 1 || components > INT_MAX) reject("it has ", components, " components");
  array.components = static_cast<int>(components);
  return array;
}

}  // namespace

std::string_view text_attribute(vtkXMLDataElement* element, const char* name) {
  const char* text = element->GetAttribute(name);
  return text != nullptr ? text : "";
}

std::optional<std::int64_t> count_attribute(vtkXMLDataElement* element, const char* name) {
  const std::vector<std::int64_t> found = numbers_attribute<std::int64_t>(element, name, 1);
  if (found.empty()) return std::nullopt;
  if (found[0] < 0 || found[0] > std::int64_t{1} << 56)
    reject(quote(name), " cannot be ", found[0]);
  return found[0];
}

std::optional<Box> extent_attribute(vtkXMLDataElement* element, const char* name) {
  const std::vector<int> ends = numbers_attribute<int>(element, name, 6);
  if (ends.empty()) return std::nullopt;
  const Box box{{ends[0], ends[2], ends[4]},
                {ends[1] + std::int64_t{1}, ends[3] + std::int64_t{1}, ends[5] + std::int64_t{1}}};
  const Index3 size = box.size();
  if (!box.empty() &&
      (std::ranges::max(size) > INT_MAX || 1.0L * size[0] * size[1] * size[2] > 0x1p56)) {
    reject("its ", name, " of ", size, " points is too large");
  }
  return box;
}

void check_placement(vtkXMLDataElement* image) {
  numbers_attribute<double>(image, "Origin", 3);
  numbers_attribute<double>(image, "Spacing", 3);
  numbers_attribute<double>(image, "Direction", 9);
}

std::vector<vtkXMLDataElement*> children_of(vtkXMLDataElement* element, std::string_view name) {
  std::vector<vtkXMLDataElement*> children;
  for (int i = 0; element != nullptr && i < element->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement* child = element->GetNestedElement(i);
    if (name.empty() || name == child->GetName()) children.push_back(child);
  }
  return children;
}

std::vector<XmlArray> arrays_in(vtkXMLDataElement* parent, const char* child) {
  const std::vector<vtkXMLDataElement*> groups = children_of(parent, child);
  if (groups.size() > 1) reject("it has two <", child, "> side by side; join them into one");
  std::vector<XmlArray> arrays;
  for (vtkXMLDataElement* element : children_of(groups.empty() ? nullptr : groups[0])) {
    arrays.push_back(
        in_context([&] { return concat("array ", quote(text_attribute(element, "Name"))); },
                   [&] { return describe_array(element); }));
  }
  return arrays;
}

}  // namespace wavepatch::convert
