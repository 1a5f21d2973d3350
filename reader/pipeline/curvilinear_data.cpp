#include "reader/pipeline/curvilinear_data.hpp"

#include "meshes/grid/read/block_plan.hpp"
#include "reader/pipeline/field_arrays.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

/// The cells of one part of a block, by their places in its arrays.
class BlockCells {
 public:
  BlockCells(const std::vector<FieldInfo>& fields, const view::Block& block)
      : fields_(fields), block_(block), size_(block.geometry.points) {
    // Around the lower face, and then around the upper one.
    std::int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= size_[axis++]) {
      for (std::size_t i = 0, count = corners_.size(); i < count && size_[axis] > 1; ++i)
        corners_.push_back(corners_[count == 2 ? 1 - i : i] + stride);
    }
  }

  [[nodiscard]] const std::vector<std::int64_t>& corners() const { return corners_; }

  /// Each cell, and its first point.
  [[nodiscard]] std::vector<std::pair<std::int64_t, std::int64_t>> wanted(
      const std::optional<view::Places>& places) const {
    std::vector<std::pair<std::int64_t, std::int64_t>> cells;
    const std::array masks{mask(Centering::point), mask(Centering::cell)};
    const auto hides = [&](Centering centering, std::int64_t sample) {
      const std::byte* flags = masks[static_cast<int>(centering)];
      return flags != nullptr && (static_cast<int>(flags[sample]) & hiding_bit(centering)) != 0;
    };
    std::int64_t next = 0;
    for_each_index(cells_among({{}, size_}), [&](const Index3& at) {
      const std::int64_t cell = next++;
      const std::int64_t first = at[0] + size_[0] * (at[1] + size_[1] * at[2]);
      const auto is_hidden = [&](std::int64_t corner) {
        return hides(Centering::point, first + corner);
      };
      if (hides(Centering::cell, cell) || std::ranges::any_of(corners_, is_hidden)) return;
      if (!places || is_at(*places, around(first))) cells.emplace_back(cell, first);
    });
    return cells;
  }

 private:
  [[nodiscard]] const std::byte* mask(Centering centering) const {
    const FieldInfo* found = find_mask(fields_, centering);
    return found != nullptr ? block_.arrays[found - fields_.data()].get() : nullptr;
  }

  [[nodiscard]] view::Hull around(std::int64_t first) const {
    const FieldInfo& position = fields_[0];
    view::Hull bounds{Interval(), Interval(),
                      position.components == 2 ? Interval{0, 0} : Interval()};
    const std::byte* values = block_.arrays[0].get();
    for (const std::int64_t corner : corners_) {
      for (int axis = 0; axis < position.components; ++axis) {
        const std::int64_t at = (first + corner) * position.components + axis;
        const double along = position.type == Type::float32 ? load<float>(values + 4 * at)
                                                            : load<double>(values + 8 * at);
        bounds[axis].include({along, along});
      }
    }
    return bounds;
  }

  const std::vector<FieldInfo>& fields_;
  const view::Block& block_;
  Index3 size_;
  /// From a cell's first point to each of its points.
  std::vector<std::int64_t> corners_{0};
};

class CurvilinearGatherer {
 public:
  explicit CurvilinearGatherer(const std::vector<FieldInfo>& fields)
      : fields_(fields), samples_(fields.size()) {}

  void add(const view::Block& block, const BlockCells& cells,
           std::span<const std::pair<std::int64_t, std::int64_t>> wanted) {
    using enum CellType;
    const std::size_t count = cells.corners().size();
    const auto type = count == 8 ? hexahedron : count == 4 ? quad : count == 2 ? line : vertex;
    std::vector<std::int64_t> numbers(wanted.empty() ? 0 : volume(block.geometry.points), -1);
    for (const auto& [cell, first] : wanted) {
      for (const std::int64_t corner : cells.corners()) {
        std::int64_t& number = numbers[first + corner];
        if (number < 0) number = add_point(block, first + corner);
        connectivity_.push_back(number);
      }
      types_.push_back(type);
      offsets_.push_back(std::ssize(connectivity_));
      add_samples(block, Centering::cell, cell);
    }
  }

