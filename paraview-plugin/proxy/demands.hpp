#pragma once

#include <vector>

#include "paraview-plugin/proxy/views.hpp"
#include "wavepatch/support/need.hpp"

class vtkSMProperty;
class vtkSMSourceProxy;

// What is made of a reader's data, as found from the proxies downstream of it. A branch of the
// pipeline gets the picture only if all of it is known to be for looking.
namespace wavepatch::pv {

/// A visible representation, in a render view, of the reader or of anything made from it.
struct Shown {
  vtkSMProxy* representation;
  vtkSMRenderViewProxy* view;
  /// What it represents.
  vtkSMSourceProxy* source;
  view::Drawing drawing{};
  /// Otherwise its data is exact.
  bool from_picture = true;
  /// An outline shows no samples.
  bool shows_samples = true;
  /// The direct consumer of the reader that it comes from.
  vtkSMProxy* branch = nullptr;
};

/// A direct consumer of the reader.
struct Branch {
  vtkSMProxy* consumer;
  /// Null for the reader's own selection, which has no property for its input.
  vtkSMProperty* input;
  int port;
  vtkio::Need need;
};

struct Demands {
  std::vector<Branch> branches;
  std::vector<Shown> shown;
};

/// Without `progressive`, only the probes and slices right after the reader have a need, which is
/// to read no more than they touch.
Demands demands_on(vtkSMSourceProxy* reader, bool progressive, Views& views);

/// True if any render view shows the reader or anything made from it.
bool is_shown(vtkSMProxy* reader);

}  // namespace wavepatch::pv
