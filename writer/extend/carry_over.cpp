#include "writer/extend/carry_over.hpp"

#include <algorithm>

#include "core/format/json.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/extend/carrying.hpp"

namespace wavepatch::detail {
namespace {

/// Whether unused_name() may have made `name` of `given`.
bool stems_from(const std::string& name, const std::string& given) {
  return name == given || name.starts_with(given + " (");
}

bool has_tables(const MeshRecord& mesh) {
  return !mesh.tables.empty();
}

void add_attributes(const Attributes& added, Attributes& to) {
  for (const auto& attribute : added) {
    const auto has_other = [&](const std::string& key) {
      return to.contains(key) && to.at(key) != attribute.second;
    };
    to[unused_name(attribute.first, has_other)] = attribute.second;
  }
}

bool have_same_chunks(const Ranks& ranks, const FieldWork& first, const FieldWork& second) {
  std::array<std::uint64_t, 2> sums{};
  for (const int which : {0, 1}) {
    for (const auto& [number, patch] : (which == 0 ? first : second).encoded) {
      std::uint64_t hash = number;
      for (std::size_t level = 0; level < patch.levels(); ++level)
        hash = checksum(patch.chunk(level), hash);
      sums[which] += hash;
    }
  }
  ranks.sum(sums);
  return sums[0] == sums[1];
}

/// The mesh among `meshes` that takes the fields of `added`. It may be new.
const MeshRecord& place_mesh(MeshRecord added, const Part& added_part,
                             std::vector<MeshRecord>& meshes, Part& part) {
  if (has_chunks(added)) return meshes.emplace_back(std::move(added));
  const auto same = std::ranges::find_if(meshes, [&](const MeshRecord& mesh) {
    return have_same_points(mesh, part, added, added_part) &&
           (added.name.empty() || stems_from(mesh.name, added.name));
  });
  if (same != meshes.end() && !has_tables(added)) {
    same->shared = std::move(added.shared);
    return *same;
  }
  if (added.kind == kVariableRecord && has_mesh(meshes, added.kind, added.name))
    fail(ErrorKind::exists, "the step already has a variable ", quote(added.name), " that differs");
  // Several meshes of one kind need names.
  const auto first = std::ranges::find(meshes, added.kind, &MeshRecord::kind);
  if (first != meshes.end() && !has_tables(added)) {
    if (first->name.empty() && std::ranges::count(meshes, added.kind, &MeshRecord::kind) == 1)
      first->name = added.kind;
    added.name =
        unused_name(added.name.empty() ? added.kind : added.name,
                    [&](const std::string& used) { return has_mesh(meshes, added.kind, used); });
  }
  for (int& number : added.arrays) {
    const PatchArray& array = added_part.arrays[std::exchange(number, part.arrays.size())];
    part.arrays.push_back({{added.name, array.grid.geometry, array.grid.patch, {}},
                           array.base_level,
                           {},
                           array.sparse});
  }
  return meshes.emplace_back(std::move(added));
}

void join_field(const Ranks& ranks, const StepMetadata& step, const FieldInfo& info,
                FieldWork field, PartWork& joined) {
  GridInfo& grid = joined.part->arrays[field.array].grid;
  const auto same = std::ranges::find_if(joined.fields, [&](const FieldWork& other) {
    return other.array == field.array && joined.info(other).name == info.name;
  });
  if (same == joined.fields.end()) {
    field.field = static_cast<int>(grid.fields.size());
    grid.fields.push_back(info);
    joined.fields.push_back(std::move(field));
  } else if (!have_same_chunks(ranks, *same, field) || joined.info(*same).type != info.type ||
             joined.info(*same).centering != info.centering) {
    reject_other_values(step, describe_field(grid.name, info.name));
  }
}

/// The tables of one mesh.
struct MeshTables {
  const MeshRecord& mesh;
  const Part& part;

