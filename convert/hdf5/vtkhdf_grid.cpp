#include "convert/hdf5/hdf5_file.hpp"
#include "convert/hdf5/vtkhdf_meshes.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// That of the usual patch, so that few are decoded twice.
constexpr std::int64_t kChunkEdge = 64;
constexpr std::int64_t kLargestChunkBytes = 8 << 20;
constexpr std::int64_t kBandBytes = 32 << 20;
constexpr std::array kCoordinateLists{"XCoordinates", "YCoordinates", "ZCoordinates"};

/// VTK's reader takes the axes with a single point for the last ones, so they are put there. That
/// moves no sample.
struct AxisOrder {
  explicit AxisOrder(const Index3& points) {
    const auto is_in_use = [&](std::int64_t axis) { return points[axis] > 1; };
    const auto count = std::stable_partition(axes.begin(), axes.end(), is_in_use) - axes.begin();
    in_use = std::max(static_cast<int>(count), 1);
  }

  template <class T>
  [[nodiscard]] std::vector<T> of(const std::array<T, 3>& values) const {
    return {values[axes[0]], values[axes[1]], values[axes[2]]};
  }

  Index3 axes{0, 1, 2};
  int in_use = 0;
};

/// One field as an array of the file.
struct GridArray {
  GridField field;
  std::string path;
  /// In the level's indices.
  Box samples;
  /// The grid's axis for each of the array's axes in space, slowest first.
  std::vector<std::int64_t> axes;
  int components = 1;
  bool is_series = false;

  /// `box` counts from the first sample.
  [[nodiscard]] Slab slab(const Box& box, std::int64_t step) const {
    Slab part = is_series ? Slab{{step}, {1}} : Slab();
    for (const std::int64_t axis : axes) {
      part.start.push_back(box.lo[axis]);
      part.count.push_back(box.size()[axis]);
    }
    if (components > 1) {
      part.start.push_back(0);
      part.count.push_back(components);
    }
    return part;
  }

  [[nodiscard]] std::int64_t bytes_in(const Index3& size) const {
    return Box{{}, size}.volume() * components * std::int64_t(size_of(field.info().type));
  }

  [[nodiscard]] Index3 chunk() const {
    const Index3 all = samples.size();
    const auto flat_axes = std::ranges::count(all, 1);
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis)
      size[axis] = std::min(all[axis], kChunkEdge << (flat_axes == 2 ? 10 : 2 * flat_axes));
    while (bytes_in(size) > kLargestChunkBytes) *std::ranges::max_element(size) /= 2;
    return size;
  }

  /// Rows of whole chunks.
  [[nodiscard]] std::vector<Box> bands() const {
    Index3 size = chunk();
    size[0] *= kBandBytes / bytes_in(size);
    const Box all{{}, samples.size()};
    std::vector<Box> boxes;
    for (std::int64_t z = 0; z < all.hi[2]; z += size[2]) {
      for (std::int64_t y = 0; y < all.hi[1]; y += size[1]) {
        for (std::int64_t x = 0; x < all.hi[0]; x += size[0])
          boxes.push_back(all.intersection(shifted({{}, size}, {x, y, z})));
      }
    }
    return boxes;
  }
};

void describe_image(const Geometry& geometry, const AxisOrder& order, Attributes& image) {
  const std::vector<std::int64_t> points = order.of(geometry.points);
  image["WholeExtent"] =
      Numbers(std::vector<std::int64_t>{0, points[0] - 1, 0, points[1] - 1, 0, points[2] - 1});
  image["Origin"] = Numbers(std::vector(geometry.origin.begin(), geometry.origin.end()));
  image["Spacing"] = Numbers(order.of(geometry.spacing));
  std::vector<double> direction;
  for (int row = 0; row < 3; ++row) {
    for (const std::int64_t axis : order.axes)
      direction.push_back(geometry.direction[3 * std::int64_t{row} + axis]);
  }
  image["Direction"] = Numbers(direction);
  if (!std::ranges::is_sorted(order.axes))
    image[kAxisOrder] = Numbers(std::vector(order.axes.begin(), order.axes.end()));
}

