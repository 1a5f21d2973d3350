#include "catalyst/implementation/elements.hpp"

#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

/// ParaView hands each cell's points to VTK in the order in which they come, and so do we.
constexpr std::array<std::pair<std::string_view, CellType>, 11> kShapes{{
    {"point", CellType::vertex},
    {"line", CellType::line},
    {"tri", CellType::triangle},
    {"quad", CellType::quad},
    {"tet", CellType::tetrahedron},
    {"hex", CellType::hexahedron},
    {"wedge", CellType::wedge},
    {"pyramid", CellType::pyramid},
    {"polygonal", CellType::polygon},
    {"polyhedral", CellType::polyhedron},
    // The Blueprint's manual has this name in its shape map.
    {"polyhedron", CellType::polyhedron},
}};

std::optional<CellType> type_named(std::string_view shape) {
  for (const auto& [name, type] : kShapes) {
    if (name == shape) return type;
  }
  return std::nullopt;
}

bool is_variant_of(CellType type, CellType plain) {
  return shape_of(type).linear == plain || (type == CellType::pixel && plain == CellType::quad) ||
         (type == CellType::voxel && plain == CellType::hexahedron);
}

/// The Blueprint goes by the names, and ParaView takes the numbers for VTK's. So the number counts
/// where the name is unknown, or where it is of a variant such as a quadratic cell.
std::map<std::int64_t, CellType> types_by_number(Node shape_map) {
  std::map<std::int64_t, CellType> types;
  for (const auto& [name, entry] : shape_map.children()) {
    const std::optional<std::int64_t> number = entry.integer();
    if (!number) entry.refuse("has no number");
    std::optional<CellType> type = type_named(name);
    const std::optional<CellType> in_vtk = cell_type_numbered(*number);
    if (!type || (in_vtk && is_variant_of(*in_vtk, *type))) type = in_vtk;
    if (!type) entry.refuse("is no shape of the Blueprint, and ", *number, " is none of VTK's");
    if (types.emplace(*number, *type).first->second != *type)
      entry.refuse("is ", *number, ", as another shape is");
  }
  return types;
}

}  // namespace

std::vector<Node> element_groups(Node topology) {
  const Node elements = topology["elements"];
  std::vector<Node> groups;
  if (elements["shape"]) {
    groups.push_back(elements);
  } else {
    for (const auto& child : elements.children()) groups.push_back(child.second);
  }
  const auto is_known = [](Node group) {
    return group["shape"].text() == "mixed" || type_named(group["shape"].text());
  };
  return std::ranges::all_of(groups, is_known) ? groups : std::vector<Node>();
}

Integers::Integers(Node node) : leaf_(node.leaf()) {
  if (count() > 0 && is_float(leaf_.type)) node.refuse("holds ", leaf_.type, ", not integers");
}

std::int64_t Integers::operator[](std::int64_t place) const {
  return with_type(leaf_.type, [&]<class T>(T /*zero*/) {
    return static_cast<std::int64_t>(load<T>(leaf_.first + place * leaf_.stride));
  });
}

Elements::Elements(Node node, const char* noun)
    : noun_(noun),
      connectivity_(node.required("connectivity")),
      indices_(node["indices"]),
      offsets_(node["offsets"]) {
  for (std::int64_t i = 0; i < indices_.count(); ++i) {
    if (indices_[i] >= 0 && indices_[i] < connectivity_.count()) continue;
    node["indices"].refuse("names entry ", indices_[i], " of ", connectivity_.count());
  }
  const Integers sizes(node["sizes"]);
  // A domain without cells need not say what they would be.
  if (entries() == 0 && sizes.count() == 0 && node["shapes"].leaf().count == 0) return;
  read_types(node);
  count_ = count_elements(node, sizes);
  if (sizes.count() > 0 && sizes.count() != count_)
    node["sizes"].refuse("has ", sizes.count(), " values for ", counted(count_, noun_));
  if (offsets_.count() > 0 && offsets_.count() != count_ && offsets_.count() != count_ + 1)
    node["offsets"].refuse("has ", offsets_.count(), " values for ", counted(count_, noun_));
  if (fixed_size_ == 0 || sizes.count() > 0 || offsets_.count() > 0) read_sizes(node, sizes);
  if (offsets_.count() == 0 && packed_start(count_) != entries()) {
    node["connectivity"].refuse("has ", entries(), " entries, but its ", counted(count_, noun_),
                                " would take ", packed_start(count_));
  }
}

