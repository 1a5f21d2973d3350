#include "writer/adapt/input.hpp"

#include <numeric>

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// The box around the samples that lack the flag.
Box unflagged(const Box& all, const std::uint8_t* flags, std::uint8_t flag) {
  if (flags == nullptr) return all;
  Box box{all.hi, all.lo};
  const auto is_own = [=](std::uint8_t value) { return (value & flag) == 0; };
  for (std::int64_t z = 0; z < all.hi[2]; ++z) {
    for (std::int64_t y = 0; y < all.hi[1]; ++y, flags += all.hi[0]) {
      const std::span row(flags, all.hi[0]);
      const auto first = std::find_if(row.begin(), row.end(), is_own);
      if (first == row.end()) continue;
      const auto end = std::find_if(row.rbegin(), row.rend(), is_own).base();
      box = {{std::min(box.lo[0], first - row.begin()), std::min(box.lo[1], y),
              std::min(box.lo[2], z)},
             {std::max(box.hi[0], end - row.begin()), std::max(box.hi[1], y + 1), z + 1}};
    }
  }
  return box;
}

void leave_out_ghosts(const std::array<const std::uint8_t*, 2>& ghosts, PieceShape& shape) {
  shape.cells = unflagged(shape.geometry.extent(Centering::cell), ghosts[1], kDuplicate);
  Box corners = shape.cells;
  for (std::int64_t& end : corners.hi) end += shape.cells.empty() ? 0 : 1;
  shape.points = corners.intersection(
      unflagged(shape.geometry.extent(Centering::point), ghosts[0], kDuplicate));
  // A piece one cell thick may have given all its points to its neighbours.
  if (shape.points.empty() && ghosts[1] != nullptr) {
    shape.points = corners.intersection(shape.geometry.extent(Centering::point));
  }
}

}  // namespace

std::uint8_t hidden_flags(Centering centering) {
  return centering == Centering::point ? kHiddenPoint : kHiddenCell | kRefinedCell;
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

void PointPiece::drop_ghosts(const std::uint8_t* flags) {
  const auto is_copy = [](std::uint8_t flag) { return (flag & kDuplicate) != 0; };
  if (std::none_of(flags, flags + count, is_copy)) return;
  std::vector<std::int64_t> own;
  for (std::int64_t i = 0; i < count; ++i) {
    if (!is_copy(flags[i])) own.push_back(i);
  }
  keep(own);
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

void Input::add(GridPiece piece) {
  PieceShape& shape = piece.shape;
  for (const auto& entry : piece.arrays) shape.arrays.push_back(entry.first);
  for (const Centering centering : {Centering::point, Centering::cell}) {
    const std::uint8_t* flags = piece.ghosts[static_cast<int>(centering)].get();
    if (flags == nullptr) continue;
    const std::uint8_t any =
        std::accumulate(flags, flags + shape.geometry.extent(centering).volume(), std::uint8_t{0},
                        std::bit_or<std::uint8_t>());
    shape.hides[static_cast<int>(centering)] = (any & hidden_flags(centering)) != 0;
  }
  leave_out_ghosts({piece.ghosts[0].get(), piece.ghosts[1].get()}, shape);
  if (!shape.points.empty()) grids.push_back(std::move(piece));
}

void Input::add(PointPiece piece) {
  std::set<ArrayShape>& arrays = annotations.particle_arrays[piece.set];
  if (piece.count == 0) return;
  for (const auto& entry : piece.arrays) arrays.insert(entry.first);
  points.push_back(std::move(piece));
}

}  // namespace wavepatch::adapt
