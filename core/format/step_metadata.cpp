#include "core/format/step_metadata.hpp"

#include "core/format/line_ends.hpp"
#include "core/format/part_json.hpp"
#include "core/format/version_1.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

Json mesh_to_json(const MeshRecord& mesh) {
  Json shared = Json::array();
  for (const SharedReference& reference : mesh.shared) {
    shared.push_back({{"folder", reference.folder},
                      {"key", hex(reference.key)},
                      {"checksum", hex(reference.checksum.value())}});
  }
  Json json{{"name", mesh.name},
            {"kind", mesh.kind},
            {"attributes", attributes_to_json(mesh.attributes)},
            {"description", *mesh.description},
            {"arrays", mesh.arrays},
            {"tables", mesh.tables},
            {"shared", std::move(shared)}};
  if (!mesh.chunk_lists.empty()) json["chunk_lists"] = mesh.chunk_lists;
  return json;
}

SharedReference reference_from_json(const Json& json) {
  SharedReference reference{json.at("folder"), get_hex(json.at("key")),
                            get_hex(json.at("checksum"))};
  expect(first_user_of(reference.folder).has_value(), "a shared folder has an impossible name");
  return reference;
}

/// Hands out the arrays or the tables of a part, each to one mesh.
class Unclaimed {
 public:
  explicit Unclaimed(std::size_t count) : claimed_(count) {}

  std::vector<int> claim(const Json& list) {
    std::vector<int> numbers;
    for (const Json& entry : list) {
      numbers.push_back(static_cast<int>(get_integer(entry, 0, std::ssize(claimed_) - 1)));
      expect(!claimed_[numbers.back()], "two meshes have the same array or table");
      claimed_[numbers.back()] = true;
    }
    return numbers;
  }
  [[nodiscard]] bool empty() const { return std::ranges::count(claimed_, false) == 0; }

 private:
  std::vector<bool> claimed_;
};

void parse_meshes(Json& meshes, StepMetadata& step) {
  Unclaimed arrays(step.own->arrays.size());
  Unclaimed tables(step.own->tables.size());
  Unclaimed chunk_lists(step.own->chunk_lists.size());
  std::set<std::pair<std::string, std::string>> names;
  for (Json& json : meshes) {
    MeshRecord& mesh = step.meshes.emplace_back(MeshRecord{json.at("name"), json.at("kind")});
    expect(names.emplace(mesh.kind, mesh.name).second, "two meshes have the same kind and name");
    check_name(mesh.name, "a mesh");
    check_name(mesh.kind, "a kind of mesh");
    mesh.attributes = attributes_from_json(json.at("attributes"));
    mesh.description = std::make_shared<Json>(std::move(json.at("description")));
    mesh.arrays = arrays.claim(json.at("arrays"));
    mesh.tables = tables.claim(json.at("tables"));
    mesh.chunk_lists = chunk_lists.claim(json.value("chunk_lists", Json::array()));
    for (const Json& entry : json.at("shared")) mesh.shared.push_back(reference_from_json(entry));
  }
  expect(arrays.empty() && tables.empty() && chunk_lists.empty(),
         "an array or a table belongs to no mesh");
  // So that a mesh has the same place here and in a StepInfo.
  std::stable_partition(step.meshes.begin(), step.meshes.end(),
                        [](const MeshRecord& mesh) { return mesh.kind != kVariableRecord; });
}

}  // namespace

Bytes serialise(const StepMetadata& step) {
  Json json = part_to_json(*step.own);
  json["step"] = step.step;
  json["time"] = step.time;
  json["attributes"] = attributes_to_json(step.attributes);
  json["meshes"] = Json::array();
  for (const MeshRecord& mesh : step.meshes) json["meshes"].push_back(mesh_to_json(mesh));
  stop_version_1_readers(json);
  return seal_readable(std::move(json), parse_step_metadata);
}

StepMetadata parse_step_metadata(ByteSpan text) {
  return parse_stored([&] {
    Json json = unseal(text);
    if (!json.contains("version")) upgrade_from_version_1(json);
    StepMetadata step;
    *step.own = part_from_json(json);
    step.step = get_integer(json.at("step"), 0, INT64_MAX);
    json.at("time").get_to(step.time);
    step.attributes = attributes_from_json(json.at("attributes"));
    parse_meshes(json.at("meshes"), step);
    return step;
  });
}

void erase_used_folders(std::set<std::string>& folders, std::span<const StepRecord> steps,
                        const std::function<Bytes(const std::string&)>& read) {
  for (auto record = steps.rbegin(); record != steps.rend() && !folders.empty(); ++record) {
    const StepMetadata step = parse_step_metadata(
        json_as_written(read(concat(record->directory(), '/', kStepMetadataName))));
    for_each_shared(step, [&](const SharedReference& used) { folders.erase(used.folder); });
  }
}

}  // namespace wavepatch::detail
