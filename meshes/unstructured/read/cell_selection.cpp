#include "meshes/unstructured/read/cell_selection.hpp"

#include <cmath>

#include "wavepatch/support/mask.hpp"

namespace wavepatch::detail {
namespace {

/// Of a component or of the magnitude. NaN stands for the fill value.
std::vector<double> values_of(const Condition& condition, const FieldInfo& field,
                              const Bytes& column) {
  const std::size_t count = column.size() / size_of(field.type) / field.components;
  const bool is_magnitude = condition.component == field.components;
  const std::optional<SampleBits> fill = shape_of(field, 0).fill;
  std::vector<double> values(count);
  with_type(field.type, [&]<class T>(T /*zero*/) {
    for (int c = 0; c < field.components; ++c) {
      for (std::size_t i = 0; i < count && (is_magnitude || c == condition.component); ++i) {
        const T stored = load<T>(&column[(c * count + i) * sizeof(T)]);
        const double value =
            fill && stored == from_bits<T>(*fill) ? NAN : static_cast<double>(stored);
        values[i] += is_magnitude ? value * value : value;
      }
    }
  });
  if (is_magnitude)
    std::ranges::transform(values, values.begin(), [](double v) { return std::sqrt(v); });
  return values;
}

}  // namespace

std::array<Interval, 3> reach_of(const ChunkSummary& summary) {
  std::array<Interval, 3> box = summary.box;
  if (!summary.has_curved_cells || box[0].empty()) return box;
  // A quadratic edge passes its points by an eighth of their range at most.
  for (Interval& side : box) {
    const double margin = (side.max - side.min) / 4;
    side = {side.min - margin, side.max + margin};
  }
  return box;
}

bool may_meet(const StoredMesh& mesh, const Condition& condition, std::int64_t chunk) {
  const std::span<const Interval> ranges = mesh.ranges(condition.field, chunk);
  Interval range = ranges[std::min<std::size_t>(condition.component, ranges.size() - 1)];
  if (condition.component == std::ssize(ranges) && !range.empty())
    range = {std::max({0.0, range.min, -range.max}), std::max(-range.min, range.max)};
  return range.meets(condition.rounded());
}

CellSelection::CellSelection(const StoredMesh& mesh, const CellQuery& query) : mesh_(mesh) {
  if (query.part < 0 || query.part >= query.parts)
    reject("there is no part ", query.part, " of ", query.parts, "; parts count from 0");
  if (query.ghost_layers < 0) reject("ghost layers are 0 or more, not ", query.ghost_layers);
  const std::vector<FieldInfo>& all = mesh.info().fields;
  const auto load = [&](int field) {
    if (std::ranges::count(loaded_, field) == 0) loaded_.push_back(field);
  };
  for (const std::string& name : query.fields) std::ignore = mesh.field_number(name);
  for (int f = 0; f < std::ssize(all); ++f) {
    if (f > 0 && !query.fields.empty() && std::ranges::count(query.fields, all[f].name) == 0 &&
        !is_mask(all[f]) && !shapes_cells(all[f]))
      continue;
    load(f);
    returned_.push_back(all[f]);
  }
  for (int axis = 0; axis < all[0].components; ++axis) {
    const Interval wanted{query.bounds.lo[axis], query.bounds.hi[axis]};
    if (wanted.empty()) {
      reject("the bounds along ", "xyz"[axis], " go from ", wanted.min, " to ", wanted.max,
             ", which is no interval");
    }
    if (wanted.min > all[0].range[axis].min || wanted.max < all[0].range[axis].max)
      bounds_.push_back(condition_of(all[0], 0, {kPosition, wanted.min, wanted.max, axis}));
  }
  for (const ValueFilter& filter : query.filters) {
    const int field = mesh.field_number(filter.field);
    filters_.push_back(condition_of(all[field], field, filter));
    load(field);
  }
}

bool CellSelection::may_take_from(std::int64_t chunk) const {
  const ChunkSummary& summary = mesh_.summaries()[chunk];
  const auto is_near = [&](const Condition& side) {
    return summary.box[side.component].meets(side.rounded());
  };
  if (!filters_.empty() && summary.size(Detail::cells).cells == 0) return false;
  return std::ranges::all_of(bounds_, is_near) &&
         std::ranges::all_of(filters_,
                             [&](const auto& one) { return may_meet(mesh_, one, chunk); });
}

void CellSelection::apply(const Condition& condition, TakenChunk& taken) const {
  const FieldInfo& field = mesh_.info().fields[condition.field];
  const ChunkCells& cells = taken.chunk->cells;
  const std::vector<double> values = values_of(
      condition, field,
      taken.chunk->columns[std::ranges::find(loaded_, condition.field) - loaded_.begin()]);
  const Interval wanted = condition.rounded();
  const bool is_own_sample = field.centering == Centering::cell || cells.count() == 0;
  for (std::uint32_t i = 0; i < taken.roles.size(); ++i) {
    Interval found;
    for (const std::uint32_t sample :
         is_own_sample ? std::span(&std::as_const(i), 1) : cells.points_of(i)) {
      if (sample < values.size() && std::isfinite(values[sample]))
        found.include({values[sample], values[sample]});
    }
    if (!found.meets(wanted)) taken.roles[i] = CellRole::none;
  }
}

void CellSelection::apply(TakenChunk& taken) const {
  for (const Condition& condition : bounds_) apply(condition, taken);
  for (const Condition& condition : filters_) apply(condition, taken);
}

}  // namespace wavepatch::detail
