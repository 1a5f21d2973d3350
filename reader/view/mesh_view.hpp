#pragma once

#include <functional>

#include "wavepatch/view.hpp"

namespace wavepatch::detail {

/// What a ViewSession needs of one kind of mesh. The const functions may be called while
/// read_pass() runs on another thread, so it changes nothing that they use.
class MeshView {
 public:
  MeshView() = default;
  virtual ~MeshView() = default;
  MeshView(const MeshView&) = delete;
  MeshView& operator=(const MeshView&) = delete;

  [[nodiscard]] virtual const std::vector<FieldInfo>& fields() const = 0;
  [[nodiscard]] virtual const GridInfo* grid() const { return nullptr; }

  [[nodiscard]] virtual const AmrInfo* amr() const { return nullptr; }
  [[nodiscard]] virtual const CurvilinearInfo* curvilinear() const { return nullptr; }
  [[nodiscard]] virtual const UnstructuredInfo* unstructured() const { return nullptr; }
  /// How many cells or points the whole mesh's surface has, which is what drawing it costs.
  [[nodiscard]] virtual double surface_size() const = 0;

  virtual void read_first_picture(const view::Focus& focus, const view::Piece& piece) = 0;
  virtual void read_pass(const view::Focus& focus, const view::Piece& piece) = 0;
  /// Makes what was read last the picture. True if that changes what is drawn.
  virtual bool show() = 0;
  [[nodiscard]] virtual const view::Picture& picture() const = 0;
  [[nodiscard]] virtual bool suits(const view::Focus& /*focus*/) const { return true; }
  [[nodiscard]] virtual bool is_sharp(const view::Focus& focus) const = 0;
  [[nodiscard]] virtual bool is_sharp(const view::Focus& focus,
                                      const view::Measurement& shown) const = 0;

  /// Data that is planned, so that its size is known before it is read.
  struct Planned {
    double bytes = 0;
    std::function<std::vector<view::Block>()> read;
  };
  [[nodiscard]] virtual Planned plan(const view::Measurement& measurement) const = 0;
  [[nodiscard]] virtual Box extent_of(const view::Measurement& /*measurement*/) const { return {}; }
  [[nodiscard]] virtual Planned plan_picture_exact_at(const view::Places& places,
                                                      const view::Focus& focus,
                                                      const view::Piece& piece) const = 0;
};

}  // namespace wavepatch::detail
