#include "writer/declare/declare.hpp"

#include <cmath>
#include <map>
#include <set>

#include <numeric>
#include "wavepatch/options.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/path.hpp"
#include "writer/declare/copies.hpp"
#include "writer/declare/declare_array.hpp"
#include "writer/declare/declare_table.hpp"
#include "writer/declare/merge.hpp"
#include "writer/options/checks.hpp"

namespace wavepatch::detail {
namespace {

Json declare_part(const MeshDeclaration& mesh, const PartDeclaration& part) {
  Json json{
      {"description", part.description}, {"arrays", Json::array()}, {"tables", Json::array()}};
  for (const ArrayDeclaration& array : part.arrays) {
    json["arrays"].push_back(declare_array(mesh.name, array));
  }
  for (const OutputTable* table : part.tables) {
    json["tables"].push_back(in_context([&] { return concat(mesh.noun, ' ', quote(mesh.name)); },
                                        [&] { return declare_table(*table); }));
  }
  return json;
}

Json declare_mesh(const MeshDeclaration& mesh) {
  check_name(mesh.name, concat("a ", mesh.noun));
  Json json = declare_part(mesh, mesh.own);
  json.update({{"name", mesh.name},
               {"kind", mesh.kind},
               {"noun", mesh.noun},
               {"row_noun", mesh.row_noun},
               {"attributes", attributes_to_json(mesh.attributes)},
               {"shared", Json::array()}});
  for (const PartDeclaration& part : mesh.shared)
    json["shared"].push_back(declare_part(mesh, part));
  return json;
}

Json declare_locally(const OutputStep& step, std::span<const MeshDeclaration> meshes) {
  const double time = step.time.value_or(static_cast<double>(step.step));
  if (step.step < 0) reject("a step's number is 0 or more, not ", step.step);
  if (!std::isfinite(time)) reject("a step's time is finite, not ", time);
  Json json{{"step", step.step},
            {"time", time},
            {"attributes", attributes_to_json(step.attributes)},
            {"meshes", Json::array()}};
  std::set<std::pair<std::string_view, std::string_view>> names;
  for (const MeshDeclaration& mesh : meshes) {
    if (!names.emplace(mesh.kind, mesh.name).second) {
      reject("two ", mesh.noun, "s are named ", quote(mesh.name));
    }
    json["meshes"].push_back(declare_mesh(mesh));
  }
  return json;
}

PartWork empty_part(const WriteOptions& options) {
  PartWork work;
  work.part->order = options.order;
  work.part->layout = options.layout;
  return work;
}

/// Adds the storage that the ranks have `declared` for a mesh to `work`.
void start_storage(const Json& mesh, const Json& declared, const PartDeclaration& given,
                   PartWork& work) {
  const std::string name = mesh["name"];
  for (std::size_t i = 0; i < declared["arrays"].size(); ++i) {
    start_array(name, declared["arrays"][i],
                i < given.arrays.size() ? given.arrays[i].given : nullptr, work);
  }
  for (std::size_t i = 0; i < declared["tables"].size(); ++i) {
    start_table(name, {mesh["noun"], mesh["row_noun"]}, declared["tables"][i],
                i < given.tables.size() ? given.tables[i] : nullptr, work);
  }
  for (const GivenChunks& chunks : given.chunk_lists) {
    ChunkList& list = work.part->chunk_lists.emplace_back();
    for (const EncodedStream& stream : *chunks.streams)
      list.ranges_per_chunk.push_back(stream.ranges_per_chunk);
    work.chunks.push_back(chunks);
  }
}

std::vector<int> numbers_from(std::size_t first, std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), static_cast<int>(first));
  return numbers;
}

