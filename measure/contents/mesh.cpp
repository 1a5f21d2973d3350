#include "measure/contents/mesh.hpp"

#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::string describe_kind(std::string_view kind, std::string_view name) {
  const std::string noun = kind == kAmrKind                             ? "AMR mesh"
                           : kind == kParticleKind                      ? "particle set"
                           : kind == kGridKind || kind == kVariableKind ? std::string(kind)
                                                                        : concat(kind, " mesh");
  return concat("the ", noun, name.empty() ? "" : ' ' + quote(name));
}

}  // namespace

const Samples* Mesh::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &Samples::name);
  return found == fields.end() ? nullptr : &*found;
}

const Samples* Mesh::mask_of(const Samples& field) const {
  const FieldInfo& info = field.info();
  const auto found = std::ranges::find_if(fields, [&](const Samples& other) {
    return is_mask(other.info()) && other.info().centering == info.centering &&
           other.info().nodal == info.nodal;
  });
  return found == fields.end() || is_mask(info) ? nullptr : &*found;
}

bool Mesh::is_position(const FieldInfo& field) const {
  return field.name == kPosition && (has_rows() || kind == kCurvilinearKind);
}

bool Mesh::is_part_of_mesh(const FieldInfo& field) const {
  return is_position(field) || is_mask(field) || (kind == kUnstructuredKind && shapes_cells(field));
}

std::string Mesh::describe() const {
  return concat(block.empty() ? "" : concat("block ", quote(block), " of "),
                describe_kind(kind, name));
}

std::string describe(const FieldName& name) {
  if (name.kind == kVariableKind) return concat("variable ", quote(name.field));
  const bool is_plain = name.kind == kGridKind && name.mesh.empty();
  return concat("field ", quote(name.field),
                is_plain ? "" : " of " + describe_kind(name.kind, name.mesh));
}

std::vector<std::size_t> face_starts(const Cells& cells) {
  std::vector<std::size_t> starts{0};
  for (const CellType type : cells.types) {
    starts.push_back(type == CellType::polyhedron
                         ? end_of_polyhedron(std::span(cells.faces), starts.back())
                         : starts.back());
  }
  return starts;
}

}  // namespace wavepatch::measure