VtkHdfLayout grid_layout(const GridSelection& grid, const Geometry& geometry,
                         const AxisOrder& order, bool is_series) {
  if (!grid.is_curvilinear && !geometry.rectilinear()) {
    VtkHdfLayout image("ImageData", is_series);
    describe_image(geometry, order, image.groups[""]);
    // The reader of version 1 in ParaView 5.11 crashes on a flat image, and misreads the others.
    const auto is_on_cells = [](const GridField& field) {
      return field.info().centering == Centering::cell;
    };
    if (order.in_use < 3 || geometry.is_rotated() || std::ranges::any_of(grid.fields, is_on_cells))
      image.needs_version(2, 0);
    return image;
  }
  VtkHdfLayout layout(grid.is_curvilinear ? "StructuredGrid" : "RectilinearGrid", is_series);
  layout.needs_version(2, 7);
  layout.groups[""]["Dimensions"] = Numbers(order.of(geometry.points));
  if (grid.is_curvilinear) return layout;
  if (!std::ranges::is_sorted(order.axes)) {
    reject("VTK cannot read a rectilinear grid of ", geometry.points,
           " points from a VTKHDF file; extract it to a .vtr");
  }
  for (const std::string list : kCoordinateLists) {
    layout.add_list(list, Type::float64);
    layout.add_offsets(list + "Offsets", list);
  }
  return layout;
}

void write_grid_array(const GridArray& array, int level, VtkHdfWriter& file,
                      const Progress& progress) {
  const FieldInfo& info = array.field.info();
  const std::int64_t step = file.rows(array.path);
  const std::vector<Box> bands = array.bands();
  Buffer buffer;
  for (std::size_t b = 0; b < bands.size(); ++b) {
    std::byte* values = buffer.reserve(array.bytes_in(bands[b].size()));
    array.field.read({at_level_zero(shifted(bands[b], array.samples.lo), level), level, values});
    std::vector<std::byte> widened;
    if (info.components != array.components) widened = in_space(values, bands[b].volume(), info);
    file.write(array.path, array.slab(bands[b], step), widened.empty() ? values : widened.data());
    progress(static_cast<double>(b + 1) / static_cast<double>(bands.size()));
  }
}

}  // namespace

VtkHdfMesh vtkhdf_grid(const GridSelection& grid, bool is_series) {
  const Geometry geometry = grid.mesh.geometry(grid.info().geometry);
  const AxisOrder order(geometry.points);
  VtkHdfMesh mesh{grid_layout(grid, geometry, order, is_series)};
  std::vector<GridArray> arrays;
  for (const GridField& field : grid.fields) {
    const FieldInfo& info = field.info();
    const bool is_position = grid.is_curvilinear && arrays.empty();
    const GridArray& array = arrays.emplace_back(
        GridArray{field,
                  is_position ? "Points" : mesh.layout.place_field(info),
                  grid.mesh.samples(grid.info().geometry, info.centering),
                  {order.axes.rend() - (is_position ? 3 : order.in_use), order.axes.rend()},
                  is_position ? 3 : info.components,
                  is_series});
    ArrayEntry& entry = mesh.layout.arrays[array.path];
    entry.type = info.type;
    entry.shape = array.slab({{}, array.samples.size()}, 0).count;
    entry.chunk = array.slab({{}, array.chunk()}, 0).count;
    if (is_series) entry.shape[0] = 0;
    if (is_position) {
      mesh.layout.add_offsets("PointOffsets", array.path);
    } else {
      mesh.fields.emplace_back(info).tolerance = info.error_at(grid.mesh.level);
    }
  }
  mesh.write = [=, level = grid.mesh.level](VtkHdfWriter& file, const Progress& progress) {
    for (int axis = 0; axis < 3 && file.has(kCoordinateLists[axis]); ++axis) {
      std::vector<double> values(geometry.points[axis]);
      for (std::int64_t i = 0; i < std::ssize(values); ++i)
        values[i] = geometry.coordinate(axis, i);
      file.append(kCoordinateLists[axis], std::ssize(values), values.data());
    }
    for (std::size_t a = 0; a < arrays.size(); ++a) {
      write_grid_array(arrays[a], level, file, [&](double part) {
        progress((static_cast<double>(a) + part) / static_cast<double>(arrays.size()));
      });
    }
    return geometry.extent(Centering::point).volume();
  };
  return mesh;
}

}  // namespace wavepatch::convert
