#include <numeric>

#include "convert/hdf5/vtkhdf_meshes.hpp"
#include "wavepatch/pipeline/cell_data.hpp"
#include "wavepatch/support/cell_types.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;
using vtkio::DataArray;

/// Partitions repeat the points between them, so there are as few as this many buffers allow.
constexpr double kPartitionBuffers = 8;
/// In memory, for the points and the numbers of a hexahedron.
constexpr double kCellBytes = 96;

/// The groups with cells: the root of an unstructured grid, or the four lists of poly data.
std::vector<std::string> cell_groups(bool is_poly_data) {
  if (!is_poly_data) return {""};
  return {"Vertices/", "Lines/", "Polygons/", "Strips/"};
}

VtkHdfMesh cell_layout(const std::vector<FieldInfo>& fields, bool is_poly_data, bool is_series) {
  VtkHdfMesh mesh{{is_poly_data ? "PolyData" : "UnstructuredGrid", is_series}};
  VtkHdfLayout& layout = mesh.layout;
  layout.add_list("NumberOfPoints");
  const std::vector<std::string> groups = cell_groups(is_poly_data);
  for (const std::string& group : groups) {
    for (const char* list : {"NumberOfCells", "NumberOfConnectivityIds", "Offsets", "Connectivity"})
      layout.add_list(group + list);
  }
  if (is_poly_data) {
    layout.needs_version(2, 0);
  } else {
    layout.add_list("Types", Type::uint8);
  }
  layout.add_offsets("PartOffsets", "NumberOfPoints");
  layout.add_offsets("PointOffsets", "Points");
  if (is_series) {
    layout.add_list("Steps/NumberOfParts");
    for (const char* list : {"Steps/CellOffsets", "Steps/ConnectivityIdOffsets"})
      layout.add_list(list, Type::int64, static_cast<int>(groups.size()));
  }
  if (fields.empty()) return mesh;
  layout.add_list("Points", fields[0].type, 3);
  mesh.fields.assign(fields.begin() + 1, fields.end());
  for (const FieldInfo& field : mesh.fields) {
    ArrayEntry& list = layout.add_list(layout.place_field(field), field.type, field.components);
    if (shapes_cells(field)) list.attributes["Attribute"] = field.name;
  }
  return mesh;
}

void start_partitions(VtkHdfWriter& file, bool is_poly_data, std::int64_t parts) {
  if (!file.has("Steps/NumberOfParts")) return;
  file.append("Steps/NumberOfParts", parts);
  std::vector<std::int64_t> cells;
  std::vector<std::int64_t> points;
  for (const std::string& group : cell_groups(is_poly_data)) {
    // Each partition has one offset more than it has cells.
    cells.push_back(file.rows(group + "Offsets") - file.rows("NumberOfPoints"));
    points.push_back(file.rows(group + "Connectivity"));
  }
  file.append("Steps/CellOffsets", 1, cells.data());
  file.append("Steps/ConnectivityIdOffsets", 1, points.data());
}

void append_array(VtkHdfWriter& file, const std::string& path, const DataArray& array) {
  if (array.count > 0) file.append(path, array.count, array.values.get());
}

void add_polyhedron_lists(VtkHdfLayout& layout) {
  layout.needs_version(2, 5);
  for (const char* list :
       {"NumberOfFaces", "NumberOfFaceConnectivityIds", "NumberOfPolyhedronToFaceIds",
        "FaceOffsets", "FaceConnectivity", "PolyhedronOffsets", "PolyhedronToFaces"})
    layout.add_list(list);
  layout.add_offsets("FaceConnectivityOffsets", "FaceConnectivity");
  layout.add_offsets("PolyhedronToFaceIdOffsets", "PolyhedronToFaces");
  // These count faces, and no two cells share one.
  layout.add_offsets("FaceOffsetsOffsets", "PolyhedronToFaces");
}

void append_faces(VtkHdfWriter& file, const vtkio::DataSet& part) {
  const std::vector<DataArray>& lists = part.further_cells;
  file.append("NumberOfFaces", lists.empty() ? 0 : lists[3].count);
  file.append("NumberOfPolyhedronToFaceIds", lists.empty() ? 0 : lists[3].count);
  file.append("NumberOfFaceConnectivityIds", lists.empty() ? 0 : lists[1].count);
  if (lists.empty()) {
    file.append("FaceOffsets", 0);
    const std::vector<std::int64_t> none(part.offsets.count);
    return file.append("PolyhedronOffsets", std::ssize(none), none.data());
  }
  append_array(file, "FaceOffsets", lists[0]);
  append_array(file, "FaceConnectivity", lists[1]);
  append_array(file, "PolyhedronOffsets", lists[2]);
  append_array(file, "PolyhedronToFaces", lists[3]);
}

