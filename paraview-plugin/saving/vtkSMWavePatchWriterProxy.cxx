#if VTK_MODULE_ENABLE_VTK_Python
#include <vtkPython.h>  // Python's headers must come first.
#endif

#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>

#include <string>

#include "vtkSMWavePatchWriterProxy.h"
#include "wavepatch/support/exit_status.hpp"

namespace {

enum class Caller { application, script, save_data };

int unread_failures = 0;

#if VTK_MODULE_ENABLE_VTK_Python

/// VTK's wrappers pass on an exception that is set when the wrapped call returns.
Caller raise_in_save_data(const std::string& message) {
  if (Py_IsInitialized() == 0) return Caller::application;
  const vtkPythonScopeGilEnsurer lock(true);
  if (PyEval_GetFrame() == nullptr) return Caller::application;
  PyObject* names = PyDict_New();
  PyDict_SetItemString(names, "__builtins__", PyEval_GetBuiltins());
  PyObject* found = PyRun_String(
      "any(frame.name == 'SaveData' for frame in __import__('traceback').extract_stack(limit=4))",
      Py_eval_input, names, names);
  const bool in_save_data = found == Py_True;
  Py_XDECREF(found);
  Py_DECREF(names);
  PyErr_Clear();
  if (!in_save_data) return Caller::script;
  PyErr_Format(PyExc_RuntimeError, "%s", message.c_str());
  return Caller::save_data;
}

#else

Caller raise_in_save_data(const std::string& /*message*/) {
  return Caller::application;
}

#endif

}  // namespace

vtkStandardNewMacro(vtkSMWavePatchWriterProxy);

void vtkSMWavePatchWriterProxy::UpdatePipeline() {
  this->Superclass::UpdatePipeline();
  this->ReportFailure();
}

void vtkSMWavePatchWriterProxy::UpdatePipeline(double time) {
  this->Superclass::UpdatePipeline(time);
  this->ReportFailure();
}

void vtkSMWavePatchWriterProxy::ReportFailure() {
  this->HasUnreadFailure = false;  // An earlier one can no longer be read, so it stays counted.
  this->UpdatePropertyInformation(this->GetProperty("ErrorMessage"));
  const char* cause = vtkSMPropertyHelper(this, "ErrorMessage").GetAsString();
  if (cause == nullptr || *cause == 0) return;
  const char* path = vtkSMPropertyHelper(this, "FileName").GetAsString();
  const std::string message =
      "Cannot write '" + std::string(path != nullptr ? path : "") + "': " + cause;
  if (raise_in_save_data(message) != Caller::script) return;
  this->HasUnreadFailure = true;
  ++unread_failures;
  wavepatch::detail::fail_at_exit();
}

void vtkSMWavePatchWriterProxy::UpdatePropertyInformationInternal(vtkSMProperty* property) {
  this->Superclass::UpdatePropertyInformationInternal(property);
  if (!this->HasUnreadFailure) return;
  this->HasUnreadFailure = false;
  if (--unread_failures == 0) wavepatch::detail::exit_will_fail() = false;
}
