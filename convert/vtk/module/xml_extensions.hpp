#pragma once

#include <array>
#include <string_view>

// What the extension of an XML file says, in lower case.
namespace wavepatch::convert {

inline bool is_image(std::string_view extension) {
  return extension == ".vti" || extension == ".pvti";
}

inline bool has_cell_lists(std::string_view extension) {
  return extension.ends_with('u') || extension.ends_with('p');
}

/// Of a file or of its pieces. Null for an extension that is not VTK's.
inline const char* element_for(std::string_view extension) {
  constexpr std::array kElements{"ImageData", "RectilinearGrid", "StructuredGrid",
                                 "UnstructuredGrid", "PolyData"};
  const std::size_t place =
      std::string_view("irsup").find(extension.empty() ? ' ' : extension.back());
  if (place == std::string_view::npos) return nullptr;
  extension.remove_suffix(1);
  return extension == ".vt" || extension == ".pvt" ? kElements[place] : nullptr;
}

}  // namespace wavepatch::convert