  DataSet finish(int level) {
    const DataArray positions = field_array(fields_[0], std::move(samples_[0]));
    DataSet mesh{.type = DataType::unstructured,
                 .positions = positions_in_space(fields_[0], positions.values, points_),
                 .offsets = array_of(std::move(offsets_)),
                 .connectivity = array_of(std::move(connectivity_)),
                 .cell_types = array_of(std::move(types_))};
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      add_bound_and_fill(mesh, fields_[f], level);
      if (f > 0) add_array(mesh, fields_[f], field_array(fields_[f], std::move(samples_[f])));
    }
    return mesh;
  }

 private:
  /// The parts of a block share the points on their faces.
  std::int64_t add_point(const view::Block& block, std::int64_t place) {
    const Box points = block.extent.at_level(block.level);
    const Index3 size = points.size();
    const Index3 at =
        shifted({{place % size[0], place / size[0] % size[1], place / size[0] / size[1]}, {}},
                points.lo)
            .lo;
    if (!points.contains({{at[0] - 1, at[1] - 1, at[2] - 1}, {at[0] + 2, at[1] + 2, at[2] + 2}})) {
      const auto [known, is_new] =
          on_faces_.emplace(std::tuple(block.block, block.level, at), points_);
      if (!is_new) return known->second;
    }
    add_samples(block, Centering::point, place);
    return points_++;
  }

  void add_samples(const view::Block& block, Centering centering, std::int64_t place) {
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      const FieldInfo& field = fields_[f];
      if (field.centering != centering) continue;
      if (const std::byte* values = block.arrays[f].get()) {
        put_bytes(samples_[f], values + place * tuple_bytes(field), tuple_bytes(field));
        continue;
      }
      const SampleBits gap = gap_value(field.type, std::nullopt);
      for (int c = 0; c < field.components; ++c) put_bytes(samples_[f], &gap, size_of(field.type));
    }
  }

  const std::vector<FieldInfo>& fields_;
  std::vector<Bytes> samples_;
  std::int64_t points_ = 0;
  std::map<std::tuple<int, int, Index3>, std::int64_t> on_faces_;
  std::vector<std::int64_t> offsets_{0};
  std::vector<std::int64_t> connectivity_;
  std::vector<CellType> types_;
};

}  // namespace

DataSet structured_grid(const ViewSession& session, const view::Block& block) {
  const FieldInfo& position = session.fields()[0];
  DataSet mesh{
      .type = DataType::structured,
      .points = block.extent.at_level(block.level),
      .positions = positions_in_space(position, block.arrays[0], volume(block.geometry.points))};
  if (block.owned != block.extent) mesh.owned = block.owned.at_level(block.level);
  add_bound_and_fill(mesh, position, block.level);
  view::Block fields = block;
  fields.arrays[0].reset();
  add_grid_arrays(session, fields, mesh);
  return mesh;
}

DataSet curvilinear_cells(const ViewSession& session, std::span<const view::Block> blocks,
                          const std::optional<view::Places>& places,
                          const std::function<void(double)>& check_bytes) {
  constexpr double kBytesPerHexahedron = 100;
  CurvilinearGatherer gatherer(session.fields());
  double count = 0;
  for (const view::Block& block : blocks) {
    const BlockCells cells(session.fields(), block);
    const auto wanted = cells.wanted(places);
    count += static_cast<double>(wanted.size());
    check_bytes(count * (kBytesPerHexahedron + 2 * tuple_bytes(session.fields())));
    gatherer.add(block, cells, wanted);
  }
  return gatherer.finish(blocks.empty() ? 0 : blocks[0].level);
}

}  // namespace wavepatch::vtkio
