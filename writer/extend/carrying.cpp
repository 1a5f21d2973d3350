#include "writer/extend/carrying.hpp"

#include "core/format/json.hpp"

namespace wavepatch::detail {

std::string unused_name(const std::string& name,
                        const std::function<bool(const std::string&)>& is_used) {
  std::string unused = name;
  for (int number = 2; is_used(unused); ++number) unused = concat(name, " (", number, ')');
  return unused;
}

bool has_mesh(const std::vector<MeshRecord>& meshes, const std::string& kind,
              const std::string& name) {
  return std::ranges::any_of(
      meshes, [&](const MeshRecord& mesh) { return mesh.kind == kind && mesh.name == name; });
}

std::string name_beside(const std::string& name, const std::string& kind,
                        const std::vector<MeshRecord>& added,
                        const std::vector<MeshRecord>& earlier) {
  return unused_name(name, [&](const std::string& used) {
    return has_mesh(added, kind, used) || has_mesh(earlier, kind, used);
  });
}

void reject_other_values(const StepMetadata& step, const std::string& what) {
  fail(ErrorKind::exists, "step ", step.step, " already has ", what, ", with other values");
}

bool has_chunks(const MeshRecord& mesh) {
  return !mesh.chunk_lists.empty() ||
         std::ranges::any_of(mesh.shared, [](const SharedReference& shared) {
           return !shared.part->chunk_lists.empty();
         });
}

bool have_same_points(const MeshRecord& first, const Part& first_part, const MeshRecord& second,
                      const Part& second_part) {
  const auto same_size = [&](int a, int b) {
    return first_part.arrays.at(a).grid.geometry.points ==
           second_part.arrays[b].grid.geometry.points;
  };
  return first.kind == second.kind && *first.description == *second.description &&
         std::ranges::equal(first.arrays, second.arrays, same_size) &&
         std::ranges::equal(first.shared, second.shared, {}, &SharedReference::key,
                            &SharedReference::key);
}

void copy_step_file(const fs::path& from, std::uint64_t size, const std::string& name,
                    StepFiles& output, std::uint64_t buffer_bytes) {
  const File file(from, File::Access::read);
  Bytes buffer;
  output.create(name);
  for (std::uint64_t offset = 0; offset < size; offset += buffer.size()) {
    buffer.resize(std::min(buffer_bytes, size - offset));
    file.read(offset, buffer);
    output.write(offset, buffer);
  }
  output.close();
}

}  // namespace wavepatch::detail
