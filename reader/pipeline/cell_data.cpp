#include "wavepatch/pipeline/cell_data.hpp"

#include <numeric>

#include "reader/pipeline/field_arrays.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;
using PiecePtr = std::shared_ptr<const MeshPiece>;

/// It shares the values, which the piece keeps alive.
template <class T>
DataArray array_in(const PiecePtr& piece, const std::vector<T>& values, Type type = Type::int64) {
  auto* bytes = const_cast<std::byte*>(reinterpret_cast<const std::byte*>(values.data()));
  return {{}, type, 1, std::ssize(values), {piece, bytes}};
}

std::vector<DataArray> face_lists(const Cells& cells) {
  std::vector<std::int64_t> face_offsets{0};
  std::vector<std::int64_t> points;
  std::vector<std::int64_t> cell_offsets{0};
  auto next = cells.faces.begin();
  for (const CellType type : cells.types) {
    for (std::int64_t left = type == CellType::polyhedron ? *next++ : 0; left > 0; --left) {
      points.insert(points.end(), next + 1, next + 1 + *next);
      face_offsets.push_back(std::ssize(points));
      next += 1 + *next;
    }
    cell_offsets.push_back(std::ssize(face_offsets) - 1);
  }
  std::vector<std::int64_t> faces(cell_offsets.back());
  std::iota(faces.begin(), faces.end(), 0);
  return {array_of(std::move(face_offsets)), array_of(std::move(points)),
          array_of(std::move(cell_offsets)), array_of(std::move(faces))};
}

/// Returns the cells in the order in which poly data has them; nothing if that is their own.
std::vector<std::int64_t> set_poly_cells(const Cells& cells, DataSet& mesh) {
  std::vector<std::int64_t> order;
  for (int list = 0; list < 4; ++list) {
    std::vector<std::int64_t> offsets{0};
    std::vector<std::int64_t> points;
    for (std::int64_t cell = 0; cell < cells.count(); ++cell) {
      if (poly_data_list(cells.types[cell]).value_or(2) != list) continue;
      order.push_back(cell);
      points.insert(points.end(), cells.connectivity.begin() + cells.offsets[cell],
                    cells.connectivity.begin() + cells.offsets[cell + 1]);
      offsets.push_back(std::ssize(points));
    }
    (list == 0 ? mesh.offsets : mesh.further_cells.emplace_back()) = array_of(std::move(offsets));
    (list == 0 ? mesh.connectivity : mesh.further_cells.emplace_back()) =
        array_of(std::move(points));
  }
  if (std::ranges::is_sorted(order)) order.clear();
  return order;
}

void reorder(DataArray& array, std::span<const std::int64_t> order) {
  const std::size_t width = size_of(array.type) * array.components;
  const auto sorted = std::make_shared<std::vector<std::byte>>(order.size() * width);
  for (std::size_t i = 0; i < order.size(); ++i)
    std::copy_n(array.values.get() + order[i] * width, width, sorted->data() + i * width);
  array.values = {sorted, sorted->data()};
}

/// Joins the flags of ghosts with those of hidden samples, if there are any.
void add_ghosts(std::vector<std::uint8_t> flags, std::vector<DataArray>& arrays) {
  if (flags.empty()) return;
  const auto mask = std::ranges::find(arrays, kMaskName, &DataArray::name);
  if (mask != arrays.end() && mask->type == Type::uint8 && mask->components == 1) {
    for (std::size_t i = 0; i < flags.size(); ++i)
      flags[i] |= static_cast<std::uint8_t>(mask->values.get()[i]);
    arrays.erase(mask);
  }
  arrays.push_back(array_of(std::move(flags), kMaskName));
}

}  // namespace

DataSet cell_mesh(const UnstructuredInfo& mesh, const std::vector<FieldInfo>& fields,
                  const view::Block& block, DataType type) {
  const PiecePtr& piece = block.piece;
  DataSet result{.type = type,
                 .positions = positions_in_space(fields[0], block.arrays[0], piece->points)};
  for (std::size_t f = 0; f < fields.size(); ++f) {
    add_bound_and_fill(result, fields[f], 0);
    const bool on_points = fields[f].centering == Centering::point;
    DataArray array =
        field_array(fields[f], block.arrays[f], on_points ? piece->points : piece->cells.count());
    if (shapes_cells(fields[f])) {
      array.attribute = on_points ? DataArray::Attribute::weights : DataArray::Attribute::degrees;
      result.arrays[on_points ? 0 : 1].push_back(std::move(array));
    } else if (f > 0) {
      add_array(result, fields[f], std::move(array));
    }
  }
  const auto add_ids = [&](int place, const std::vector<std::int64_t>& ids,
                           const std::string& name) {
    if (ids.empty()) return;
    DataArray& array = result.arrays[place].emplace_back(array_in(piece, ids));
    array.name = name.empty() ? kPointIdName : name;
    array.attribute = DataArray::Attribute::global_ids;
  };
  add_ids(0, piece->point_ids, mesh.point_id_name);
  add_ids(1, piece->cell_ids, mesh.cell_id_name);
  add_ghosts(piece->ghost_points, result.arrays[0]);
  add_ghosts(piece->ghost_cells, result.arrays[1]);

  if (type == DataType::poly_data) {
    const std::vector<std::int64_t> order = set_poly_cells(piece->cells, result);
    for (std::size_t a = 0; a < result.arrays[1].size() && !order.empty(); ++a)
      reorder(result.arrays[1][a], order);
    return result;
  }
  result.offsets = array_in(piece, piece->cells.offsets);
  result.connectivity = array_in(piece, piece->cells.connectivity);
  result.cell_types = array_in(piece, piece->cells.types, Type::uint8);
  if (!piece->cells.faces.empty()) result.further_cells = face_lists(piece->cells);
  return result;
}

}  // namespace wavepatch::vtkio
