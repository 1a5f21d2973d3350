#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "reader/proxy/demands.hpp"

// `fields` are as the reader's status lists them.
namespace wavepatch::pv {

using Json = nlohmann::json;

/// Colours a representation by the first field, if there is one.
void colour_by_first(const Proxy& representation, const Json& fields);

/// ParaView's default for a volume's opacity goes by the number of cells that are loaded. If the
/// representation has that default, it gets the one for `cells`.
void set_opacity_distance(const Shown& shown, double cells);

/// The reader's arrays declare their true ranges, but those that filters make from them do not.
class ColourRanges {
 public:
  /// Once for each colour map and range, so that the user can narrow it. True if any has changed.
  bool extend(const std::vector<Shown>& all_shown, const Json& fields);

 private:
  /// By colour map, the range that it was last extended to.
  std::map<std::uint32_t, Json> extended_;
};

}  // namespace wavepatch::pv
