#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkOutputWindow.h>

#include <new>

#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

/// VTK's readers report most failures only by printing them, and hand out what they have.
class FirstError : public vtkOutputWindow {
 public:
  static FirstError* New() {
    auto* window = new FirstError;
    window->InitializeObjectBase();
    return window;
  }

  void DisplayText(const char* /*text*/) override {}
  void DisplayErrorText(const char* text) override {
    const std::string_view all = text;
    // After this message VTK throws the same or, if it was built with assertions, aborts.
    if (all.find("): Unable to allocate ") != std::string_view::npos) throw std::bad_alloc();
    if (!message_.empty()) return;
    // What comes before the cause is a source line and an object's address.
    const std::size_t cause = all.find("): ");
    message_ = detail::trimmed(cause == std::string_view::npos ? all : all.substr(cause + 3));
  }

  /// The legacy readers only warn of values that they cannot read.
  void DisplayGenericWarningText(const char* text) override {
    const std::string_view all = text;
    const std::size_t cause = all.find("Error reading");
    if (message_.empty() && cause != std::string_view::npos)
      message_ = detail::trimmed(all.substr(cause));
  }

  void forget() { message_.clear(); }

  void check(bool succeeded) const {
    if (succeeded && message_.empty()) return;
    detail::fail(ErrorKind::damaged, "it is damaged, or not what its extension says",
                 message_.empty() ? "" : detail::concat(" (VTK: ", detail::quote(message_), ')'));
  }

 private:
  std::string message_;
};

/// From now on, VTK's errors go to what this returns, which has none yet.
inline const FirstError& catch_vtk_errors() {
  static const vtkNew<FirstError> errors;
  errors->forget();
  vtkOutputWindow::SetInstance(errors);
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  return *errors;
}

}  // namespace wavepatch::convert
