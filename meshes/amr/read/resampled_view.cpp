#include "meshes/amr/read/resampled_view.hpp"

#include <utility>

#include "core/geometry/level_mesh.hpp"
#include "meshes/amr/read/shape_reader.hpp"
#include "meshes/grid/read/measurement_plan.hpp"
#include "reader/view/samples.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {
namespace {

class ResampledView final : public MeshView {
 public:
  ResampledView(const Step& step, const view::Content& content)
      : reader_(step, content),
        cells_(reader_.stages().extent(finest())),
        fields_(reader_.fields()) {
    if (!reader_.has_holes()) fields_.pop_back();
    grid_ = {amr()->name, grid_of(amr()->geometry, finest(), cells_), amr()->patch, fields_};
  }

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return fields_; }
  [[nodiscard]] const GridInfo* grid() const override { return &grid_; }
  [[nodiscard]] const AmrInfo* amr() const override { return &reader_.stages().mesh(); }
  [[nodiscard]] double surface_size() const override { return real_volume(cells_); }

  void read_first_picture(const view::Focus& /*focus*/, const view::Piece& /*piece*/) override {
    refuse_picture();
  }
  void read_pass(const view::Focus& /*focus*/, const view::Piece& /*piece*/) override {
    refuse_picture();
  }
  bool show() override { refuse_picture(); }
  [[nodiscard]] const view::Picture& picture() const override { refuse_picture(); }
  [[nodiscard]] bool is_sharp(const view::Focus& /*focus*/) const override { refuse_picture(); }
  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& /*places*/,
                                              const view::Focus& /*focus*/,
                                              const view::Piece& /*piece*/) const override {
    refuse_picture();
  }

  [[nodiscard]] bool is_sharp(const view::Focus& focus,
                              const view::Measurement& /*shown*/) const override {
    return reader_.is_sharp_everywhere(focus);
  }

  [[nodiscard]] Box extent_of(const view::Measurement& measurement) const override {
    refuse_levels(measurement);
    return measured_extent(grid_, measurement);
  }

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override {
    refuse_levels(measurement);
    const MeasuredShapes measured = shapes_for(grid_, measurement);
    std::vector<AmrShape> shapes;
    for (const BlockShape& shape : measured.shapes) {
      const Box cells = LevelMesh{0, shape.points}.samples(grid_.geometry, Centering::cell);
      shapes.push_back({{finest(), shifted(cells, cells_.lo)}, AmrShape::Cells::uniform});
    }
    return {reader_.bytes_of(shapes), [this, shapes, measured] {
              std::vector<view::Block> blocks = reader_.read(shapes);
              for (std::size_t i = 0; i < blocks.size(); ++i) {
                keep_points(measured.shapes[i], shapes[i], blocks[i]);
              }
              if (measured.owned) blocks[0].owned = *measured.owned;
              return blocks;
            }};
  }

 private:
  [[noreturn]] static void refuse_picture() { reject("a resampled mesh has no picture"); }

  [[nodiscard]] int finest() const { return reader_.stages().finest(); }

  /// A block that is one point thick has been read with a whole layer of cells.
  void keep_points(const BlockShape& wanted, const AmrShape& read, view::Block& block) const {
    block.arrays.resize(fields_.size());
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      const Box have = shifted(samples_on(read.tile.cells, fields_[f].nodal), negated(cells_.lo));
      if (fields_[f].centering == Centering::cell || have == wanted.points) continue;
      const std::size_t width = size_of(fields_[f].type);
      const auto all =
          std::exchange(block.arrays[f], allocate_samples(fields_[f], wanted.points.volume()));
      const auto from =
          component_views<std::byte>(std::array{all.get()}, have, {}, width, fields_[f].components);
      const auto to = component_views<std::byte>(std::array{block.arrays[f].get()}, wanted.points,
                                                 {}, width, fields_[f].components);
      for (std::size_t c = 0; c < to.size(); ++c) copy_box(from[c], to[c], wanted.points, width);
    }
    block.extent = block.owned = wanted.points;
    block.geometry = geometry_of(grid_.geometry, wanted);
  }

  ShapeReader reader_;
  Box cells_;
  std::vector<FieldInfo> fields_;
  GridInfo grid_;
};

}  // namespace

std::unique_ptr<MeshView> resampled_view(const Step& step, const view::Content& content) {
  return std::make_unique<ResampledView>(step, content);
}

}  // namespace wavepatch::detail