MeshRecord start_mesh(Json& declared, const MeshDeclaration& given, const WriteOptions& options,
                      StepWork& work) {
  const Part& own = *work.own().part;
  MeshRecord mesh{declared["name"], declared["kind"], attributes_from_json(declared["attributes"])};
  mesh.description = std::make_shared<Json>(std::move(declared["description"]));
  mesh.arrays = numbers_from(own.arrays.size(), declared["arrays"].size());
  mesh.tables = numbers_from(own.tables.size(), declared["tables"].size());
  mesh.chunk_lists = numbers_from(own.chunk_lists.size(), given.own.chunk_lists.size());
  work.encoding_seconds += given.encoding_seconds;
  start_storage(declared, declared, given.own, work.own());

  for (Json& entry : declared["shared"]) {
    PartWork shared = empty_part(options);
    const std::size_t place = mesh.shared.size();
    start_storage(declared, entry,
                  place < given.shared.size() ? given.shared[place] : PartDeclaration(), shared);
    mesh.shared.push_back({.key = checksum(to_bytes(entry)), .part = shared.part});
    shared.part->description = std::make_shared<Json>(std::move(entry["description"]));
    work.parts.insert(work.parts.end() - 1, std::move(shared));
  }
  return mesh;
}

StepWork start_work(Json declared, std::span<const MeshDeclaration> mine,
                    const WriteOptions& options) {
  std::map<std::pair<std::string, std::string>, const MeshDeclaration*> given;
  for (const MeshDeclaration& mesh : mine) given[{mesh.kind, mesh.name}] = &mesh;
  StepWork work{{declared["step"], declared["time"], attributes_from_json(declared["attributes"])},
                {}};
  work.metadata.own = work.parts.emplace_back(empty_part(options)).part;
  for (const MeshDeclaration& mesh : mine) work.kept.push_back(mesh.kept);
  const MeshDeclaration absent;
  for (Json& mesh : declared["meshes"]) {
    const auto found = given.find({mesh["kind"], mesh["name"]});
    work.metadata.meshes.push_back(
        start_mesh(mesh, found != given.end() ? *found->second : absent, options, work));
  }
  return work;
}

void count_rows(const Ranks& ranks, PartWork& work) {
  std::vector<std::uint64_t> counts;
  counts.reserve(work.tables.size());
  for (const TableWork& table : work.tables) counts.push_back(table.local_count());
  ranks.sum(counts);
  for (std::size_t t = 0; t < counts.size(); ++t) {
    work.part->tables[t].info.count = static_cast<std::int64_t>(counts[t]);
  }
}

}  // namespace

void declare_options(const Ranks& ranks, const std::filesystem::path& path,
                     const WriteOptions& options) {
  Bytes mine;
  ranks.all_do([&] {
    check_options(options);
    if (path.empty()) reject("the dataset's path is empty");
    if (path_text(path).find('\0') != std::string::npos) reject("the path has a null character");
    Json json{{"path", quote_path(path)},
              {"mode", name_of(options.mode)},
              {"dataset attributes", attributes_to_json(options.attributes)}};
    for (const NamedOption& option : NamedOption::all()) {
      if (option.of_field || option.may_differ_between_ranks) continue;
      std::string member = option.name;
      std::ranges::replace(member, '-', '_');
      json[member] = option.get(options, {});
    }
    mine = to_bytes(json);
  });
  merge_declarations(ranks, std::move(mine));
}

StepWork declare_step(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      DeclareMeshes declare_meshes, MeshPlans& plans) {
  std::vector<MeshDeclaration> meshes;
  Bytes mine;
  ranks.together([&] {
    declare_meshes(ranks, step, options, plans, meshes);
    mine = to_bytes(declare_locally(step, meshes));
  });
  const Bytes merged = merge_declarations(ranks, std::move(mine));
  StepWork work;
  ranks.all_do([&] { work = start_work(Json::parse(text_of(merged)), meshes, options); });
  for (PartWork& part : work.parts) count_rows(ranks, part);
  agree_on_copies(ranks, work);
  return work;
}

}  // namespace wavepatch::detail
