#include "writer/declare/merge.hpp"

#include <map>

namespace wavepatch::detail {
namespace {

std::string shown(const Json& value) {
  const std::string text = value.dump(-1, ' ', true);
  return text.size() > 100 ? text.substr(0, 100) + "..." : text;
}

void merge(Json& ours, const Json& theirs, const std::string& owner);

void merge_by_name(Json& ours, const Json& theirs) {
  const auto identity = [](const Json& item) {
    return std::pair(item.value("kind", ""), item.value("name", ""));
  };
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Json& item : ours) places.emplace(identity(item), places.size());
  for (const Json& item : theirs) {
    const auto place = places.find(identity(item));
    if (place == places.end()) {
      ours.push_back(item);
      continue;
    }
    const std::string noun = item.value("noun", "field");
    const std::string& name = place->first.second;
    merge(ours[place->second], item,
          name.empty() ? concat(" of the ", noun) : concat(" of ", noun, ' ', quote(name)));
  }
}

void merge_by_place(Json& ours, const Json& theirs, const std::string& owner) {
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    i < ours.size() ? merge(ours[i], theirs[i], owner) : ours.push_back(theirs[i]);
  }
}

/// Adds what only `theirs` has to `ours`. `owner` says whose members they are.
void merge(Json& ours, const Json& theirs, const std::string& owner) {
  for (const auto& member : theirs.items()) {
    const std::string& key = member.key();
    const Json& value = member.value();
    if (!ours.contains(key)) {
      ours[key] = value;
    } else if (ours[key] == value) {
      continue;
    } else if (key == "attributes" && value.is_object() && ours[key].is_object()) {
      merge(ours[key], value, " among the attributes" + owner);
    } else if (key == "description" && value.is_object() && ours[key].is_object()) {
      merge(ours[key], value, owner);
    } else if ((key == "meshes" || key == "fields") && value.is_array()) {
      merge_by_name(ours[key], value);
    } else if ((key == "arrays" || key == "tables" || key == "shared") && value.is_array()) {
      merge_by_place(ours[key], value, owner);
    } else {
      reject("the ranks disagree on ", quote(key), owner, ": ", shown(ours[key]), " and ",
             shown(value));
    }
  }
}

}  // namespace

Bytes to_bytes(const Json& json) {
  Bytes bytes;
  put_bytes(bytes, bytes_of(json.dump()));
  return bytes;
}

Bytes merge_declarations(const Ranks& ranks, Bytes mine) {
  return ranks.fold(std::move(mine), [](ByteSpan lower, ByteSpan higher) {
    Json merged = Json::parse(text_of(lower));
    merge(merged, Json::parse(text_of(higher)), "");
    return to_bytes(merged);
  });
}

}  // namespace wavepatch::detail
