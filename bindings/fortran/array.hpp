#pragma once

#include <ISO_Fortran_binding.h>

#include "bindings/c/boundary.hpp"

namespace wavepatch::bindings {

/// Throws unless they are reals or integers.
Type type_of_elements(const CFI_cdesc_t& array);
/// The same, but they may also be complex.
wavepatch_type type_in_c(const CFI_cdesc_t& array);

/// With the slowest axis first, as in C.
std::vector<std::int64_t> shape_of(const CFI_cdesc_t& array);

/// The optional arguments that say which components an array holds, counting from 1.
struct ComponentChoice {
  /// All of them, along this dimension.
  const int* dimension;
  /// Only this one.
  const int* only;
};

/// A Fortran array as samples of a field.
struct FortranArray {
  /// `axes` is its rank without a dimension of components. Throws unless it suits the field.
  FortranArray(const CFI_cdesc_t& array, int axes, const ComponentChoice& choice, Type type,
               int field_components);

  [[nodiscard]] std::byte* component(int index) const {
    return start + (index - first_component) / parts * component_stride +
           index % parts * part_bytes;
  }

  std::byte* start;
  Index3 size{1, 1, 1};
  Index3 strides{};
  int first_component = 0;
  int end_component = 1;
  std::int64_t component_stride = 0;
  /// A complex element is two of the field's components.
  int parts = 1;
  std::int64_t part_bytes = 0;
};

/// Where an array lies in a grid, in indices from 0.
struct Placement {
  Box box;
  Box with_ghosts;
};

/// `first` and `ghosts` are optional lists of an integer per axis; `first` counts from 1.
Placement place(const FortranArray& array, int axes, const CFI_cdesc_t* first,
                const CFI_cdesc_t* ghosts);

/// Such as "(1:8, 1:6)".
std::string as_section(const Box& box, int axes);

}  // namespace wavepatch::bindings
