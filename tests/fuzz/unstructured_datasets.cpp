// One file of a small unstructured mesh is replaced, and all of it is read and viewed.
#include <cmath>

#include "tests/fuzz/mixed_cells.hpp"
#include "tests/fuzz/viewing.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::fuzz {
namespace {

/// The fewest cells for which the writer adds surfaces and coarse chunks.
constexpr std::size_t kCellsForPictures = 1 << 18;

/// With the faces' points named as a caller does.
std::vector<std::uint32_t> given_faces(const ChunkCells& cells) {
  std::vector<std::uint32_t> given;
  cells.for_each_cell([&](std::size_t cell, std::span<const std::uint32_t> faces) {
    for (std::size_t at = 0; at < faces.size(); ++at)
      given.push_back(at == 0 || at % 4 == 1 ? faces[at] : cells.points_of(cell)[faces[at]]);
  });
  return given;
}

/// Positions are lossy if `tolerance` is above 0. `finish` adds what else the mesh has.
void write_cells(const fs::path& path, const ChunkCells& cells, int axes, double tolerance,
                 const std::function<void(OutputUnstructured&)>& finish) {
  std::vector<float> values(3 * cells.points + cells.count());
  for (std::size_t i = 0; i < 3 * std::size_t{cells.points}; ++i)
    values[i] = static_cast<float>(3 + 3 * std::sin(0.7 * static_cast<double>(i * (1 + i % 3))));
  const std::vector<std::uint32_t> faces = given_faces(cells);
  OutputStep step;
  OutputUnstructured& mesh = step.add_unstructured("mesh");
  mesh.add_piece({.points = cells.points,
                  .cell_types = cells.types,
                  .offsets = cells.offsets,
                  .connectivity = cells.connectivity,
                  .faces = faces});
  mesh.add_field<float>(kPosition, {.components = axes, .tolerance = tolerance})
      .add_array(cells.points, values.data());
  mesh.add_field<float>("c", {.centering = Centering::cell, .tolerance = 0.1, .fill = 3.0})
      .add_array(std::ssize(cells.types), values.data());
  finish(mesh);
  mesh.add_field<float>("p", {.tolerance = 0.01}).add_array(cells.points, values.data());
  Writer(path, {.sync = false}).write(step);
}

void write_small_meshes(const fs::path& folder) {
  const ChunkCells mixed = mixed_cells(12, true);
  std::vector<std::int64_t> ids(2 * std::size_t{mixed.points});
  std::iota(ids.rbegin(), ids.rend(), 1);
  write_cells(folder / "mixed.wvp", mixed, 3, 0.01, [&](OutputUnstructured& mesh) {
    mesh.pieces[0].point_ids = {ids.data(), mixed.points};
    mesh.pieces[0].cell_ids = {ids.data(), std::ssize(mixed.types)};
    mesh.add_field<std::int64_t>("v", {.components = 2}).add_array(mixed.points, ids.data());
  });

  ChunkCells flat{4};
  flat.add(CellType::triangle, std::array{0U, 1U, 2U});
  flat.add(CellType::line, std::array{2U, 3U});
  const std::array<std::uint8_t, 4> hidden{0, 0, 0, 2};
  write_cells(folder / "flat.wvp", flat, 2, 0, [&](OutputUnstructured& mesh) {
    mesh.is_poly_data = true;
    mesh.add_field<std::uint8_t>("vtkGhostType").add_array(4, hidden.data());
  });
}

/// What a caller may index with, and hand to VTK.
void require_sound(const MeshPiece& piece, const UnstructuredInfo& mesh) {
  const Cells& cells = piece.cells;
  for (std::int64_t cell = 0; cell < cells.count(); ++cell) {
    require(can_have_points(cells.types[cell], cells.offsets[cell + 1] - cells.offsets[cell]),
            "a cell cannot be");
    require(!mesh.is_poly_data || poly_data_list(cells.types[cell]), "a cell is no poly data");
  }
  for (const std::int64_t point : cells.connectivity)
    require(point >= 0 && point < piece.points, "a cell has a point that its piece lacks");
  for (const TableColumn& column : piece.columns) {
    const std::size_t rows = column.centering == Centering::point ? piece.points : cells.count();
    require(column.bytes.size() == rows * column.components * size_of(column.type),
            "a column has another length");
  }
}

void read_cells(const UnstructuredMesh& mesh, Attempts& attempt) {
  std::vector<CellQuery> queries{
      {}, {.bounds = {{1, 1, 1}, {2, 4, 4}}}, {.part = 1, .parts = 3, .ghost_layers = 2}, {}};
  for (const FieldInfo& field : mesh.info().fields)
    queries.back().filters.push_back(
        {field.name, 0.0, 40.0, field.components > 1 ? kMagnitude : 0});
  for (const CellQuery& query : queries)
    attempt([&] { require_sound(mesh.read(query), mesh.info()); });
}

void read_small_mesh(const fs::path& file) {
  const Step step = step_with(file);
  Attempts attempt;
  for (const MeshInfo& mesh : step.info().meshes) {
    if (mesh.kind != kUnstructuredKind) continue;
    read_cells(step.unstructured(mesh.name), attempt);
    ViewSession session(step, with_all_fields(mesh));
    look_at(session, 1 << 20, attempt);
    measure_in(session, attempt);
  }
  for (const std::string& finding : step.verify()) fail(ErrorKind::damaged, finding);
  attempt.finish();
}

void view_large_mesh(const fs::path& file) {
  const Step step = step_with(file);
  Attempts attempt;
  for (const MeshInfo& mesh : step.info().meshes) {
    if (mesh.kind != kUnstructuredKind) continue;
    ViewSession session(step, with_all_fields(mesh));
    // Enough for a surface, but not for a full chunk, which would take most of the time.
    look_at(session, 1 << 16, attempt);
  }
  attempt.finish();
}

bool is_description(const std::string& name) {
  return name == "step.json" || name == "part.json";
}

}  // namespace

Target meshes_target(const fs::path& folder) {
  write_small_meshes(folder);
  return replacing(files_in(folder, is_description), read_small_mesh);
}

Target chunks_target(const fs::path& folder) {
  write_small_meshes(folder);
  return replacing(files_in(folder, [](const auto& name) { return name.starts_with("chunks-"); }),
                   read_small_mesh);
}

/// Empty cells make the mesh large, and leave its files small.
Target pictures_target(const fs::path& folder) {
  ChunkCells cells = mixed_cells(5, false);
  cells.types.resize(kCellsForPictures, CellType::empty);
  cells.offsets.resize(kCellsForPictures + 1, cells.offsets.back());
  write_cells(folder / "large.wvp", cells, 3, 0, [](OutputUnstructured& /*mesh*/) {});
  const auto is_for_pictures = [](const std::string& name) {
    return is_description(name) || (name.starts_with("chunks-") && !name.starts_with("chunks-0-"));
  };
  return replacing(files_in(folder, is_for_pictures), view_large_mesh);
}

}  // namespace wavepatch::fuzz
