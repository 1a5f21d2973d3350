#include "measure/contents/contents.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

Samples stored_samples(const Field& field, const FieldInfo& info, Distance distance) {
  const auto read = [field](const Box& box, std::byte* out) {
    const Region region{box, 0, out, {.planar = true}};
    field.read({&region, 1});
  };
  Samples samples(info);
  samples.layers = {{only_box(field.extent()), read, std::move(distance)}};
  return samples;
}

Mesh stored_grid(const Step& step, const GridInfo& grid) {
  Mesh mesh{.kind = kGridKind, .name = grid.name, .geometry = grid.geometry, .patch = grid.patch};
  for (const FieldInfo& info : grid.fields) {
    mesh.fields.push_back(stored_samples(step.field(info.name, grid.name), info,
                                         distances_on(grid.geometry, info.centering)));
  }
  return mesh;
}

Mesh stored_block(const CurvilinearInfo& whole, const CurvilinearBlock& block) {
  const GridInfo& grid = block.info();
  Mesh mesh{kCurvilinearKind, whole.name, grid.name, {}, {.points = grid.geometry.points}};
  mesh.patch = grid.patch;
  mesh.attributes = whole.attributes;
  for (const FieldInfo& info : grid.fields)
    mesh.fields.push_back(stored_samples(block.field(info.name), info, even_distances({1, 1, 1})));
  return mesh;
}

Mesh stored_amr(const AmrMesh& stored) {
  const AmrInfo& amr = stored.info();
  Mesh mesh{.kind = kAmrKind, .name = amr.name, .amr = amr.geometry, .amr_cells = amr.boxes};
  mesh.attributes = amr.attributes;
  for (const FieldInfo& info : amr.fields) {
    const AmrField field = stored.field(info.name);
    Samples& samples = mesh.fields.emplace_back(info);
    for (int r = 0; r < amr.geometry.refinements(); ++r) {
      const auto read = [field, r](const Box& box, std::byte* out) {
        const AmrRegion region{r, box, out, {.planar = true}, Unrefined::gap};
        field.read({&region, 1});
      };
      samples.layers.push_back(
          {BoxList(field.boxes(r)), read, even_distances(amr.geometry.spacing_at(r))});
    }
  }
  return mesh;
}

Mesh stored_variable(const Variable& variable) {
  const VariableInfo& info = variable.info();
  Mesh mesh{.kind = kVariableKind, .name = info.name, .shape = info.shape, .texts = info.texts};
  mesh.fields.push_back(variable.samples() ? stored_samples(*variable.samples(), info, {})
                                           : Samples(info));
  return mesh;
}

/// Takes the column's bytes, which have the components of a row side by side.
void take_column(TableColumn& column, Mesh& mesh) {
  const std::size_t width = size_of(column.type);
  const Box all =
      row_of(static_cast<std::int64_t>(column.bytes.size() / width / column.components));
  const Bytes rows = std::move(column.bytes);
  Bytes planar(rows.size());
  for (int c = 0; c < column.components && !all.empty(); ++c) {
    copy_box(packed_view(&rows[c * width], all, width * column.components),
             packed_view(&planar[c * all.volume() * width], all, width), all, width);
  }
  const auto field = std::ranges::find(mesh.fields, column.name, &Samples::name);
  if (field != mesh.fields.end()) field->hold(std::move(planar), all.volume());
}

/// Drops the fields that are not wanted, and returns the names of the others that are in `stored`.
std::vector<std::string> keep_wanted(Mesh& mesh, const FieldFilter& is_wanted,
                                     const std::vector<FieldInfo>& stored) {
  std::erase_if(mesh.fields, [&](const Samples& field) {
    return !is_wanted(field.name()) && !mesh.is_part_of_mesh(field.info());
  });
  std::vector<std::string> names;
  for (const FieldInfo& field : stored) {
    if (mesh.find(field.name) != nullptr) names.push_back(field.name);
  }
  return names;
}