std::int64_t append_partition(const CellSelection& mesh, int part, int parts, VtkHdfWriter& file) {
  const UnstructuredInfo& info = mesh.mesh.info();
  const auto piece = std::make_shared<MeshPiece>(mesh.read(part, parts));
  view::Block block{.piece = piece};
  piece->columns.resize(mesh.fields.size());
  for (TableColumn& column : piece->columns) block.arrays.emplace_back(piece, column.bytes.data());
  using vtkio::DataType;
  const vtkio::DataSet data = vtkio::cell_mesh(
      info, mesh.fields, block, info.is_poly_data ? DataType::poly_data : DataType::unstructured);
  file.append("NumberOfPoints", piece->points);
  append_array(file, "Points", data.positions);
  for (const DataArray& array : data.arrays[0])
    append_array(file, "PointData/" + name_in_vtkhdf(array.name), array);
  for (const DataArray& array : data.arrays[1])
    append_array(file, "CellData/" + name_in_vtkhdf(array.name), array);
  std::vector<DataArray> lists{data.offsets, data.connectivity};
  std::ranges::copy(data.further_cells, std::back_inserter(lists));
  auto list = lists.begin();
  for (const std::string& group : cell_groups(info.is_poly_data)) {
    file.append(group + "NumberOfCells", list->count - 1);
    append_array(file, group + "Offsets", *list++);
    file.append(group + "NumberOfConnectivityIds", list->count);
    append_array(file, group + "Connectivity", *list++);
  }
  if (!info.is_poly_data) append_array(file, "Types", data.cell_types);
  if (file.has("FaceOffsets")) append_faces(file, data);
  return piece->cells.count();
}

int count_parts(double bytes, double each) {
  return static_cast<int>(std::min(bytes / each, 1e9)) + 1;
}

double row_bytes_of(const FieldInfo& field) {
  return static_cast<double>(size_of(field.type) * field.components);
}

/// Each is a cell of its own, without which ParaView draws nothing.
void append_vertices(VtkHdfWriter& file, std::int64_t first, std::int64_t count) {
  std::vector<std::int64_t> numbers(count + 1);
  std::iota(numbers.begin(), numbers.end(), first);
  file.append("Connectivity", count, numbers.data());
  file.append("Offsets", count, numbers.data() + 1);
  file.append("Types", count, std::vector(count, CellType::vertex).data());
}

}  // namespace

VtkHdfMesh vtkhdf_cells(const CellSelection& cells, const Request& request, bool is_series) {
  const UnstructuredInfo& info = cells.mesh.info();
  VtkHdfMesh mesh = cell_layout(cells.fields, info.is_poly_data, is_series);
  mesh.counted = "cell";
  for (const Centering centering : {Centering::point, Centering::cell}) {
    FieldInfo ids;
    ids.name = centering == Centering::point ? info.point_id_name : info.cell_id_name;
    ids.type = Type::int64;
    ids.centering = centering;
    if (ids.name.empty()) continue;
    mesh.layout.add_list(mesh.layout.place_field(ids)).attributes["Attribute"] = "GlobalIds";
    mesh.fields.push_back(ids);
  }
  if (info.cells_by_type.contains(CellType::polyhedron)) add_polyhedron_lists(mesh.layout);

  double bytes = static_cast<double>(info.cells) * kCellBytes;
  for (const FieldInfo& field : cells.fields) {
    bytes += row_bytes_of(field) *
             static_cast<double>(field.centering == Centering::point ? info.points : info.cells);
  }
  const int parts =
      count_parts(bytes, kPartitionBuffers * static_cast<double>(request.write.buffer_bytes));
  mesh.write = [cells, parts](VtkHdfWriter& file, const Progress& progress) {
    start_partitions(file, cells.mesh.info().is_poly_data, parts);
    std::int64_t count = 0;
    for (int part = 0; part < parts; ++part) {
      count += append_partition(cells, part, parts, file);
      progress((part + 1.0) / parts);
    }
    return count;
  };
  return mesh;
}

VtkHdfMesh vtkhdf_particles(const ParticleSelection& set, const Request& request, bool is_series) {
  VtkHdfMesh mesh = cell_layout(set.fields, false, is_series);
  mesh.counted = "particle";
  double row_bytes = 0;
  for (const FieldInfo& field : set.fields) row_bytes += row_bytes_of(field);
  // A smaller share would still decode a whole leaf.
  const double each = std::max(static_cast<double>(request.write.buffer_bytes), 4096 * row_bytes);
  const int rounds =
      set.fields.empty() ? 0 : count_parts(static_cast<double>(set.most()) * row_bytes, each);
  mesh.write = [set, rounds](VtkHdfWriter& file, const Progress& progress) {
    start_partitions(file, false, 1);
    file.append("Offsets", 0);
    std::int64_t count = 0;
    for (int round = 0; round < rounds; ++round) {
      const Particles share = set.read(round, rounds);
      if (share.count == 0) continue;
      file.append("Points", share.count,
                  in_space(share.columns[0].bytes.data(), share.count, set.fields[0]).data());
      for (std::size_t f = 1; f < set.fields.size(); ++f)
        file.append(path_in_vtkhdf(set.fields[f]), share.count, share.columns[f].bytes.data());
      append_vertices(file, std::exchange(count, count + share.count), share.count);
      progress((round + 1.0) / rounds);
    }
    for (const char* list : {"NumberOfPoints", "NumberOfCells", "NumberOfConnectivityIds"})
      file.append(list, count);
    return count;
  };
  return mesh;
}

}  // namespace wavepatch::convert
