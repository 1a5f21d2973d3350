#include "wavepatch/adapt/request.hpp"

#include <algorithm>

namespace wavepatch::adapt {

bool StepRequest::wants(const std::string& array) const {
  return fields.empty() || std::count(fields.begin(), fields.end(), array) > 0;
}

std::set<std::string> StepRequest::named_fields() const {
  std::set<std::string> names = settings.named_fields();
  names.insert(fields.begin(), fields.end());
  return names;
}

}  // namespace wavepatch::adapt
