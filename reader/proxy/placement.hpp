#pragma once

#include "reader/proxy/proxy.hpp"

namespace wavepatch::pv {

/// Where transforms have put the reader's mesh.
class Placement {
 public:
  /// By a Transform filter, or by the properties of a representation.
  void move_by(const Proxy& proxy);

  /// Nothing if there are none, or the mesh has been flattened.
  [[nodiscard]] std::optional<view::Places> to_mesh(std::optional<view::Places> places) const;
  [[nodiscard]] view::Camera to_mesh(view::Camera camera) const;

 private:
  /// Row by row.
  using Matrix = std::array<double, 16>;
  static constexpr Matrix kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

  void append(const Matrix& forward, const Matrix& back);
  void translate(const view::Vector& by, double sign);
  void rotate(int axis, double degrees);
  void scale(const view::Vector& by);

  Matrix forward_ = kIdentity;
  Matrix back_ = kIdentity;
  bool is_flat_ = false;
};

}  // namespace wavepatch::pv
