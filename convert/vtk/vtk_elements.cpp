#include "convert/vtk/vtk_elements.hpp"

#include <cmath>

#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {

using namespace detail;

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos;
    if ((!special && static_cast<unsigned char>(c) < ' ') || !is_utf8(text)) {
      reject("XML cannot hold the name ", quote(text));
    }
    safe += special ? concat("&#", static_cast<int>(c), ';') : std::string(1, c);
  }
  return safe;
}

std::string start_file(const std::string& type, const char* version) {
  return concat("<?xml version=\"1.0\"?>\n<VTKFile", attribute("type", type),
                attribute("version", version),
                " byte_order=\"LittleEndian\" header_type=\"UInt64\">\n");
}

std::string numbers_element(const std::string& name, const std::vector<double>& values) {
  return concat("<DataArray type=\"Float64\"", attribute("Name", name),
                attribute("NumberOfTuples", values.size()), " format=\"ascii\">", spaced(values),
                "</DataArray>\n");
}

std::string field_data_element(const std::vector<FieldInfo>& fields, int level,
                               const std::string& step_values) {
  std::string text = "<FieldData>\n" + step_values;
  for (const FieldInfo& field : fields) {
    if (const auto* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
        fill != nullptr && std::isfinite(*fill)) {
      text += numbers_element("FillValue:" + field.name, {*fill});
    }
    const std::vector<double> bound = field.error_at(level);
    if (std::ranges::all_of(bound, [](double error) { return error == 0; })) continue;
    text += numbers_element("ErrorBound:" + field.name, bound);
  }
  return text + "</FieldData>\n";
}

std::string component_names(const FieldInfo& field) {
  std::string text;
  for (int c = 0; c < field.components && field.meaning == Meaning::complex; ++c) {
    text += attribute(
        concat("ComponentName", c).c_str(),
        concat(c % 2 == 0 ? "real" : "imaginary", field.components > 2 ? concat(' ', c / 2) : ""));
  }
  return text;
}

std::string start_array_element(const char* prefix, const std::string& name, Type type,
                                int components) {
  // In the order of Type.
  constexpr std::array kTypeNames{"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                  "UInt32", "Int64", "UInt64", "Float32", "Float64"};
  return concat('<', prefix, "DataArray", attribute("type", kTypeNames[static_cast<int>(type)]),
                attribute("Name", name), attribute("NumberOfComponents", components));
}

std::string array_element(const char* prefix, const std::string& name, Type type, int components,
                          const std::string& ending) {
  return concat(start_array_element(prefix, name, type, components), ending, "/>\n");
}

std::string field_elements(const std::vector<FieldInfo>& fields, const char* prefix,
                           std::span<const std::string> endings) {
  std::string text;
  for (const Centering centering : {Centering::point, Centering::cell}) {
    std::string scalars;
    std::string vectors;
    std::string arrays;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const FieldInfo& field = fields[i];
      if (field.centering != centering) continue;
      if (field.components == 1 && scalars.empty() && !is_mask(field))
        scalars = attribute("Scalars", field.name);
      if (field.components == 3 && vectors.empty()) vectors = attribute("Vectors", field.name);
      arrays += array_element(prefix, name_in_vtk(field), field.type, field.components,
                              component_names(field) + endings[i]);
    }
    const std::string tag =
        concat(prefix, centering == Centering::point ? "Point" : "Cell", "Data");
    text += concat('<', tag, scalars, vectors, ">\n", arrays, "</", tag, ">\n");
  }
  return text;
}

}  // namespace wavepatch::convert
