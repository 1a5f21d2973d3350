#include "meshes/unstructured/description.hpp"

#include <set>

#include "core/format/file_index.hpp"
#include "meshes/unstructured/chunk_cells.hpp"
#include "meshes/unstructured/kind.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

UnstructuredInfo parse_cells(const Json& json) {
  UnstructuredInfo mesh;
  mesh.points = get_integer(json.at("points"), 0, kMostRows);
  for (const auto& entry : json.at("cells").items()) {
    const std::optional<CellType> type = cell_type_named(entry.key());
    if (!type || entry.key().empty())
      fail(ErrorKind::unsupported, "the cell type ", quote(entry.key()),
           " needs a newer wavepatch");
    mesh.cells += mesh.cells_by_type[*type] = get_integer(entry.value(), 0, kMostRows);
  }
  json.at("poly_data").get_to(mesh.is_poly_data);
  for (const auto& entry : mesh.cells_by_type)
    expect(!mesh.is_poly_data || poly_data_list(entry.first),
           "poly data has a cell of another kind");
  json.at("point_ids").get_to(mesh.point_id_name);
  json.at("cell_ids").get_to(mesh.cell_id_name);
  mesh.connectivity_bytes = get_byte_count(json.at("connectivity_bytes"));
  return mesh;
}

std::vector<int> ranges_for(std::span<const FieldInfo> fields) {
  std::vector<int> ranges;
  for (const FieldInfo& field : fields) ranges.push_back(ranges_per_patch(field.components));
  return ranges;
}

/// Readers find fields by name, and would otherwise take one for another of a different shape.
void check_field_names(std::span<const FieldInfo> fields) {
  expect(fields[0].name == kPosition, "an unstructured mesh has no position");
  std::set<std::string_view> names;
  for (const FieldInfo& field : fields)
    expect(names.insert(field.name).second, "two fields have the same name");
}

void check_lists(const MeshRecord& mesh, const Part& own, const UnstructuredInfo& info) {
  const std::vector<ChunkList>& of_cells = mesh.shared[kCellPart].part->chunk_lists;
  const std::vector<ChunkList>& of_positions = mesh.shared[kPositionPart].part->chunk_lists;
  const std::span fields(info.fields);
  const auto fits = [&](const ChunkList& list, const std::vector<int>& ranges) {
    return list.count == info.chunks && list.ranges_per_chunk == ranges;
  };
  bool all_fit = of_positions.size() == of_cells.size() + 1 &&
                 of_positions.back().ranges_per_chunk.size() == 1 &&
                 of_positions.back().count <= kMostFiles * 16 &&
                 mesh.chunk_lists.size() == (fields.size() > 1 ? of_cells.size() : 0);
  for (std::size_t d = 0; all_fit && d < of_cells.size(); ++d) {
    const auto ranges = [&](std::span<const FieldInfo> some) {
      return d == 0 ? ranges_for(some) : std::vector<int>(some.size());
    };
    all_fit = fits(of_cells[d], std::vector<int>(kStreamsOfCells)) &&
              fits(of_positions[d], ranges(fields.first(1))) &&
              (fields.size() == 1 ||
               fits(own.chunk_lists[mesh.chunk_lists[d]], ranges(fields.subspan(1))));
  }
  expect(all_fit, "the chunk lists of an unstructured mesh do not match");
}

}  // namespace

void put_summary(Bytes& out, const ChunkSummary& summary) {
  put(out, summary.box);
  for (const ChunkSize& size : summary.sizes) {
    for (const std::uint32_t count : {size.points, size.cells, size.entries})
      put_varint(out, count);
  }
  put_varint(out, (summary.has_curved_cells ? 1 : 0) + (summary.is_own_surface ? 2 : 0));
}

ChunkSummary get_summary(ByteReader& in) {
  ChunkSummary summary{in.get<std::array<Interval, 3>>()};
  for (ChunkSize& size : summary.sizes) {
    for (std::uint32_t* count : {&size.points, &size.cells, &size.entries}) {
      const std::uint64_t stored = in.varint();
      expect(stored <= 2 * std::uint64_t{kMostChunkEntries}, "a chunk is larger than the limit");
      *count = static_cast<std::uint32_t>(stored);
    }
  }
  const std::uint64_t flags = in.varint();
  summary.has_curved_cells = (flags & 1) != 0;
  summary.is_own_surface = (flags & 2) != 0;
  return summary;
}

Json describe_cells(const UnstructuredInfo& mesh) {
  Json cells = Json::object();
  for (const auto& [type, count] : mesh.cells_by_type) cells[std::string(to_string(type))] = count;
  return {{"points", mesh.points},          {"cells", cells},
          {"poly_data", mesh.is_poly_data}, {"point_ids", mesh.point_id_name},
          {"cell_ids", mesh.cell_id_name},  {"connectivity_bytes", mesh.connectivity_bytes}};
}

void UnstructuredKind::describe(const MeshRecord& mesh, Part& own, MeshInfo& info, StepInfo& step) {
  expect(mesh.arrays.empty() && mesh.tables.empty() && mesh.shared.size() == 2 &&
             (details_of(mesh) == 1 || details_of(mesh) == kDetails),
         "an unstructured mesh is chunk lists, with two shared parts");
  UnstructuredInfo& found =
      step.unstructured.emplace_back(parse_cells(*mesh.shared[kCellPart].part->description));
  found.name = mesh.name;
  found.attributes = mesh.attributes;
  found.chunks = mesh.shared[kCellPart].part->chunk_lists[0].count;
  const FieldInfo position =
      stored_field_from_json(mesh.shared[kPositionPart].part->description->at("fields").at(0));
  check_position(position, describe_mesh(kName, mesh.name));
  found.fields = {position};
  for (const Json& field : mesh.description->at("fields"))
    found.fields.push_back(stored_field_from_json(field));
  check_field_names(found.fields);
  check_lists(mesh, own, found);
  for (const SharedReference& shared : mesh.shared) {
    for (const NamedFile& file : list_files(*shared.part)) found.mesh_bytes += file.record->size;
  }

  info.fields = found.fields;
  info.points = found.points;
  if (found.points > 0) info.bounds[2] = {0, 0};
  std::ranges::copy(position.range, info.bounds.begin());
}

}  // namespace wavepatch::detail
