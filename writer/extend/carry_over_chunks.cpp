#include "core/format/json.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "writer/extend/carry_over.hpp"
#include "writer/extend/carrying.hpp"

namespace wavepatch::detail {
namespace {

bool have_same_chunk_files(const MeshRecord& first, const Part& first_part,
                           const MeshRecord& second, const Part& second_part) {
  return std::ranges::equal(first.chunk_lists, second.chunk_lists, [&](int a, int b) {
    return std::ranges::equal(first_part.chunk_lists[a].files, second_part.chunk_lists[b].files, {},
                              &FileRecord::directory_checksum, &FileRecord::directory_checksum);
  });
}

std::set<std::string> field_names(const MeshRecord& mesh) {
  std::set<std::string> names;
  for (const Json& field : mesh.description->at("fields"))
    names.insert(field.at("name").get<std::string>());
  return names;
}

}  // namespace

void carry_over_chunks(const Ranks& ranks, const WrittenStep& earlier, StepWork& work,
                       std::int64_t buffer_bytes) {
  std::vector<MeshRecord>& meshes = work.metadata.meshes;
  Part& part = *work.metadata.own;
  for (MeshRecord mesh : earlier.metadata.meshes) {
    if (!has_chunks(mesh)) continue;
    const auto namesake = std::ranges::find_if(meshes, [&](const MeshRecord& other) {
      return other.kind == mesh.kind && other.name == mesh.name;
    });
    if (namesake != meshes.end()) {
      if (have_same_points(mesh, *earlier.metadata.own, *namesake, part) &&
          have_same_chunk_files(mesh, *earlier.metadata.own, *namesake, part))
        continue;
      if (field_names(mesh) == field_names(*namesake)) {
        reject_other_values(work.metadata, describe_mesh(mesh.kind, mesh.name));
      }
      namesake->name = name_beside(mesh.name.empty() ? mesh.kind : mesh.name, mesh.kind, meshes,
                                   earlier.metadata.meshes);
    }
    for (int& number : mesh.chunk_lists) {
      const int from = std::exchange(number, static_cast<int>(part.chunk_lists.size()));
      const ChunkList& list =
          part.chunk_lists.emplace_back(earlier.metadata.own->chunk_lists[from]);
      ranks.all_do([&] {
        for (std::int64_t f = ranks.rank(); f < std::ssize(list.files); f += ranks.size()) {
          copy_step_file(earlier.directory / chunk_file_name(from, f), list.files[f].size,
                         chunk_file_name(number, f), work.own().files.value(), buffer_bytes);
        }
      });
    }
    meshes.push_back(std::move(mesh));
  }
}

}  // namespace wavepatch::detail
