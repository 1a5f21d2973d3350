#pragma once

#include <vtkClientServerStream.h>
#include <vtkSMProxy.h>
#include <vtkSMSession.h>

#include "paraview-plugin/proxy/views.hpp"

class vtkSMSourceProxy;

namespace wavepatch::pv {

inline Handle handle_of(vtkSMProxy* proxy) {
  return reinterpret_cast<Handle>(proxy);
}
inline vtkSMProxy* proxy_of(Handle handle) {
  return reinterpret_cast<vtkSMProxy*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

/// Calls a method of the reader on the servers at `location`.
template <class... Arguments>
void call_reader(vtkSMProxy* reader, vtkTypeUInt32 location, const char* method,
                 const Arguments&... arguments) {
  vtkClientServerStream stream;
  stream << vtkClientServerStream::Invoke << VTKOBJECT(reader) << method;
  (void)(stream << ... << arguments);
  stream << vtkClientServerStream::End;
  reader->GetSession()->ExecuteStream(location, stream);
}

/// ParaView's client, for this reader. Both arguments must outlive it.
std::unique_ptr<Client> client_of(vtkSMSourceProxy* reader, Views& views);

}  // namespace wavepatch::pv
