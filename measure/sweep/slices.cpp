#include "measure/sweep/slices.hpp"

#include "measure/errors/meter.hpp"
#include "measure/sweep/sampling.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// The axes that go to the right and upwards in a plane across `normal`.
std::array<int, 2> axes_within(int normal) {
  return {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2};
}

Box window_in(const Box& extent, int normal) {
  // Each sample of a plane through a volume costs a column of its patch.
  const std::int64_t longest = extent.size()[normal] > 8 ? 512 : 2048;
  Box window = extent;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t length = axis == normal ? 1 : std::min(extent.size()[axis], longest);
    window.lo[axis] += (extent.size()[axis] - length + 1) / 2;
    window.hi[axis] = window.lo[axis] + length;
  }
  return window;
}

std::string describe_window(const Box& window, const Box& extent) {
  std::string text;
  for (const int axis : {2, 1, 0}) {
    if (window.size()[axis] == extent.size()[axis]) continue;
    text += concat(text.empty() ? "" : ", ", "xyz"[axis], " index ", window.lo[axis],
                   window.size()[axis] > 1 ? concat(':', window.hi[axis]) : "");
  }
  return text;
}

bool descends(const Mesh& mesh, int axis) {
  const Geometry& grid = mesh.geometry;
  return grid.points[axis] > 1 && grid.coordinate(axis, 1) < grid.coordinate(axis, 0);
}

}  // namespace

Slice slice_of_patches(const Mesh& mesh, const Samples& field, const std::vector<Patch>& patches,
                       RoundTrip& round_trip) {
  const Box extent = field.layers[0].boxes.hull();
  int normal = 2;
  for (const int axis : {0, 1}) {
    if (extent.size()[axis] == 1 && extent.size()[2] > 1) normal = axis;
  }
  const std::array<int, 2> axes = axes_within(normal);
  const Box window = window_in(extent, normal);
  Slice slice{describe_window(window, extent), 0, round_trip.tolerances()[0],
              window.size()[axes[0]], window.size()[axes[1]]};
  slice.values.assign(window.volume(), NAN);
  slice.differences = slice.values;

  const Decoder decoder(field.info());
  std::array<Buffer, 2> buffers;
  std::array<Decoded, 2> decoded;
  for (const Patch& patch : patches) {
    const Box& box = patch.box;
    if (patch.layer > 0 || !meet(box, window)) continue;
    check_interruption();
    const std::byte* numbers = field.read_stored(0, box, buffers[0]);
    const std::byte* values = field.as_values(numbers, box, buffers[1]);
    decoder.decode(values, box.volume(), decoded[0]);
    decoder.decode(round_trip.run(box, numbers, values).values, box.volume(), decoded[1]);
    const std::vector<std::uint8_t> flags = flags_of(field, mesh.mask_of(field), 0, box);
    for_each_index(box.intersection(window), [&](const Index3& at) {
      const std::int64_t from =
          ((at[2] - box.lo[2]) * box.size()[1] + at[1] - box.lo[1]) * box.size()[0] + at[0] -
          box.lo[0];
      const double value = decoded[0].high[from];
      if (!std::isfinite(value) || decoded[0].marked[from] != 0 ||
          (!flags.empty() && flags[from] != kCounts))
        return;
      const auto along = [&](int axis) {
        return descends(mesh, axis) ? window.hi[axis] - 1 - at[axis] : at[axis] - window.lo[axis];
      };
      const std::int64_t to = along(axes[1]) * slice.width + along(axes[0]);
      slice.values[to] = value;
      slice.differences[to] = decoded[1].high[from] - value;
    });
  }
  return slice;
}

Slice slice_of_rows(const FieldPair& pair, const std::vector<std::array<double, 3>>& places) {
  constexpr std::size_t kMostDots = 10'000;
  std::array<Interval, 3> box;
  for (const std::array<double, 3>& place : places) {
    for (int axis = 0; axis < 3; ++axis) box[axis].include({place[axis], place[axis]});
  }
  int normal = 2;
  for (const int axis : {1, 0}) {
    if (2 * (box[axis].max - box[axis].min) < box[normal].max - box[normal].min) normal = axis;
  }
  const double middle = box[normal].min / 2 + box[normal].max / 2;
  const bool is_flat = box[normal].min == box[normal].max;
  std::vector<std::size_t> rows =
      scattered_places(places.size(), is_flat ? kMostDots : places.size());
  std::ranges::stable_sort(rows, {},
                           [&](std::size_t row) { return std::abs(places[row][normal] - middle); });
  rows.resize(std::min(rows.size(), kMostDots));

  const std::array<int, 2> axes = axes_within(normal);
  const RowErrors first = errors_by_row(pair).at(0);
  Slice slice{is_flat ? "" : concat("around ", "xyz"[normal], " = ", significant(middle, 4))};
  // The nearest are drawn last.
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    if (std::isnan(first.errors[*row])) continue;
    slice.places.push_back({places[*row][axes[0]], places[*row][axes[1]]});
    slice.values.push_back(first.values[*row]);
    slice.differences.push_back(first.errors[*row]);
  }
  return slice;
}

void make_relative(Slice& slice, double tolerance) {
  slice.bound = tolerance;
  for (std::size_t i = 0; i < slice.values.size(); ++i) {
    const double size = std::abs(slice.values[i]);
    if (size > 0) slice.differences[i] /= size;
    slice.values[i] = size > 0 ? std::log10(size) : NAN;
  }
}

}  // namespace wavepatch::measure