void Elements::read_types(Node node) {
  const Node shape = node.required("shape");
  if (shape.text() != "mixed") {
    const std::optional<CellType> type = type_named(shape.text());
    if (!type) shape.refuse("is ", quote(shape.text()), ", which is no shape of the Blueprint");
    type_ = *type;
    fixed_size_ = shape_of(type_).is_variable ? 0 : shape_of(type_).points;
    return;
  }
  const std::map<std::int64_t, CellType> types = types_by_number(node.required("shape_map"));
  const Integers shapes(node.required("shapes"));
  types_.reserve(shapes.count());
  for (std::int64_t i = 0; i < shapes.count(); ++i) {
    const auto type = types.find(shapes[i]);
    if (type == types.end()) {
      node["shapes"].refuse("gives ", noun_, ' ', i, " the shape ", shapes[i],
                            ", which is not in 'shape_map'");
    }
    types_.push_back(type->second);
  }
}

std::int64_t Elements::count_elements(Node node, const Integers& sizes) const {
  if (type_ == CellType::empty) return std::ssize(types_);
  if (sizes.count() > 0) return sizes.count();
  // As in VTK, a last offset may say where the last element ends.
  if (const std::int64_t offsets = offsets_.count(); offsets > 0)
    return offsets_[offsets - 1] == entries() ? offsets - 1 : offsets;
  if (fixed_size_ == 0) node.refuse("has neither 'sizes' nor 'offsets'");
  return entries() / fixed_size_;
}

void Elements::read_sizes(Node node, const Integers& sizes) {
  packed_starts_.reserve(count_ + 1);
  packed_starts_.push_back(0);
  for (std::int64_t i = 0; i < count_; ++i) {
    const std::int64_t start = offsets_.count() > 0 ? offsets_[i] : packed_starts_.back();
    if (start < 0 || start > entries()) {
      node["offsets"].refuse("has ", start, " for ", noun_, ' ', i, ", but the connectivity has ",
                             entries(), " entries");
    }
    std::int64_t size = shape_of(type(i)).points;
    if (sizes.count() > 0) {
      size = sizes[i];
    } else if (shape_of(type(i)).is_variable) {
      if (offsets_.count() == 0) node.refuse("has neither 'sizes' nor 'offsets'");
      const std::int64_t end = i + 1 < offsets_.count() ? offsets_[i + 1] : entries();
      if (end < start)
        node["offsets"].refuse("fall after ", noun_, ' ', i, ", so 'sizes' are needed");
      size = end - start;
    }
    if (size < 0 || size > entries() - start) {
      node.refuse("gives ", noun_, ' ', i, ' ', size, " entries from ", start,
                  " on, but the connectivity has ", entries());
    }
    is_packed_ = is_packed_ && start == packed_starts_.back();
    packed_starts_.push_back(packed_starts_.back() + size);
  }
}

void Elements::append_entries(std::int64_t element, std::vector<std::int64_t>& to) const {
  const std::int64_t start = offsets_.count() > 0 ? offsets_[element] : packed_start(element);
  for (std::int64_t i = start, end = start + size(element); i < end; ++i)
    to.push_back(connectivity_[indices_.count() > 0 ? indices_[i] : i]);
}

bool Elements::can_be_lent() const {
  const Leaf& leaf = connectivity_.leaf();
  return is_packed_ && indices_.count() == 0 &&
         leaf.stride == static_cast<std::int64_t>(size_of(leaf.type)) &&
         type_ != CellType::polyhedron && std::ranges::count(types_, CellType::polyhedron) == 0;
}

void Elements::lend_to(adapt::CellPiece& piece) && {
  const Leaf& leaf = connectivity_.leaf();
  piece.cell_count = count_;
  piece.cells.connectivity = {leaf.type, leaf.first, packed_start(count_)};
  piece.cells.cell_type = type_;
  piece.cells.cell_types = piece.keep(std::move(types_));
  piece.cells.offsets = piece.keep(std::move(packed_starts_));
}

}  // namespace wavepatch::in_situ
