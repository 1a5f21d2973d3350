// Unstructured topologies.
#include "catalyst/implementation/coordsets.hpp"
#include "catalyst/implementation/elements.hpp"
#include "catalyst/implementation/topology.hpp"
#include "wavepatch/support/cell_types.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using namespace adapt;

/// Copies cells into the form that the writer takes.
class CellCopier {
 public:
  explicit CellCopier(Node topology) : topology_(topology) {}

  void add(Node group, const Elements& elements) {
    for (std::int64_t i = 0; i < elements.count(); ++i) {
      if (elements.type(i) == CellType::polyhedron) {
        add_polyhedron(group, elements, i);
      } else {
        elements.append_entries(i, cells_.connectivity);
      }
      cells_.types.push_back(elements.type(i));
      cells_.offsets.push_back(std::ssize(cells_.connectivity));
    }
  }

  void move_to(CellPiece& piece) {
    piece.cell_count = cells_.count();
    piece.cells.cell_types = piece.keep(std::move(cells_.types));
    piece.cells.offsets = piece.keep(std::move(cells_.offsets));
    piece.cells.connectivity = piece.keep(std::move(cells_.connectivity));
    piece.cells.faces = piece.keep(std::move(cells_.faces));
  }

 private:
  void add_polyhedron(Node group, const Elements& elements, std::int64_t cell) {
    if (!faces_) faces_.emplace(topology_.required("subelements"), "face");
    const Elements& faces = *faces_;
    its_faces_.clear();
    elements.append_entries(cell, its_faces_);
    cells_.faces.push_back(std::ssize(its_faces_));
    std::vector<std::int64_t>& points = cells_.connectivity;
    for (const std::int64_t face : its_faces_) {
      if (face < 0 || face >= faces.count())
        group["connectivity"].refuse("gives cell ", cell, " face ", face, " of ", faces.count());
      const CellType type = faces.type(face);
      if (type != CellType::triangle && type != CellType::quad && type != CellType::polygon)
        topology_["subelements"].refuse("has a ", type, " as face ", face);
      cells_.faces.push_back(faces.size(face));
      faces.append_entries(face, cells_.faces);
      points.insert(points.end(), cells_.faces.end() - faces.size(face), cells_.faces.end());
    }
    // ParaView lists a polyhedron's points in rising order.
    const auto first = points.begin() + cells_.offsets.back();
    std::sort(first, points.end());
    points.erase(std::unique(first, points.end()), points.end());
  }

  Node topology_;
  std::optional<Elements> faces_;
  std::vector<std::int64_t> its_faces_;
  Cells cells_;
};

void take_cells(Node topology, CellPiece& piece) {
  const std::vector<Node> groups = element_groups(topology);
  CellCopier copier(topology);
  for (const Node group : groups) {
    Elements elements(group, "cell");
    if (groups.size() == 1 && elements.can_be_lent()) return std::move(elements).lend_to(piece);
    copier.add(group, elements);
  }
  copier.move_to(piece);
}

/// Such a field is a part of the mesh, so it is needed although it is not chosen.
bool describes_mesh(const BlueprintField& field) {
  return field.marks_ids || names_global_ids(field.name, field.centering) ||
         field.name == (field.centering == Centering::cell ? kDegreesName : kWeightsName);
}

void take_fields(const Topology& topology, CellPiece& piece) {
  std::vector<BlueprintField> fields = topology.fields;
  std::ranges::copy_if(topology.other_fields, std::back_inserter(fields), describes_mesh);
  // The types of empty arrays need not be those that other domains have.
  std::erase_if(fields, [&](const BlueprintField& field) {
    return piece.count(field.centering) == 0 && is_empty(field);
  });
  for (const BlueprintField& field : fields)
    add_field(field, {piece.count(field.centering), 1, 1}, piece.arrays, piece.ghosts);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    const auto marked = std::ranges::find_if(fields, [&](const BlueprintField& field) {
      return field.marks_ids && field.centering == centering;
    });
    piece.take_ids(centering, marked != fields.end() ? marked->name : "");
    if (marked != fields.end() && piece.shape.id_names[static_cast<int>(centering)].empty())
      marked->node.refuse("is marked as GlobalIds, but is not one array of integers");
  }
}

}  // namespace

void add_unstructured(const Topology& topology, Input& input) {
  const Coordinates coordinates = coordinates_of(topology.coordset);
  CellPiece piece{.shape = {topology.name}, .cells = {.points = coordinates.count()}};
  take_cells(topology.node, piece);
  if (coordinates.count() == 0) {
    if (piece.cell_count == 0) return;
    topology.node.refuse("has ", counted(piece.cell_count, "cell"), ", but no points");
  }
  take_fields(topology, piece);
  piece.owners.push_back(coordinates.owner);
  add_positions(positions_of(coordinates.axes), piece.arrays, input.annotations);
  input.add(std::move(piece));
}

}  // namespace wavepatch::in_situ
