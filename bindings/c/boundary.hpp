#pragma once

#include <algorithm>
#include <string>

#include "wavepatch.h"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/text.hpp"

/// Copies the text. It is exported only for the libraries above this one.
extern "C" void wavepatch_internal_set_message(const char* text);

// What every function of the C API does on its way in and out.
namespace wavepatch::bindings {

using detail::concat;
using detail::fail;
using detail::quote;
using detail::reject;

/// In a catch block: keeps the exception's message for wavepatch_message().
wavepatch_status report_exception() noexcept;

/// Runs `work` safe from the caller's floating-point traps, and lets no exception out.
template <class Work>
wavepatch_status guarded(const Work& work) noexcept {
  const detail::DefaultFloatEnvironment environment;
  try {
    work();
    return WAVEPATCH_OK;
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T& required(T* pointer, const char* what) {
  if (pointer == nullptr) reject(what, " is null");
  return *pointer;
}

/// Refuses a struct in which a member is set that this version does not have.
template <class Struct>
void check_reserved(const Struct& given, const char* name) {
  if (std::ranges::all_of(given.reserved, [](std::uint64_t word) { return word == 0; })) return;
  fail(ErrorKind::unsupported, "a ", name, " has reserved members that are not 0: ",
       "give it an initialiser, or link the newer wavepatch that the program was compiled for");
}

inline std::string required_text(const char* text, const char* what) {
  return &required(text, what);
}
inline std::string optional_text(const char* text) {
  return text != nullptr ? text : "";
}

/// The place for a new handle, which is null until there is one.
template <class Handle>
Handle*& cleared(Handle** place) {
  return required(place, "the place for the handle") = nullptr;
}

/// Makes a handle that wraps what `make` returns.
template <class Handle, class Make>
wavepatch_status create(Handle** place, const Make& make) {
  return guarded([&] {
    Handle*& handle = cleared(place);
    handle = new Handle{make()};
  });
}

bool is_complex(wavepatch_type type);
/// Of a complex type, that of its parts.
Type from_c(wavepatch_type type);
Box from_c(const wavepatch_box& box);
Memory from_c(const wavepatch_memory* memory);
Number to_number(const wavepatch_value& value);

wavepatch_box to_c(const Box& box);
wavepatch_value to_c(const Number& number);
inline const wavepatch_attributes* to_c(const Attributes& attributes) {
  return reinterpret_cast<const wavepatch_attributes*>(&attributes);
}

}  // namespace wavepatch::bindings
