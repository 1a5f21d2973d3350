// The unstructured meshes of a StepBuilder.
#include "wavepatch/adapt/step_builder.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// A copy of the piece's flags with only the `kept` bits, which the piece keeps alive.
const std::uint8_t* flags_with(CellPiece& piece, Centering centering, std::uint8_t kept) {
  const int which = static_cast<int>(centering);
  const auto flags = std::make_shared<std::vector<std::uint8_t>>(piece.count(centering));
  if (const std::uint8_t* given = piece.ghosts[which].get())
    std::transform(given, given + flags->size(), flags->begin(),
                   [&](auto flag) { return flag & kept; });
  piece.owners.push_back(flags);
  return flags->data();
}

CellMeshShape without_cell_arrays(CellMeshShape shape) {
  shape.id_names[static_cast<int>(Centering::cell)].clear();
  std::erase_if(shape.arrays, [](const auto& array) { return array.centering == Centering::cell; });
  return shape;
}

}  // namespace

void StepBuilder::join_pieces_without_cells() {
  CellMeshes& meshes = annotations_.cell_meshes;
  for (auto mesh = meshes.begin(); mesh != meshes.end();) {
    const auto can_take = [&](const auto& other) {
      return other.second.has_cells &&
             without_cell_arrays(other.first) == without_cell_arrays(mesh->first);
    };
    const auto host =
        mesh->second.has_cells ? meshes.end() : std::ranges::find_if(meshes, can_take);
    if (host == meshes.end()) {
      ++mesh;
      continue;
    }
    for (CellPiece& piece : input_.cells) {
      if (piece.shape != mesh->first) continue;
      piece.shape = host->first;
      for (const ArrayShape& array : piece.shape.arrays)
        piece.arrays.emplace(array, Samples{std::vector<const void*>(array.components)});
    }
    host->second.add(mesh->second);
    mesh = meshes.erase(mesh);
  }
}

void StepBuilder::claim_empty_pieces(const CellMeshes& before) {
  const auto claim = [&](const std::string& name) {
    const auto set = annotations_.point_arrays.find(name);
    if (set == annotations_.point_arrays.end() || !set->second.empty()) return false;
    annotations_.point_arrays.erase(set);
    return true;
  };
  for (const auto& mesh : annotations_.cell_meshes) claim(mesh.first.name);
  for (const auto& [shape, summary] : before) {
    if (claim(shape.name)) annotations_.cell_meshes[shape].block = summary.block;
  }
}

std::vector<StepBuilder::NamedCellMesh> StepBuilder::cell_meshes() const {
  std::vector<NamedCellMesh> meshes;
  for (const auto& [shape, summary] : annotations_.cell_meshes)
    meshes.push_back({shape.name, &shape, &summary});
  std::ranges::stable_sort(meshes, {},
                           [](const NamedCellMesh& mesh) { return mesh.summary->block; });
  std::set<std::string> taken;
  for (NamedCellMesh& mesh : meshes) {
    const std::string wanted = mesh.name.empty() ? "mesh" : mesh.name;
    mesh.name = wanted;
    for (int copy = 2; !taken.insert(mesh.name).second; ++copy)
      mesh.name = concat(wanted, " (", copy, ')');
  }
  return meshes;
}

void StepBuilder::add_cells(const NamedCellMesh& mesh, const StepRequest& request,
                            OutputUnstructured& output) {
  const CellMeshShape& shape = *mesh.shape;
  output.is_poly_data = shape.is_poly_data;
  output.point_id_name = shape.id_names[0];
  output.cell_id_name = shape.id_names[1];
  // No other piece has the cells that an only piece calls ghosts, so they stay, with their flags.
  const bool is_alone = mesh.summary->pieces == 1;
  const auto stored_flags = [&](Centering centering) -> std::uint8_t {
    return is_alone ? 0xff : hidden_flags(centering);
  };
  std::set<ArrayShape> arrays = shape.arrays;
  std::erase_if(arrays, [&](const ArrayShape& array) { return !is_wanted(array, request); });
  for (const Centering centering : {Centering::point, Centering::cell}) {
    if ((mesh.summary->flags[static_cast<int>(centering)] & stored_flags(centering)) != 0)
      arrays.insert(mask_array(centering));
  }
  for (const ArrayShape& array : arrays) {
    output.add_field(
        stored_name(array, arrays), array.type,
        completed(request.settings.options_for(array.name, is_position(array)), array));
  }

  for (CellPiece& piece : input_.cells) {
    if (piece.shape != shape) continue;
    OutputPiece& added = output.add_piece(piece.cells);
    const auto ghosts = [&](Centering centering) {
      if (is_alone || !piece.ghosts[static_cast<int>(centering)]) return IntegerArray();
      return IntegerArray(flags_with(piece, centering, kDuplicate), piece.count(centering));
    };
    added.ghost_points = ghosts(Centering::point);
    added.ghost_cells = ghosts(Centering::cell);
    auto field = output.fields.begin();
    for (const ArrayShape& array : arrays) {
      const Samples samples =
          array == mask_array(array.centering)
              ? Samples{{flags_with(piece, array.centering, stored_flags(array.centering))}, {1}}
              : piece.arrays.at(array);
      (field++)->arrays.push_back(
          {piece.count(array.centering), array.type, samples.pointers, samples.strides[0]});
    }
  }
}

}  // namespace wavepatch::adapt
