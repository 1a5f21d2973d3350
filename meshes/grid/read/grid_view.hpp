#pragma once

#include "meshes/grid/read/seams.hpp"
#include "reader/view/mesh_view.hpp"

namespace wavepatch::detail {

/// The levels at which a grid's patches are shown, and the blocks made of them.
class GridView final : public MeshView {
 public:
  GridView(const Step& step, const view::Content& content) : reader_(step, content) {}

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return reader_.fields(); }
  [[nodiscard]] const GridInfo* grid() const override { return &reader_.grid(); }
  [[nodiscard]] double surface_size() const override;

  void read_first_picture(const view::Focus& focus, const view::Piece& piece) override;
  void read_pass(const view::Focus& focus, const view::Piece& piece) override;
  bool show() override;
  [[nodiscard]] const view::Picture& picture() const override { return shown_.picture; }
  [[nodiscard]] bool suits(const view::Focus& focus) const override;
  [[nodiscard]] bool is_sharp(const view::Focus& focus) const override;
  [[nodiscard]] bool is_sharp(const view::Focus& focus,
                              const view::Measurement& shown) const override;

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override;
  [[nodiscard]] Box extent_of(const view::Measurement& measurement) const override;
  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& places, const view::Focus& focus,
                                              const view::Piece& piece) const override;

 private:
  struct State {
    view::Picture picture{};
    Levels levels{};
    bool one_block = false;
    /// Of the picture's blocks.
    std::vector<BlockShape> shapes{};
    std::vector<FoundContour> contours{};
    std::optional<view::ValueRange> values{};
    /// The patches that may hold `values`.
    std::vector<bool> patches_with_values{};
  };

  [[nodiscard]] bool needs_one_block(const view::Focus& focus) const;
  [[nodiscard]] bool is_stored_scalar(const std::string& field) const;
  [[nodiscard]] Levels coarse_levels(const view::Focus& focus) const;
  void find_values(const view::Focus& focus, State& next) const;
  [[nodiscard]] std::vector<double> pixels_of(const view::Focus& focus,
                                              std::span<const FoundContour> contours) const;
  [[nodiscard]] std::vector<view::Block> reuse_or_read(std::span<const BlockShape> shapes) const;
  void read_levels(State& next, const view::Piece& piece) const;

  BlockReader reader_;
  State shown_;
  State next_;
};

}  // namespace wavepatch::detail