Mesh stored_particles(const ParticleSet& set) {
  Mesh mesh{.kind = kParticleKind, .name = set.info().name, .attributes = set.info().attributes};
  for (const FieldInfo& info : set.info().fields) mesh.fields.emplace_back(info).hold({}, 0);
  mesh.load = [set, outline = mesh](const FieldFilter& is_wanted) {
    Mesh loaded = outline;
    const std::vector<std::string> names = keep_wanted(loaded, is_wanted, set.info().fields);
    if (names.empty()) return loaded;
    Particles particles = set.read({.fields = names});
    for (TableColumn& column : particles.columns) take_column(column, loaded);
    return loaded;
  };
  return mesh;
}

Mesh stored_cells(const UnstructuredMesh& stored) {
  const UnstructuredInfo& info = stored.info();
  Mesh mesh{.kind = kUnstructuredKind, .name = info.name, .attributes = info.attributes};
  for (const FieldInfo& field : info.fields) mesh.fields.emplace_back(field).hold({}, 0);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    FieldInfo ids;
    ids.name = centering == Centering::point ? info.point_id_name : info.cell_id_name;
    ids.type = Type::int64;
    ids.centering = centering;
    if (!ids.name.empty()) mesh.fields.emplace_back(ids).hold({}, 0);
  }
  mesh.load = [stored, outline = mesh](const FieldFilter& is_wanted) {
    Mesh loaded = outline;
    MeshPiece piece = stored.read({.fields = keep_wanted(loaded, is_wanted, stored.info().fields)});
    const auto add_ids = [&](const std::string& name, const std::vector<std::int64_t>& ids) {
      const ByteSpan bytes = std::as_bytes(std::span(ids));
      if (!name.empty())
        piece.columns.push_back({name, Type::int64, 1, {bytes.begin(), bytes.end()}});
    };
    add_ids(stored.info().point_id_name, piece.point_ids);
    add_ids(stored.info().cell_id_name, piece.cell_ids);
    for (TableColumn& column : piece.columns) take_column(column, loaded);
    loaded.cells = std::make_shared<const Cells>(std::move(piece.cells));
    return loaded;
  };
  return mesh;
}

}  // namespace

std::vector<Mesh> meshes_of(const Step& step) {
  const StepInfo& info = step.info();
  for (const MeshInfo& mesh : info.meshes) {
    mesh.require_readable();
    constexpr std::array kKinds{kGridKind, kAmrKind, kCurvilinearKind, kUnstructuredKind,
                                kParticleKind};
    if (std::ranges::count(kKinds, mesh.kind) > 0) continue;
    fail(ErrorKind::unsupported, "the mesh ", quote(mesh.name), " is of the kind ",
         quote(mesh.kind), ", which cannot be measured");
  }
  std::vector<Mesh> meshes;
  meshes.reserve(info.meshes.size() + info.variables.size());
  for (const GridInfo& grid : info.grids) meshes.push_back(stored_grid(step, grid));
  for (const CurvilinearInfo& mesh : info.curvilinear) {
    const CurvilinearMesh blocks = step.curvilinear(mesh.name);
    for (int b = 0; b < std::ssize(mesh.blocks); ++b)
      meshes.push_back(stored_block(mesh, blocks.block_at(b)));
  }
  for (const AmrInfo& mesh : info.amr) meshes.push_back(stored_amr(step.amr(mesh.name)));
  for (const UnstructuredInfo& mesh : info.unstructured)
    meshes.push_back(stored_cells(step.unstructured(mesh.name)));
  for (const ParticleSetInfo& set : info.particles)
    meshes.push_back(stored_particles(step.particles(set.name)));
  for (const VariableInfo& variable : info.variables)
    meshes.push_back(stored_variable(step.variable(variable.name)));
  return meshes;
}

}  // namespace wavepatch::measure
