#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "bindings/python/without_gil.hpp"
#include "wavepatch/support/names.hpp"

// What both extensions share. They take arrays as buffers, so one build suits every NumPy.
namespace wavepatch::python {

// pybind11 3.1 would put an int into a variant's double, so these look at the type themselves.

inline Number to_number(const py::handle& value) {
  if (!py::isinstance<py::int_>(value)) return value.cast<double>();
  if (value < py::int_(INT64_MIN) || value > py::int_(UINT64_MAX)) return value.cast<double>();
  if (value > py::int_(INT64_MAX)) return value.cast<std::uint64_t>();
  return value.cast<std::int64_t>();
}

inline Attributes to_attributes(const py::dict& given) {
  Attributes attributes;
  for (const auto& [name, value] : given) {
    Attribute& attribute = attributes[name.cast<std::string>()];
    if (py::isinstance<py::str>(value)) {
      attribute = value.cast<std::string>();
    } else if (py::isinstance<py::int_>(value)) {
      attribute = value.cast<std::int64_t>();
    } else {
      attribute = value.cast<double>();
    }
  }
  return attributes;
}

/// Has an Error raised as the class that wavepatch._errors has for its kind.
inline void translate_errors() {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 prescribes the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const py::tuple classes = py::module_::import("wavepatch._errors").attr("BY_KIND");
      const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
      PyErr_SetObject(classes[static_cast<std::size_t>(error.kind())].ptr(), message.ptr());
    }
  });
}

}  // namespace wavepatch::python
