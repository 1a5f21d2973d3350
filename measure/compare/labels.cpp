#include "measure/compare/labels.hpp"

#include <sstream>

#include "wavepatch/support/attributes.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

using Arrays = std::map<std::string, const FieldInfo*>;

Arrays arrays_of(const Contents& step) {
  Arrays arrays;
  for (const Mesh& mesh : step.meshes) {
    for (const Samples& field : mesh.fields) arrays.emplace(field.name(), &field.info());
  }
  return arrays;
}

bool has_labels(const FieldInfo& field) {
  return field.labels.is_coordinate || !field.labels.dimensions.empty();
}

/// A name is looked for in the owner's group, and then in those above it. Null if it is in none.
const FieldInfo* look_up(const Arrays& arrays, std::string owner, std::string name) {
  if (name.starts_with('/')) owner.clear();
  name.erase(0, name.find_first_not_of("./"));
  for (;; owner.pop_back()) {
    owner.erase(owner.rfind('/') + 1);
    if (const auto found = arrays.find(owner + name); found != arrays.end()) return found->second;
    if (owner.empty()) return nullptr;
  }
}

std::vector<const FieldInfo*> named_by(const Arrays& arrays, const FieldInfo& owner,
                                       std::initializer_list<const char*> attributes) {
  std::vector<const FieldInfo*> named;
  for (const char* attribute : attributes) {
    std::istringstream words(text_of(owner, attribute));
    for (std::string word; words >> word;) {
      if (word.ends_with(':')) word.pop_back();
      if (const FieldInfo* array = look_up(arrays, owner.name, word)) named.push_back(array);
    }
  }
  return named;
}

void add_coordinates(const Arrays& arrays, const FieldInfo& owner, std::set<std::string>& names) {
  std::vector<const FieldInfo*> found =
      named_by(arrays, owner, {"coordinates", "grid_mapping", "bounds", "climatology"});
  for (const auto& [name, array] : arrays) {
    if (array->labels.is_coordinate && (name == owner.labels.step_dimension ||
                                        std::ranges::count(owner.labels.dimensions, name) > 0))
      found.push_back(array);
  }
  for (const FieldInfo* array : found) {
    if (names.insert(array->name).second) add_coordinates(arrays, *array, names);
  }
}

void give_bounds_units(Contents& step) {
  const Arrays arrays = arrays_of(step);
  std::map<std::string, Attributes> inherited;
  for (const auto& [name, array] : arrays) {
    for (const FieldInfo* bounds : named_by(arrays, *array, {"bounds", "climatology"})) {
      for (const char* key : {"units", "calendar"}) {
        if (array->attributes.contains(key))
          inherited[bounds->name][key] = array->attributes.at(key);
      }
    }
  }
  for (Mesh& mesh : step.meshes) {
    for (Samples& field : mesh.fields) {
      if (!inherited.contains(field.name())) continue;
      FieldInfo info = field.stored();
      info.attributes.insert(inherited[field.name()].begin(), inherited[field.name()].end());
      field = field.described_as(info);
    }
  }
}

void drop_made_up_positions(Contents& step) {
  const bool has_their_source = std::ranges::any_of(arrays_of(step), [](const auto& entry) {
    return entry.second->labels.is_coordinate && entry.second->labels.dimensions.size() > 1;
  });
  for (Mesh& mesh : step.meshes) {
    const auto is_made_up = [&](const Samples& field) {
      return mesh.is_position(field.info()) && !has_labels(field.info());
    };
    const auto is_explained = [&](const Samples& field) {
      return is_made_up(field) || has_labels(field.info());
    };
    if (has_their_source && mesh.kind == kCurvilinearKind && mesh.fields.size() > 1 &&
        std::ranges::all_of(mesh.fields, is_explained))
      std::erase_if(mesh.fields, is_made_up);
  }
}

}  // namespace

std::string text_of(const FieldInfo& field, const std::string& attribute) {
  const std::string* text = text_attribute(field.attributes, attribute);
  return text != nullptr ? *text : "";
}

bool lies_along(const FieldInfo& coordinate, const FieldInfo& field) {
  std::vector<std::string> own = coordinate.labels.dimensions;
  if (coordinate.meaning == Meaning::character && !own.empty()) own.pop_back();
  return std::ranges::all_of(own, [&](const std::string& name) {
    return std::ranges::count(field.labels.dimensions, name) > 0;
  });
}

bool is_labelled(const Contents& step) {
  return std::ranges::any_of(step.meshes, [](const Mesh& mesh) {
    return std::ranges::any_of(mesh.fields, has_labels, &Samples::info);
  });
}

Contents by_its_labels(Contents step) {
  give_bounds_units(step);
  drop_made_up_positions(step);
  return step;
}

std::set<std::string> coordinates_of(const Both<const Contents*>& steps,
                                     const FieldFilter& is_chosen) {
  const Both<Arrays> arrays{arrays_of(*steps[0]), arrays_of(*steps[1])};
  std::set<std::string> names;
  for (int side = 0; side < 2; ++side) {
    std::set<std::string> own;
    for (const auto& [name, field] : arrays[side]) {
      if (!is_chosen(name)) continue;
      add_coordinates(arrays[side], *field, own);
      for (const auto& [other, array] : arrays[side]) {
        if (array->labels.is_coordinate && arrays[1 - side].contains(other) &&
            lies_along(*array, *field))
          names.insert(other);
      }
    }
    names.merge(own);
  }
  return names;
}

}  // namespace wavepatch::measure
