// gfortran.F90 says what these are for.
#include <cstddef>

extern "C" {

/// The start of gfortran's own array descriptor, which has been the same since version 8.
struct GfortranDescriptor {
  void* start;
  std::size_t offset;
  std::size_t element_bytes;
  int version;
  int rank_type_and_attribute;
  /// The unit of the strides: the size of the elements, or of the records that they are members of.
  std::size_t span;
};

void wavepatch_gfortran_set_span_(GfortranDescriptor* array) {
  array->span = array->element_bytes;
}

bool wavepatch_gfortran_is_plain_(GfortranDescriptor* array, const int* element_bits,
                                  const int* compiler_version) {
  if (array->start == nullptr) return true;
  // Up to version 12, every member has its record's size in both places.
  if (*compiler_version <= 12 || array->span == 0) array->span = array->element_bytes;
  return array->span == static_cast<std::size_t>(*element_bits / 8);
}
}
