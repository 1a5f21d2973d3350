#include "wavepatch/adapt/amr_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "wavepatch/support/amr.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

using Place = std::array<double, 3>;

/// How far from a whole number of cells a box may start, since some senders have single precision.
constexpr double kMostCellsOff = 0.05;
constexpr double kMostSpacingOff = 1e-4;

/// What the boxes of one refinement have in common.
struct RefinementOutline {
  Place spacing{};
  /// Around their own cells.
  std::array<Interval, 3> bounds{};
  /// By axis, the index that the sender gives the lowest cell.
  Index3 first_index{};
  bool is_flat = false;
  bool is_always_amr = false;
  std::array<bool, 2> hides{};

  void include(const RefinementOutline& other) {
    for (int axis = 0; axis < 3; ++axis) {
      if (other.bounds[axis].min < bounds[axis].min) first_index[axis] = other.first_index[axis];
      bounds[axis].include(other.bounds[axis]);
    }
    is_always_amr = is_always_amr || other.is_always_amr;
    hides = {hides[0] || other.hides[0], hides[1] || other.hides[1]};
  }
};

struct MeshOutline {
  std::map<int, RefinementOutline> refinements;
  std::set<ArrayShape> arrays;

  void include(int refinement, const RefinementOutline& boxes) {
    refinements.try_emplace(refinement, boxes).first->second.include(boxes);
  }
};

using Outlines = std::map<std::string, MeshOutline>;

bool hides_own_samples(const GridPiece& piece, Centering centering) {
  const std::uint8_t* flags = piece.ghosts[static_cast<int>(centering)].get();
  if (!piece.shape.hides[static_cast<int>(centering)]) return false;
  return std::any_of(
      flags, flags + piece.shape.geometry.extent(centering).volume(),
      [&](std::uint8_t one) { return (uncovered_flags(one) & hidden_flags(centering)) != 0; });
}

RefinementOutline outline_of(const GridPiece& piece) {
  const PieceShape& shape = piece.shape;
  RefinementOutline outline{.spacing = shape.geometry.spacing,
                            .is_flat = shape.geometry.points[2] == 1,
                            .is_always_amr = piece.is_always_amr,
                            .hides = {hides_own_samples(piece, Centering::point),
                                      hides_own_samples(piece, Centering::cell)}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t last = std::min(shape.cells.hi[axis], shape.geometry.points[axis] - 1);
    outline.bounds[axis] = {shape.geometry.coordinate(axis, shape.cells.lo[axis]),
                            shape.geometry.coordinate(axis, last)};
    if (shape.first_index)
      outline.first_index[axis] = (*shape.first_index)[axis] + shape.cells.lo[axis];
  }
  return outline;
}

Bytes packed_outlines(const Outlines& outlines) {
  Bytes bytes;
  for (const auto& [name, mesh] : outlines) {
    put_text(bytes, name);
    put_varint(bytes, mesh.refinements.size());
    for (const auto& [refinement, outline] : mesh.refinements) {
      put(bytes, refinement);
      put(bytes, outline);
    }
    put_varint(bytes, mesh.arrays.size());
    for (const ArrayShape& array : mesh.arrays) put_array(bytes, array);
  }
  return bytes;
}

void add_outlines(ByteSpan bytes, Outlines& outlines) {
  for (ByteReader in(bytes); !in.done();) {
    MeshOutline& mesh = outlines[get_text(in)];
    for (auto left = in.varint(); left > 0; --left) {
      const int refinement = in.get<int>();
      mesh.include(refinement, in.get<RefinementOutline>());
    }
    for (auto left = in.varint(); left > 0; --left) mesh.arrays.insert(get_array(in));
  }
}

std::optional<std::int64_t> whole_number(double value, double slack) {
  if (!(std::abs(value) <= kLargestAmrIndex) || !(std::abs(value - std::round(value)) <= slack))
    return std::nullopt;
  return std::llround(value);
}

