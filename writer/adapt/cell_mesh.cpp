#include "wavepatch/adapt/cell_mesh.hpp"

namespace wavepatch::adapt {

using namespace detail;

void CellMeshSummary::add(const CellMeshSummary& other) {
  if (pieces == 0 || other.block < block) block = other.block;
  if (pieces == 0 || other.rank < rank) rank = other.rank;
  pieces += other.pieces;
  has_cells = has_cells || other.has_cells;
  for (int i = 0; i < 2; ++i) flags[i] |= other.flags[i];
}

void put_cell_meshes(Bytes& bytes, const CellMeshes& meshes) {
  put_varint(bytes, meshes.size());
  for (const auto& [shape, summary] : meshes) {
    put_text(bytes, shape.name);
    put(bytes, shape.is_poly_data);
    for (const std::string& name : shape.id_names) put_text(bytes, name);
    put_varint(bytes, shape.arrays.size());
    for (const ArrayShape& array : shape.arrays) put_array(bytes, array);
    put_varint(bytes, summary.pieces);
    put(bytes, summary.flags);
    put_varint(bytes, summary.block.size());
    for (const unsigned index : summary.block) put(bytes, index);
    put(bytes, summary.has_cells);
    put(bytes, summary.rank);
  }
}

void add_cell_meshes(ByteReader& in, CellMeshes& meshes) {
  for (std::uint64_t left = in.varint(); left > 0; --left) {
    CellMeshShape shape{get_text(in), in.get<bool>(), {get_text(in), get_text(in)}};
    for (std::uint64_t arrays = in.varint(); arrays > 0; --arrays)
      shape.arrays.insert(get_array(in));
    CellMeshSummary summary{in.varint(), in.get<std::array<std::uint8_t, 2>>()};
    summary.block.resize(in.varint());
    for (unsigned& index : summary.block) index = in.get<unsigned>();
    summary.has_cells = in.get<bool>();
    summary.rank = in.get<int>();
    meshes[shape].add(summary);
  }
}

bool names_global_ids(std::string_view name, Centering centering) {
  // As Exodus, SimVascular, ParaView and Conduit have them.
  std::string plain = lower_case(name);
  std::erase(plain, '_');
  if (plain.ends_with('s')) plain.pop_back();
  if (centering == Centering::cell) return plain == "globalelementid" || plain == "globalcellid";
  return plain == "globalnodeid" || plain == "globalpointid" || plain == "globalvertexid";
}

}  // namespace wavepatch::adapt
