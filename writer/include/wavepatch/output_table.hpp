#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/write_options.hpp"

// Fields that are lists of values: those of particles and of unstructured meshes.
namespace wavepatch {

/// One field's values for consecutive rows of a table.
struct RowArray {
  std::int64_t count = 0;
  Type type;
  /// One for all components, which then lie side by side, or one for each.
  std::vector<const void*> pointers{};
  /// Bytes from a row to the next, such as the size of a struct. The default is packed.
  std::optional<std::int64_t> stride{};
};

/// What each row carries, such as its position, mass or id.
struct OutputTableField {
  std::string name;
  Type type;
  /// `allow_gaps` does not apply, and `centering` only in an unstructured mesh.
  FieldOptions options{};
  /// They follow each other. All fields of a table have the same number of rows in all.
  std::vector<RowArray> arrays{};

  template <class T>
  OutputTableField& add_array(std::int64_t count, const T* values,
                              std::optional<std::int64_t> stride = {}) {
    return add_array(count, {values}, stride);
  }
  template <class T>
  OutputTableField& add_array(std::int64_t count, const std::complex<T>* values,
                              std::optional<std::int64_t> stride = {}) {
    return add_array(count, reinterpret_cast<const T*>(values), stride);
  }
  /// With a pointer per component.
  template <class T>
  OutputTableField& add_array(std::int64_t count, std::initializer_list<T*> components,
                              std::optional<std::int64_t> stride = {}) {
    const std::vector<const void*> pointers(components.begin(), components.end());
    arrays.push_back({count, type_of<T>(), pointers, stride});
    return *this;
  }
};

}  // namespace wavepatch