AmrGeometry amr_geometry_of(const MeshOutline& mesh) {
  for (int r = 0; r < std::ssize(mesh.refinements); ++r) {
    if (!mesh.refinements.contains(r))
      reject("it has boxes of level ", mesh.refinements.rbegin()->first, ", but none of level ", r);
  }
  const RefinementOutline& coarsest = mesh.refinements.at(0);
  AmrGeometry geometry{.ratios = std::vector<Index3>(mesh.refinements.size() - 1, {1, 1, 1}),
                       .dimensions = coarsest.is_flat ? 2 : 3};
  geometry.origin[2] = coarsest.bounds[2].min;
  for (int axis = 0; axis < geometry.dimensions; ++axis) {
    const Interval& bounds = coarsest.bounds[axis];
    const auto cells = whole_number((bounds.max - bounds.min) / coarsest.spacing[axis], 0.5);
    if (!cells || !(coarsest.spacing[axis] > 0))
      reject("level 0 has the spacing ", coarsest.spacing[axis], " along ", "xyz"[axis]);
    geometry.origin[axis] = bounds.min;
    geometry.spacing[axis] = coarsest.spacing[axis];
    geometry.domain.lo[axis] = coarsest.first_index[axis];
    geometry.domain.hi[axis] = coarsest.first_index[axis] + *cells;
    for (int r = 1; r < geometry.refinements(); ++r) {
      const double ratio =
          mesh.refinements.at(r - 1).spacing[axis] / mesh.refinements.at(r).spacing[axis];
      const auto whole = whole_number(ratio, kMostSpacingOff * std::abs(ratio));
      if (!whole)
        reject("the cells of level ", r, " are ", ratio, " times as short along ", "xyz"[axis],
               " as those before, which is no whole number");
      geometry.ratios[r - 1][axis] = *whole;
    }
  }
  check_amr_geometry(geometry);
  return geometry;
}

Index3 first_point_of(const GridPiece& piece, const AmrGeometry& mesh) {
  const int refinement = piece.refinement.value();
  const Geometry& box = piece.shape.geometry;
  const Place spacing = mesh.spacing_at(refinement);
  const auto refuse = [&](const auto&... parts) {
    reject("the box of level ", refinement, " that starts at ", box.origin[0], ", ", box.origin[1],
           ", ", box.origin[2], parts...);
  };
  if ((box.points[2] == 1) != (mesh.dimensions == 2))
    refuse(" is not ", mesh.dimensions, "D, as level 0 is");
  Index3 first = mesh.domain_at(refinement).lo;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    if (!(std::abs(box.spacing[axis] / spacing[axis] - 1) <= 4 * kMostSpacingOff))
      refuse(" has another spacing than others of its level");
    const auto cells =
        whole_number((box.origin[axis] - mesh.origin[axis]) / spacing[axis], kMostCellsOff);
    if (!cells) refuse(" does not start at a corner of that level's cells");
    first[axis] += cells.value();
  }
  return first;
}

}  // namespace

void AmrLayout::update(const Ranks& ranks, Input& input) {
  meshes_.clear();
  Outlines outlines;
  ranks.all_do([&] {
    for (const GridPiece& piece : input.boxes) {
      if (piece.shape.cells.empty()) continue;
      MeshOutline& mesh = outlines[piece.shape.block_name];
      mesh.include(piece.refinement.value(), outline_of(piece));
      mesh.arrays.insert(piece.shape.arrays.begin(), piece.shape.arrays.end());
    }
  });
  const Bytes merged =
      ranks.fold(packed_outlines(std::exchange(outlines, {})), [](ByteSpan lower, ByteSpan higher) {
        Outlines both;
        add_outlines(lower, both);
        add_outlines(higher, both);
        return packed_outlines(both);
      });

  ranks.all_do([&] {
    add_outlines(merged, outlines);
    for (const auto& [name, outline] : outlines) {
      const auto& [finest, boxes] = *outline.refinements.rbegin();
      if (finest != 0) once_refined_.insert(name);
      if (!once_refined_.contains(name) && !boxes.is_always_amr) continue;
      AssembledAmr& mesh = meshes_.emplace_back();
      mesh.name = name;
      mesh.arrays = outline.arrays;
      for (const auto& [refinement, one] : outline.refinements)
        mesh.hides = {mesh.hides[0] || one.hides[0], mesh.hides[1] || one.hides[1]};
      in_context([&] { return describe_amr(mesh.name); },
                 [&] { mesh.geometry = amr_geometry_of(outlines.at(mesh.name)); });
    }
    for (std::size_t i = 0; i < input.boxes.size(); ++i) {
      const GridPiece& piece = input.boxes[i];
      const auto mesh = std::ranges::find(meshes_, piece.shape.block_name, &AssembledAmr::name);
      if (mesh == meshes_.end()) {
        input.grids.push_back(piece);
      } else if (!piece.shape.cells.empty()) {
        in_context([&] { return describe_amr(mesh->name); },
                   [&] { mesh->own.emplace_back(i, first_point_of(piece, mesh->geometry)); });
      }
    }
  });
}

}  // namespace wavepatch::adapt
