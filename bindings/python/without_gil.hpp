#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <functional>
#include <optional>
#include <type_traits>

#include "wavepatch/support/interruption.hpp"

namespace wavepatch::python {

namespace py = pybind11;

/// Runs Python's signal handlers for a thread that has released the GIL, and keeps what they raise.
class SignalHandlers {
 public:
  /// Python runs them only on its main thread.
  static bool run_on_this_thread() {
    const py::object main = py::module_::import("threading").attr("main_thread")();
    return main.attr("ident").cast<unsigned long>() == PyThread_get_thread_ident();
  }

  bool have_raised() {
    if (raised_ || Clock::now() < last_run_ + kInterval) return raised_.has_value();
    const py::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) raised_.emplace();
    last_run_ = Clock::now();
    return raised_.has_value();
  }

  void raise_again() const {
    if (raised_) throw py::error_already_set(*raised_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// Getting the GIL from a busy thread takes 5 ms.
  static constexpr std::chrono::milliseconds kInterval{100};

  Clock::time_point last_run_ = Clock::now();
  std::optional<py::error_already_set> raised_;
};

inline void run_without_gil(const std::function<void()>& work) {
  SignalHandlers handlers;
  std::function<bool()> is_wanted;
  if (SignalHandlers::run_on_this_thread()) is_wanted = [&] { return handlers.have_raised(); };
  try {
    const detail::Interruptible interruptible(std::move(is_wanted));
    const py::gil_scoped_release released;
    work();
  } catch (const Error& error) {
    handlers.raise_again();
    if (!detail::was_interruption(error)) throw;
    // Another rank was interrupted. If this one has the signal too, it raises only once.
    if (PyErr_CheckSignals() == 0) PyErr_SetString(PyExc_KeyboardInterrupt, error.what());
    throw py::error_already_set();
  } catch (...) {
    handlers.raise_again();
    throw;
  }
  handlers.raise_again();
}

/// Returns what `work` does, unless a signal handler raises meanwhile, as that of Ctrl-C does.
template <class Work>
auto without_gil(const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    run_without_gil(work);
  } else {
    std::optional<decltype(work())> result;
    run_without_gil([&] { result.emplace(work()); });
    return std::move(result).value();
  }
}

}  // namespace wavepatch::python
