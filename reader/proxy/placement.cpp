#include "reader/proxy/placement.hpp"

#include <cmath>
#include <numbers>

namespace wavepatch::pv {
namespace {

using Matrix = std::array<double, 16>;
using Row = std::array<double, 4>;

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result{};
  for (int at = 0; at < 16; ++at) {
    for (int k = 0; k < 4; ++k) result[at] += a[at / 4 * 4 + k] * b[4 * k + at % 4];
  }
  return result;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result{};
  for (int at = 0; at < 16; ++at) result[at] = matrix[at % 4 * 4 + at / 4];
  return result;
}

Row applied(const Matrix& matrix, const Row& point) {
  Row result{};
  for (int at = 0; at < 16; ++at) result[at / 4] += matrix[at] * point[at % 4];
  return result;
}

}  // namespace

void Placement::append(const Matrix& forward, const Matrix& back) {
  forward_ = product(forward, forward_);
  back_ = product(back_, back);
}

void Placement::translate(const view::Vector& by, double sign) {
  Matrix forward = kIdentity;
  Matrix back = kIdentity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    forward[4 * axis + 3] = sign * by[axis];
    back[4 * axis + 3] = -sign * by[axis];
  }
  append(forward, back);
}

void Placement::rotate(int axis, double degrees) {
  const std::size_t a = (axis + 1) % 3;
  const std::size_t b = (axis + 2) % 3;
  const double angle = degrees * std::numbers::pi / 180;
  Matrix forward = kIdentity;
  forward[5 * a] = forward[5 * b] = std::cos(angle);
  forward[4 * b + a] = std::sin(angle);
  forward[4 * a + b] = -std::sin(angle);
  append(forward, transposed(forward));
}

void Placement::scale(const view::Vector& by) {
  Matrix forward = kIdentity;
  Matrix back = kIdentity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    is_flat_ = is_flat_ || by[axis] == 0;
    forward[5 * axis] = by[axis];
    back[5 * axis] = by[axis] == 0 ? 1 : 1 / by[axis];
  }
  append(forward, back);
}

void Placement::move_by(const Proxy& proxy) {
  const Proxy helper = proxy.proxy("Transform");
  const Proxy& own = helper ? helper : proxy;
  const view::Vector origin = own.vector("Origin");
  const view::Vector angles = own.vector("Rotation", own.vector("Orientation"));
  translate(origin, -1);
  scale(own.vector("Scale", {1, 1, 1}));
  for (const int axis : {1, 0, 2}) rotate(axis, angles[axis]);
  translate(origin, 1);
  translate(own.vector("Translation", own.vector("Position")), 1);
}

std::optional<view::Places> Placement::to_mesh(std::optional<view::Places> places) const {
  if (!places || is_flat_) return std::nullopt;
  for (view::Plane& plane : places->planes) plane = applied(transposed(forward_), plane);
  double stretch = 0;
  for (std::size_t row = 0; row < 12; row += 4) {
    stretch = std::max(stretch,
                       std::abs(back_[row]) + std::abs(back_[row + 1]) + std::abs(back_[row + 2]));
  }
  for (view::Probe& probe : places->probes) {
    for (view::Vector* end : {&probe.from, &probe.to}) {
      const Row point = applied(back_, {(*end)[0], (*end)[1], (*end)[2], 1});
      *end = {point[0], point[1], point[2]};
    }
    probe.radius *= stretch;
  }
  return places;
}

view::Camera Placement::to_mesh(view::Camera camera) const {
  camera.matrix = product(camera.matrix, forward_);
  // Depth follows the clipping range, which changes with every pass and must not ask for another.
  std::fill_n(&camera.matrix[8], 4, 0.0);
  camera.eye = applied(back_, camera.eye);
  return camera;
}

}  // namespace wavepatch::pv
