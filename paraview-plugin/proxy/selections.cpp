#include "paraview-plugin/proxy/selections.hpp"

#include <vtkDataArray.h>
#include <vtkPVRenderView.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSelection.h>
#include <vtkSelectionNode.h>

#include <regex>

#include "paraview-plugin/proxy/filters.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::pv {
namespace {

using namespace detail;

/// More are an area, and their positions would be only a sample of the exact cells in it.
constexpr std::size_t kMostPicked = 16;
/// A regular expression may overflow the stack on a long text.
constexpr std::size_t kLongestQuery = 4096;

/// A selection is usually a list of these.
std::vector<vtkSMProxy*> sources_of(vtkSMProxy* selection) {
  if (selection->GetXMLName() != std::string_view("AppendSelections")) return {selection};
  const vtkSMPropertyHelper inputs(selection, "Input");
  std::vector<vtkSMProxy*> sources;
  for (unsigned i = 0; i < inputs.GetNumberOfElements(); ++i) {
    if (vtkSMProxy* source = inputs.GetAsProxy(i)) sources.push_back(source);
  }
  return sources;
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

std::vector<Picked> ids_of(vtkSMProxy* source) {
  const std::string_view kind = source->GetXMLName();
  const std::size_t width = kind == "CompositeDataIDSelectionSource" ? 3
                            : kind == "IDSelectionSource"            ? 2
                                                                     : 0;
  if (width == 0) return {};
  const std::vector<vtkIdType> numbers = vtkSMPropertyHelper(source, "IDs").GetIdTypeArray();
  std::vector<Picked> picked;
  for (std::size_t end = width; end <= numbers.size(); end += width) {
    picked.push_back({width == 3 ? numbers[end - 3] : 0, numbers[end - 2], numbers[end - 1]});
  }
  return picked;
}

/// Otherwise it was chosen in a spreadsheet or a script, where ids are those of the exact data.
bool was_picked_in(vtkSMRenderViewProxy* view, const Picked& picked) {
  auto* local = vtkPVRenderView::SafeDownCast(view->GetClientSideObject());
  vtkSelection* last = local != nullptr ? local->GetLastSelection() : nullptr;
  for (unsigned i = 0; last != nullptr && i < last->GetNumberOfNodes(); ++i) {
    vtkAbstractArray* ids = last->GetNode(i)->GetSelectionList();
    if (ids != nullptr && ids->LookupValue(vtkVariant(static_cast<vtkIdType>(picked.id))) >= 0)
      return true;
  }
  return false;
}

std::string query_for(const Located& located, bool are_cells) {
  std::string list;
  for (const auto& [x, y, z] : located.positions) list += concat('(', x, ", ", y, ", ", z, "),");
  return are_cells ? concat("cellContainsPoint(inputs, [", list, "])")
                   : concat("pointIsNear([", list, "], ", located.distance, ", inputs)");
}

}  // namespace

std::optional<view::Places> places_selected(vtkSMProxy* selection) {
  const auto is_changed = [](vtkSMProxy* proxy) {
    return vtkSMPropertyHelper(proxy, "InsideOut", true).GetAsInt() != 0 ||
           vtkSMPropertyHelper(proxy, "NumberOfLayers", true).GetAsInt() != 0 ||
           vtkSMPropertyHelper(proxy, "ContainingCells", true).GetAsInt() != 0 ||
           text_of(proxy, "Expression").find('!') != std::string_view::npos;
  };
  view::Places places;
  if (selection == nullptr) return places;
  for (vtkSMProxy* source : sources_of(selection)) {
    if (is_changed(selection) || is_changed(source) ||
        !add_places(std::string(text_of(source, "QueryString")), places)) {
      return std::nullopt;
    }
  }
  return places;
}

bool select_by_position(const Shown& shown, const Locate& locate) {
  vtkSMSourceProxy* selection = shown.source->GetSelectionInput(0);
  if (selection == nullptr) return false;
  bool changed = false;
  const std::vector<vtkSMProxy*> sources = sources_of(selection);
  for (unsigned i = 0; i < sources.size(); ++i) {
    const std::vector<Picked> picked = ids_of(sources[i]);
    if (picked.empty() || !was_picked_in(shown.view, picked.back())) continue;
    if (picked.size() > kMostPicked) {
      vtkErrorWithObjectMacro(
          shown.source,
          << "Nothing is selected, since this area of the surface is a picture and not the data. "
             "Use Select Cells Through or Find Data, or fix a level in the WavePatch panel "
             "first.");
      shown.source->CleanSelectionInputs(0);
      return true;
    }
    const bool are_cells =
        vtkSMPropertyHelper(sources[i], "FieldType").GetAsInt() == vtkSelectionNode::CELL;
    const auto query = vtkSmartPointer<vtkSMProxy>::Take(
        selection->GetSessionProxyManager()->NewProxy("sources", "SelectionQuerySource"));
    vtkSMPropertyHelper(query, "ElementType")
        .Set(are_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
    vtkSMPropertyHelper(query, "QueryString")
        .Set(query_for(locate(picked, are_cells), are_cells).c_str());
    query->UpdateVTKObjects();
    if (sources[i] == selection) {
      shown.source->SetSelectionInput(0, vtkSMSourceProxy::SafeDownCast(query), 0);
    } else {
      vtkSMPropertyHelper(selection, "Input").Set(i, query);
      selection->UpdateVTKObjects();
    }
    changed = true;
  }
  return changed;
}

}  // namespace wavepatch::pv
