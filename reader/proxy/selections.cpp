#include "reader/proxy/selections.hpp"

#include <regex>

#include "wavepatch/support/text.hpp"

namespace wavepatch::pv {
namespace {

using namespace detail;

/// More are an area, and their positions would be only a sample of the exact cells in it.
constexpr std::size_t kMostPicked = 16;
/// A regular expression may overflow the stack on a long text.
constexpr std::size_t kLongestQuery = 4096;

/// A selection is usually a list of these.
std::vector<Proxy> parts_of(const Proxy& selection) {
  return selection.name() == "AppendSelections" ? selection.proxies("Input")
                                                : std::vector{selection};
}

/// For the two queries by position that Find Data offers.
bool add_places(const std::string& query, view::Places& places) {
  static const std::regex kNear(R"(\(?pointIsNear\(\[([^\]]*)\], *([^,]+), *inputs\)\)?)");
  static const std::regex kInside(R"(\(?cellContainsPoint\(inputs, *\[([^\]]*)\]\)\)?)");
  static const std::regex kWord(R"([^(), ]+)");
  std::smatch parts;
  if (query.size() > kLongestQuery ||
      (!std::regex_match(query, parts, kNear) && !std::regex_match(query, parts, kInside))) {
    return false;
  }
  const std::optional<double> radius = parts.size() > 2 ? parse_number<double>(parts.str(2)) : 0.0;
  std::vector<double> numbers;
  for (std::sregex_iterator word(parts[1].first, parts[1].second, kWord), end; word != end;
       ++word) {
    const std::optional<double> number = parse_number<double>(word->str());
    if (!number) return false;
    numbers.push_back(*number);
  }
  if (!radius || numbers.size() % 3 != 0) return false;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    const view::Vector position{numbers[i], numbers[i + 1], numbers[i + 2]};
    places.probes.push_back({position, position, *radius});
  }
  return true;
}

std::vector<Picked> ids_of(const Proxy& part) {
  const std::size_t width = part.name() == "CompositeDataIDSelectionSource" ? 3
                            : part.name() == "IDSelectionSource"            ? 2
                                                                            : 0;
  if (width == 0) return {};
  const std::vector<double> numbers = part.numbers("IDs");
  const auto at = [&](std::size_t place) { return static_cast<std::int64_t>(numbers[place]); };
  std::vector<Picked> picked;
  for (std::size_t end = width; end <= numbers.size(); end += width) {
    // A process of -1 is any.
    picked.push_back(
        {width == 3 ? at(end - 3) : 0, std::max<std::int64_t>(at(end - 2), 0), at(end - 1)});
  }
  return picked;
}

std::string query_for(const Proxy& representation, const std::vector<Picked>& picked,
                      bool are_cells) {
  std::string list;
  double distance = 0;
  for (const Picked& one : picked) {
    const auto located = representation.client().locate(representation.handle(), one, are_cells);
    if (!located) continue;
    const auto& [x, y, z] = located->position;
    list += concat('(', x, ", ", y, ", ", z, "),");
    distance = std::max(distance, located->distance);
  }
  return are_cells ? concat("cellContainsPoint(inputs, [", list, "])")
                   : concat("pointIsNear([", list, "], ", distance, ", inputs)");
}

}  // namespace

std::optional<view::Places> places_selected(const Proxy& selection) {
  const auto is_changed = [](const Proxy& proxy) {
    return proxy.is_on("InsideOut") || proxy.is_on("NumberOfLayers") ||
           proxy.is_on("ContainingCells") ||
           proxy.text("Expression").find('!') != std::string::npos;
  };
  view::Places places;
  if (!selection) return places;
  for (const Proxy& part : parts_of(selection)) {
    if (is_changed(selection) || is_changed(part) ||
        !add_places(part.text("QueryString"), places)) {
      return std::nullopt;
    }
  }
  return places;
}

bool select_by_position(const Shown& shown) {
  constexpr int kCellsInVtk = 0;
  Client& client = shown.source.client();
  const Proxy selection = shown.source.selection();
  const std::vector<Proxy> parts = parts_of(selection);
  bool changed = false;
  for (int i = 0; i < std::ssize(parts); ++i) {
    const std::vector<Picked> picked = ids_of(parts[i]);
    // Otherwise it was chosen in a spreadsheet or a script, where ids are those of the exact data.
    if (picked.empty() || !client.was_picked_in(shown.view.handle(), picked.back().id)) continue;
    if (picked.size() > kMostPicked) {
      client.refuse_selection(
          shown.source.handle(),
          "Nothing is selected, since this area of the surface is a picture and not the data. "
          "Use Select Cells Through or Find Data, or fix a level first.");
      return true;
    }
    const bool are_cells = parts[i].number("FieldType") == kCellsInVtk;
    client.select_by_query(shown.source.handle(), parts[i] == selection ? -1 : i,
                           query_for(shown.representation, picked, are_cells), are_cells);
    changed = true;
  }
  return changed;
}

}  // namespace wavepatch::pv
