#include "wavepatch/adapt/input.hpp"

#include <numeric>

#include "writer/adapt/ghosts.hpp"

namespace wavepatch::adapt {

using namespace detail;

ArrayShape mask_array(Centering centering) {
  return {kGhostArray, centering, Type::uint8, 1};
}

std::uint8_t hidden_flags(Centering centering) {
  return centering == Centering::point ? kHiddenPoint : kHiddenCell | kRefinedCell;
}

std::uint8_t flags_of_point(std::uint8_t flags, Centering centering) {
  return (flags & kDuplicate) | ((flags & hidden_flags(centering)) != 0 ? kHiddenPoint : 0);
}

Samples gathered(const Samples& samples, Type type, std::span<const std::int64_t> places) {
  const std::size_t components = samples.pointers.size();
  const auto copy = std::make_shared<Bytes>(places.size() * components * size_of(type));
  Samples result{{}, {static_cast<std::int64_t>(components * size_of(type))}, copy};
  with_width(size_of(type), [&](auto zero) {
    for (std::size_t c = 0; c < components; ++c) {
      const auto* from = static_cast<const std::byte*>(samples.pointers[c]);
      std::byte* to = copy->data() + c * sizeof zero;
      result.pointers.push_back(to);
      for (std::size_t i = 0; i < places.size(); ++i) {
        std::memcpy(to + i * result.strides[0], from + places[i] * samples.strides[0], sizeof zero);
      }
    }
  });
  return result;
}

void PointPiece::keep(std::span<const std::int64_t> places) {
  count = std::ssize(places);
  if (count == 0) arrays.clear();
  for (auto& [array, samples] : arrays) samples = gathered(samples, array.type, places);
}

void PointPiece::apply_flags(std::span<const std::uint8_t> flags) {
  const auto hides = [](std::uint8_t flag) {
    return (flag & (kDuplicate | kHiddenPoint)) == kHiddenPoint;
  };
  if (std::any_of(flags.begin(), flags.end(), hides)) add_mask(flags);
  const auto is_copy = [](std::uint8_t flag) { return (flag & kDuplicate) != 0; };
  if (std::none_of(flags.begin(), flags.end(), is_copy)) return;
  std::vector<std::int64_t> own;
  for (std::int64_t i = 0; i < count; ++i) {
    if (!is_copy(flags[i])) own.push_back(i);
  }
  keep(own);
}

void PointPiece::add_mask(std::span<const std::uint8_t> flags) {
  const auto mask = std::make_shared<std::vector<std::uint8_t>>(count);
  for (std::size_t i = 0; i < flags.size(); ++i) (*mask)[i] = flags[i] & kHiddenPoint;
  arrays[mask_array(Centering::point)] = {{mask->data()}, {1}, mask};
}

void PointPiece::add_array(ArrayShape array, Samples samples, Annotations& annotations) {
  const auto taken = [&](const auto& other) { return other.first.name == array.name; };
  const std::string given = array.name;
  while (std::any_of(arrays.begin(), arrays.end(), taken)) {
    array.name += array.centering == Centering::cell ? " (cells)" : " (points)";
  }
  if (array.name != given) {
    annotations.warnings.insert(concat("the particles already have ", quote(given),
                                       "; the array of that name is stored as ",
                                       quote(array.name)));
  }
  array.centering = Centering::point;
  arrays[array] = std::move(samples);
}

void add_positions(std::pair<ArrayShape, Samples> positions, std::map<ArrayShape, Samples>& arrays,
                   Annotations& annotations) {
  for (auto array = arrays.begin(); array != arrays.end();) {
    if ((array++)->first.name != kPosition) continue;
    auto entry = arrays.extract(std::prev(array));
    entry.key().name += entry.key().centering == Centering::cell ? " (cells)" : " (points)";
    annotations.warnings.insert(concat("the mesh has its coordinates in ", quote(kPosition),
                                       "; the array of that name is stored as ",
                                       quote(entry.key().name)));
    arrays.insert(std::move(entry));
  }
  arrays.insert(std::move(positions));
}

void CellPiece::take_ids(Centering centering, const std::string& marked) {
  const auto found = std::ranges::find_if(arrays, [&](const auto& entry) {
    const ArrayShape& array = entry.first;
    return array.centering == centering && !is_float(array.type) && array.components == 1 &&
           (marked.empty() ? names_global_ids(array.name, centering) : array.name == marked);
  });
  if (found == arrays.end()) return;
  const Type type = found->first.type;
  Samples ids = found->second;
  if (ids.strides[0] != static_cast<std::int64_t>(size_of(type))) {
    std::vector<std::int64_t> all(count(centering));
    std::iota(all.begin(), all.end(), 0);
    ids = gathered(ids, type, all);
  }
  owners.push_back(ids.owner);
  (centering == Centering::point ? cells.point_ids : cells.cell_ids) =
      IntegerArray(type, ids.pointers[0], count(centering));
  shape.id_names[static_cast<int>(centering)] = found->first.name;
  arrays.erase(found);
}

void Input::add(CellPiece piece) {
  for (const auto& entry : piece.arrays) piece.shape.arrays.insert(entry.first);
  CellMeshSummary summary{.pieces = 1, .block = piece.block, .has_cells = piece.cell_count > 0};
  for (int i = 0; i < 2; ++i) {
    const std::uint8_t* flags = piece.ghosts[i].get();
    if (flags == nullptr) continue;
    summary.flags[i] = std::accumulate(flags, flags + piece.count(static_cast<Centering>(i)),
                                       std::uint8_t{0}, std::bit_or<std::uint8_t>());
  }
  annotations.cell_meshes[piece.shape].add(summary);
  cells.push_back(std::move(piece));
}

void Input::add(GridPiece piece) {
  for (const auto& entry : piece.arrays) piece.shape.arrays.push_back(entry.first);
  find_own_samples(piece);
  (piece.refinement ? boxes : grids).push_back(std::move(piece));
}

void Input::add(PointPiece piece) {
  std::set<ArrayShape>& arrays = annotations.point_arrays[piece.set];
  if (piece.count == 0) return;
  for (const auto& entry : piece.arrays) arrays.insert(entry.first);
  points.push_back(std::move(piece));
}

}  // namespace wavepatch::adapt
