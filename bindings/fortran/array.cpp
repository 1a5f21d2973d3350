#include "bindings/fortran/array.hpp"

#include "wavepatch/support/sample.hpp"

namespace wavepatch::bindings {
namespace {

void check_type(const CFI_cdesc_t& array, Type type) {
  // Fortran has no unsigned integers, so a signed one of the same width holds their bits.
  const Type given = from_c(type_in_c(array));
  if (detail::is_float(given) != detail::is_float(type) || size_of(given) != size_of(type)) {
    reject("it is ", type, ", but the array is ", given);
  }
}

Index3 per_axis(const CFI_cdesc_t* list, int axes, const char* name, std::int64_t otherwise) {
  Index3 values{otherwise, otherwise, otherwise};
  if (list == nullptr) return values;
  if (list->dim[0].extent != axes) {
    reject(name, " has ", list->dim[0].extent, " entries, but the grid has ", axes, " dimensions");
  }
  for (int axis = 0; axis < axes; ++axis) {
    values[axis] = detail::load<int>(static_cast<char*>(list->base_addr) + axis * list->dim[0].sm);
  }
  return values;
}

}  // namespace

Type type_of_elements(const CFI_cdesc_t& array) {
  if (array.type == CFI_type_float) return Type::float32;
  if (array.type == CFI_type_double) return Type::float64;
  if (array.type == CFI_type_int8_t || array.type == CFI_type_signed_char) return Type::int8;
  if (array.type == CFI_type_int16_t || array.type == CFI_type_short) return Type::int16;
  if (array.type == CFI_type_int32_t || array.type == CFI_type_int) return Type::int32;
  if (array.type == CFI_type_int64_t || array.type == CFI_type_long_long) return Type::int64;
  reject("the array is neither real32, real64 nor an integer of 8 to 64 bits");
}

wavepatch_type type_in_c(const CFI_cdesc_t& array) {
  if (array.type == CFI_type_float_Complex) return WAVEPATCH_COMPLEX64;
  if (array.type == CFI_type_double_Complex) return WAVEPATCH_COMPLEX128;
  return static_cast<wavepatch_type>(type_of_elements(array));
}

std::vector<std::int64_t> shape_of(const CFI_cdesc_t& array) {
  std::vector<std::int64_t> shape;
  for (int dimension = static_cast<unsigned char>(array.rank); dimension-- > 0;)
    shape.push_back(array.dim[dimension].extent);
  return shape;
}

FortranArray::FortranArray(const CFI_cdesc_t& array, int axes, const ComponentChoice& choice,
                           Type type, int field_components)
    : start(static_cast<std::byte*>(array.base_addr)), end_component(field_components) {
  if (start == nullptr) reject("the array is not allocated or not associated");
  check_type(array, type);
  if (is_complex(type_in_c(array))) {
    if (field_components % 2 != 0) reject("it is not complex, but the array is");
    parts = 2;
    part_bytes = static_cast<std::int64_t>(size_of(type));
    field_components /= 2;
  }
  if (choice.dimension != nullptr && choice.only != nullptr) {
    reject("give component_dim or component, not both");
  }
  if (choice.dimension == nullptr && choice.only == nullptr && field_components > 1) {
    reject("it has ", field_components, " components, so give component_dim or component");
  }
  const int rank = axes + (choice.dimension != nullptr ? 1 : 0);
  if (array.rank != rank) {
    reject("the array has ", static_cast<int>(array.rank), " dimensions instead of ", rank);
  }
  if (array.dim[rank - 1].extent < 0) reject("the array is of assumed size, so pass a section");
  if (choice.only != nullptr) {
    if (*choice.only < 1 || *choice.only > field_components) {
      reject("component is 1 to ", field_components, ", not ", *choice.only);
    }
    first_component = (*choice.only - 1) * parts;
    end_component = *choice.only * parts;
  }
  if (choice.dimension != nullptr && (*choice.dimension < 1 || *choice.dimension > rank)) {
    reject("component_dim is 1 to ", rank, ", not ", *choice.dimension);
  }
  for (int dimension = 0, axis = 0; dimension < rank; ++dimension) {
    const CFI_dim_t& along = array.dim[dimension];
    if (choice.dimension == nullptr || dimension != *choice.dimension - 1) {
      size[axis] = along.extent;
      strides[axis++] = along.sm;
    } else if (along.extent == field_components) {
      component_stride = along.sm;
    } else {
      reject("it has ", field_components, " components, but dimension ", *choice.dimension,
             " of the array has ", along.extent);
    }
  }
}

Placement place(const FortranArray& array, int axes, const CFI_cdesc_t* first,
                const CFI_cdesc_t* ghosts) {
  const Index3 corner = per_axis(first, axes, "first", 1);
  const Index3 layers = per_axis(ghosts, axes, "ghosts", 0);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    if (layers[axis] < 0 || 2 * layers[axis] > array.size[axis]) {
      reject("the array has ", array.size[axis], " elements along ", "xyz"[axis],
             ", so it cannot have ", layers[axis], " ghost layers on each side");
    }
    box.lo[axis] = corner[axis] - 1;
    box.hi[axis] = box.lo[axis] + array.size[axis] - 2 * layers[axis];
  }
  return {box, box.grown(layers)};
}

std::string as_section(const Box& box, int axes) {
  std::string text;
  for (int axis = 0; axis < axes; ++axis) {
    text += concat(axis == 0 ? "(" : ", ", box.lo[axis] + 1, ':', box.hi[axis]);
  }
  return text + ')';
}

}  // namespace wavepatch::bindings
