#pragma once

#include "meshes/particles/read/particle_plan.hpp"
#include "reader/view/mesh_view.hpp"

namespace wavepatch::detail {

/// The particles of one set that are shown, and those that were read for it so far.
class ParticleView final : public MeshView {
 public:
  ParticleView(const Step& step, view::Content content);

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return shown_fields_; }

  [[nodiscard]] double surface_size() const override;

  void read_first_picture(const view::Focus& focus, const view::Piece& piece) override;
  void read_pass(const view::Focus& focus, const view::Piece& piece) override;
  bool show() override;
  [[nodiscard]] const view::Picture& picture() const override { return shown_.picture; }
  [[nodiscard]] bool is_sharp(const view::Focus& focus) const override;
  [[nodiscard]] bool is_sharp(const view::Focus& focus,
                              const view::Measurement& shown) const override;

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override;
  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& places, const view::Focus& focus,
                                              const view::Piece& piece) const override;

 private:
  struct State {
    view::Picture picture{};
    ParticleRefinement refinement{};
  };

  /// With the two numbers that make it a vertex.
  [[nodiscard]] double particle_bytes() const;
  [[nodiscard]] ParticleQuery query(ParticleRange range, const view::Piece& piece) const;
  [[nodiscard]] view::Block to_block(const Particles& particles) const;
  void load(const ParticleDetail& wanted, const view::Piece& piece);
  void set_next(ParticleRefinement refinement, std::vector<view::Block> blocks);

  view::Content content_;
  ParticleSet set_;
  std::vector<FieldInfo> stored_fields_;
  std::vector<FieldInfo> shown_fields_;
  State shown_;
  State next_;
  /// While the focus stays, a pass reads only the particles that come on top of these.
  Particles loaded_;
  std::optional<ParticleDetail> loaded_detail_;
};

}  // namespace wavepatch::detail
