#include "writer/adapt/faces.hpp"

#include <cmath>
#include <limits>

#include "wavepatch/adapt/boxes.hpp"
#include "wavepatch/support/sample.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

constexpr double kUlps = 16;

/// The highest value and the negated lowest, so that ranks can take the maximum of both.
using Extremes = std::array<double, 2>;

template <class T>
void widen(Extremes& extremes, const GridPiece& piece, const ArrayShape& array, int component,
           const std::optional<Number>& fill) {
  const auto samples = piece.arrays.find(array);
  if (samples == piece.arrays.end()) return;
  const ConstView values{static_cast<const std::byte*>(samples->second.pointers[component]),
                         {},
                         samples->second.strides};
  const std::uint8_t* flags = piece.ghosts[static_cast<int>(Centering::point)].get();
  const T missing =
      fill ? std::visit([](auto value) { return static_cast<T>(value); }, *fill) : NAN;
  for_each_index(piece.shape.points, [&](const Index3& index) {
    if (flags != nullptr && flags[place_of(index, piece.shape.geometry.points)] != 0) return;
    const T value = load<T>(values.at(index));
    if (!std::isfinite(value) || value == missing) return;
    extremes = {std::max<double>(extremes[0], value), std::max<double>(extremes[1], -value)};
  });
}

void check_component(const Ranks& ranks, const AssembledGrid& grid, const ArrayShape& array,
                     int component, const FieldOptions& options,
                     const std::vector<GridPiece>& pieces, const Mismatches& mismatches) {
  const Mismatch none;
  const Mismatch* widest = &none;
  double fraction = 0;
  for (const OwnPiece& own : grid.own) {
    const auto found = mismatches.find({own.index, array, component});
    if (found == mismatches.end()) continue;
    if (found->second.gap > widest->gap) widest = &found->second;
    fraction = std::max(fraction, found->second.fraction);
  }
  std::array most{widest->gap, fraction};
  ranks.max(most);
  if (most[0] <= options.tolerance || most[1] <= options.pointwise_tolerance) return;

  Extremes extremes{-HUGE_VAL, -HUGE_VAL};
  const auto widen_by = array.type == Type::float32 ? widen<float> : widen<double>;
  for (const OwnPiece& own : grid.own) {
    widen_by(extremes, pieces[own.index], array, component, options.fill);
  }
  ranks.max(extremes);
  const double range =
      std::clamp(extremes[0] + extremes[1], 0.0, std::numeric_limits<double>::max());
  const double size = std::max({range, extremes[0], extremes[1]});
  const double allowed = std::max(
      {options.tolerance, options.relative_tolerance * range, round_off(array.type, size)});
  ranks.all_do([&] {
    if (widest->gap > allowed) reject(widest->message);
  });
}

}  // namespace

double round_off(Type type, double size) {
  return kUlps *
         (type == Type::float32 ? std::numeric_limits<float>::epsilon()
                                : std::numeric_limits<double>::epsilon()) *
         std::abs(size);
}

void check_faces(const Ranks& ranks, const std::vector<AssembledGrid>& grids,
                 const StepRequest& request, const std::vector<GridPiece>& pieces,
                 const Mismatches& mismatches) {
  std::uint64_t count = mismatches.size();
  ranks.sum({&count, 1});
  if (count == 0) return;
  for (const AssembledGrid& grid : grids) {
    for (const ArrayShape& array : grid.arrays) {
      if (array.centering != Centering::point || !is_float(array.type)) continue;
      const FieldOptions options = request.settings.options_for(array.name, false);
      for (int c = 0; c < array.components; ++c) {
        check_component(ranks, grid, array, c, options, pieces, mismatches);
      }
    }
  }
}

}  // namespace wavepatch::adapt
