#pragma once

#include <optional>

#include "convert/hdf5/module/handle.hpp"
#include "convert/libraries/translation.hpp"
#include "wavepatch/support/slabs.hpp"

// Between the library's types and data spaces, and ours.
namespace wavepatch::convert::hdf5 {

hid_t native_type(Type type);

/// The narrowest type that holds every value of a number or an enumeration, if there is one.
std::optional<Type> number_type(hid_t stored);
/// What such a number is read as.
hid_t number_in_memory(hid_t stored, Type type);

std::string member_name(hid_t type, unsigned member);
/// From one string in memory.
std::string text_at(hid_t type, const std::byte* string);

/// A space without any value has one axis of length 0.
std::vector<std::int64_t> shape_of(hid_t space);

/// A slab of an array in the file, and its packed values in memory.
struct SlabSpaces {
  SlabSpaces(hid_t array, const detail::Slab& slab);

  Handle file;
  Handle memory;
};

/// Room for the values of a space. It frees what the library allocates for those of varying length.
class ValueBuffer {
 public:
  ValueBuffer(hid_t type, hid_t space);
  ~ValueBuffer();
  ValueBuffer(const ValueBuffer&) = delete;
  ValueBuffer& operator=(const ValueBuffer&) = delete;

  [[nodiscard]] std::byte* data() { return bytes_.data(); }
  /// Where each value starts.
  [[nodiscard]] std::vector<const std::byte*> items() const;

 private:
  hid_t type_;
  hid_t space_;
  std::vector<std::byte> bytes_;
};

}  // namespace wavepatch::convert::hdf5
