#include "convert/dataset/references.hpp"

#include <map>
#include <sstream>

#include "wavepatch/support/attributes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// A plain name is looked for in the array's group, and then in those above it.
std::optional<std::string> resolved(std::string name, std::string prefix,
                                    const std::function<bool(const std::string&)>& exists) {
  const auto go_up = [&] {
    if (!prefix.empty()) prefix = group_prefix(prefix.substr(0, prefix.size() - 1));
  };
  if (name.starts_with('/')) {
    name.erase(0, 1);
    prefix.clear();
  }
  for (; name.starts_with("../"); name.erase(0, 3)) go_up();
  for (;; go_up()) {
    if (exists(prefix + name)) return prefix + name;
    if (prefix.empty()) return std::nullopt;
  }
}

}  // namespace

std::string group_prefix(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

std::string text_or_empty(const Attributes& attributes, const std::string& name) {
  const std::string* text = text_attribute(attributes, name);
  return text != nullptr ? *text : "";
}

std::vector<std::string> referred_to(const FieldInfo& array, std::span<const char* const> keys,
                                     const std::function<bool(const std::string&)>& exists) {
  std::vector<std::string> paths;
  for (const std::string key : keys) {
    std::istringstream words(text_or_empty(array.attributes, key));
    for (std::string word; words >> word;) {
      // "crs: x y" names three arrays, and "ps: PS" one.
      if (word.ends_with(':') && key == "formula_terms") continue;
      if (word.ends_with(':')) word.pop_back();
      if (auto path = resolved(word, group_prefix(array.name), exists)) paths.push_back(*path);
    }
  }
  return paths;
}

std::span<const FieldInfo> fields_without_position(const MeshInfo& mesh) {
  return std::span(mesh.fields).subspan(mesh.kind == kCurvilinearKind ? 1 : 0);
}

std::optional<Request> with_coordinates(const StepInfo& step, Request request) {
  std::map<std::string, const FieldInfo*> all;
  std::vector<std::string> on_grid;
  for (const VariableInfo& variable : step.variables) all[variable.name] = &variable;
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.kind != kGridKind && mesh.kind != kCurvilinearKind) return std::nullopt;
    for (const FieldInfo& field : fields_without_position(mesh)) {
      if (field.labels.dimensions.empty() || !all.emplace(field.name, &field).second)
        return std::nullopt;
      if (request.grid == mesh.name) on_grid.push_back(field.name);
    }
  }
  if (request.grid && on_grid.empty()) return std::nullopt;
  std::vector<std::string>& names = request.fields;
  if (names.empty()) names = on_grid;
  const auto exists = [&](const std::string& name) { return all.contains(name); };
  if (!std::ranges::all_of(names, exists)) return std::nullopt;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const std::string& needed : referred_to(*all[names[i]], kNeededKeys, exists)) {
      if (std::ranges::count(names, needed) == 0) names.push_back(needed);
    }
  }
  request.grid.reset();
  return request;
}

}  // namespace wavepatch::convert
