#pragma once

#include <set>

#include "reader/proxy/proxy.hpp"
#include "wavepatch/pipeline/need.hpp"

// What is made of a reader's data, as found from the proxies downstream of it. A branch of the
// pipeline gets the picture only if all of it is known to be for looking.
namespace wavepatch::pv {

/// A visible representation, in a render view, of the reader or of anything made from it.
struct Shown {
  Proxy representation;
  Proxy view;
  /// What it represents.
  Proxy source;
  /// Its view is being saved as an image.
  bool is_captured = false;
  view::Drawing drawing{};
  /// Otherwise its data is exact.
  bool from_picture = true;
  /// An outline shows no samples.
  bool shows_samples = true;
  /// The id of the direct consumer of the reader that it comes from.
  std::uint32_t branch = 0;
};

/// A direct consumer of the reader.
struct Branch {
  Proxy consumer;
  int port;
  vtkio::Need need;
};

struct Demands {
  std::vector<Branch> branches;
  std::vector<Shown> shown;
};

/// Without `progressive`, only the probes and slices right after the reader have a need, which is
/// to read no more than they touch.
Demands demands_on(const Proxy& reader, bool progressive);

/// All that take its data, at once or from each other.
std::set<Handle> filters_after(const Proxy& producer);

/// That of any view which shows the reader or anything made from it.
std::optional<double> view_time_of(const Proxy& reader);

/// True if any render view shows the reader or anything made from it.
bool is_shown(const Proxy& reader);

}  // namespace wavepatch::pv