  [[nodiscard]] bool are_empty() const {
    return std::ranges::all_of(mesh.tables, [&](int t) { return part.tables[t].info.count == 0; });
  }
  template <class Same>
  [[nodiscard]] bool match(const MeshTables& other, const Same& same) const {
    return std::ranges::equal(mesh.tables, other.mesh.tables, [&](int a, int b) {
      return same(part.tables[a], other.part.tables[b]);
    });
  }
};

bool have_same_field_names(const Table& first, const Table& second) {
  return std::ranges::is_permutation(first.info.fields, second.info.fields, {}, &FieldInfo::name,
                                     &FieldInfo::name);
}

bool have_same_files(const Table& first, const Table& second) {
  return std::ranges::equal(first.files, second.files, {}, &FileRecord::directory_checksum,
                            &FileRecord::directory_checksum);
}

/// Copies the tables of an earlier `mesh`, into the `places` of empty ones or else to the end.
void copy_tables(const Ranks& ranks, const WrittenStep& earlier, MeshRecord& mesh,
                 const std::vector<int>& places, PartWork& work, std::int64_t buffer_bytes) {
  std::vector<Table>& tables = work.part->tables;
  for (std::size_t i = 0; i < mesh.tables.size(); ++i) {
    const int from = mesh.tables[i];
    const int to = mesh.tables[i] = i < places.size() ? places[i] : static_cast<int>(tables.size());
    tables.resize(std::max<std::size_t>(tables.size(), to + 1));
    const Table& table = tables[to] = earlier.metadata.own->tables[from];
    ranks.all_do([&] {
      for (std::int64_t f = ranks.rank(); f < std::ssize(table.files); f += ranks.size()) {
        copy_step_file(earlier.directory / table_file_name(from, f), table.files[f].size,
                       table_file_name(to, f), work.files.value(), buffer_bytes);
      }
      if (table.overview && ranks.rank() == 0) {
        copy_step_file(earlier.directory / table_overview_name(from), table.overview->file.size,
                       table_overview_name(to), work.files.value(), buffer_bytes);
      }
    });
  }
}

}  // namespace

void carry_over_arrays(const Ranks& ranks, const WrittenStep& earlier, StepWork& work) {
  StepMetadata& step = work.metadata;
  if (earlier.metadata.time != step.time) {
    fail(ErrorKind::exists, "step ", step.step, " already has the time ", earlier.metadata.time,
         ", not ", step.time);
  }
  add_attributes(std::exchange(step.attributes, earlier.metadata.attributes), step.attributes);

  PartWork& added = work.own();
  PartWork joined;
  joined.part->arrays = earlier.metadata.own->arrays;
  ranks.all_do([&] { joined.fields = read_stored_fields(earlier, ranks.rank(), ranks.size()); });
  std::vector<MeshRecord> meshes = earlier.metadata.meshes;
  for (const MeshRecord& mesh : meshes) {
    if (!has_tables(mesh) || mesh.arrays.empty()) continue;
    fail(ErrorKind::unsupported, "step ", step.step, " cannot be added to, since its mesh ",
         quote(mesh.name), " has both arrays and tables");
  }
  std::erase_if(meshes, has_tables);
  std::erase_if(meshes, has_chunks);
  std::vector<int> places(added.part->arrays.size());
  for (const MeshRecord& mesh : step.meshes) {
    const MeshRecord& placed = place_mesh(mesh, *added.part, meshes, *joined.part);
    for (std::size_t i = 0; i < mesh.arrays.size(); ++i) places[mesh.arrays[i]] = placed.arrays[i];
  }
  for (FieldWork& field : added.fields) {
    const FieldInfo& info = added.info(field);
    field.array = places[field.array];
    join_field(ranks, step, info, std::move(field), joined);
  }
  std::ranges::stable_sort(joined.fields, {}, &FieldWork::array);
  for (PatchArray& array : joined.part->arrays)
    array.overviews.assign(array.grid.fields.size(), std::nullopt);

  added.fields = std::move(joined.fields);
  added.part->arrays = std::move(joined.part->arrays);
  step.meshes = std::move(meshes);
}

void carry_over_tables(const Ranks& ranks, const WrittenStep& earlier, StepWork& work,
                       std::int64_t buffer_bytes) {
  std::vector<MeshRecord>& meshes = work.metadata.meshes;
  for (MeshRecord mesh : earlier.metadata.meshes) {
    if (!has_tables(mesh)) continue;
    const auto namesake = std::ranges::find_if(meshes, [&](const MeshRecord& other) {
      return other.kind == mesh.kind && other.name == mesh.name;
    });
    if (namesake != meshes.end()) {
      const MeshTables old{mesh, *earlier.metadata.own};
      const MeshTables added{*namesake, *work.metadata.own};
      const bool same_fields = old.match(added, have_same_field_names);
      if (old.are_empty() || (same_fields && old.match(added, have_same_files) &&
                              have_same_points(mesh, old.part, *namesake, added.part)))
        continue;
      if (added.are_empty()) {
        copy_tables(ranks, earlier, mesh, namesake->tables, work.own(), buffer_bytes);
        *namesake = std::move(mesh);
        continue;
      }
      if (same_fields) {
        reject_other_values(work.metadata, old.part.tables[mesh.tables[0]].title());
      }
      // Rows are stored in an order of their own, so fields cannot be added to a table.
      namesake->name = name_beside(mesh.name, mesh.kind, meshes, earlier.metadata.meshes);
    }
    copy_tables(ranks, earlier, mesh, {}, work.own(), buffer_bytes);
    meshes.push_back(std::move(mesh));
  }
}

}  // namespace wavepatch::detail
