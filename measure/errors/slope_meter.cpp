#include "measure/errors/slope_meter.hpp"

namespace wavepatch::measure {
namespace {

/// Past this, which is 64 MiB, slopes from one layer of boxes to the next are left out.
constexpr std::size_t kMostHeldSamples = 1 << 22;

/// From `count` samples of one plane to those of another.
void add_slopes(const Plane& from, std::size_t i, const Plane& to, std::size_t j, std::size_t count,
                double inverse, SlopeSums& sums) {
  SlopeSums row;
  for (const std::size_t end = i + count; i < end; ++i, ++j)
    row.add((to.values[j] - from.values[i]) * inverse, (to.errors[j] - from.errors[i]) * inverse);
  sums.add(row, 1);
}

void append_samples(const Plane& from, std::size_t first, std::size_t count, Plane* to) {
  if (to == nullptr) return;
  to->values.insert(to->values.end(), &from.values[first], &from.values[first] + count);
  to->errors.insert(to->errors.end(), &from.errors[first], &from.errors[first] + count);
}

std::size_t face_area(const Index3& size, std::int64_t axis) {
  return size[0] * size[1] * size[2] / size[axis];
}

}  // namespace

void SlopeMeter::begin_box(const Box& box) {
  if (!distance_) return;
  box_ = box;
  while (!faces_.empty() && faces_.begin()->first < FaceKey{box.lo[2], box.lo[1], box.lo[0]}) {
    held_samples_ -= face_area(faces_.begin()->second.box_size, faces_.begin()->first[3]);
    faces_.erase(faces_.begin());
  }
  for (int axis = 0; axis < 3; ++axis) {
    inverses_[axis].clear();
    for (std::int64_t index = box.lo[axis]; index < box.hi[axis]; ++index)
      inverses_[axis].push_back(index > hull_.lo[axis] ? 1 / distance_(axis, index) : 0);
  }
}

const Plane* SlopeMeter::face_before(int axis, int component) const {
  const auto found = faces_.find({box_.lo[2], box_.lo[1], box_.lo[0], axis, component});
  if (found == faces_.end()) return nullptr;
  Index3 size = found->second.box_size;
  size[axis] = box_.size()[axis];
  return size == box_.size() ? &found->second.samples : nullptr;
}

Plane* SlopeMeter::face_after(int axis, int component) {
  Index3 next = box_.lo;
  next[axis] = box_.hi[axis];
  if (next[axis] == hull_.hi[axis] || (axis == 2 && held_samples_ > kMostHeldSamples))
    return nullptr;
  const auto [entry, is_new] =
      faces_.try_emplace({next[2], next[1], next[0], axis, component}, Face{box_.size(), {}});
  if (is_new) held_samples_ += face_area(box_.size(), axis);
  return &entry->second.samples;
}

void SlopeMeter::add_plane(int component, std::int64_t z, const Plane& plane, SlopeSums& sums) {
  if (!distance_) return;
  const std::size_t nx = box_.size()[0];
  const std::size_t ny = box_.size()[1];
  const std::size_t k = z - box_.lo[2];
  const Plane* left = face_before(0, component);
  Plane* right = face_after(0, component);
  for (std::size_t y = 0; y < ny; ++y) {
    SlopeSums row;
    for (std::size_t x = 1, i = y * nx + 1; x < nx; ++x, ++i) {
      row.add((plane.values[i] - plane.values[i - 1]) * inverses_[0][x],
              (plane.errors[i] - plane.errors[i - 1]) * inverses_[0][x]);
    }
    sums.add(row, 1);
    if (left != nullptr) add_slopes(*left, k * ny + y, plane, y * nx, 1, inverses_[0][0], sums);
    append_samples(plane, y * nx + nx - 1, 1, right);
    if (y > 0) add_slopes(plane, (y - 1) * nx, plane, y * nx, nx, inverses_[1][y], sums);
  }
  if (const Plane* front = face_before(1, component))
    add_slopes(*front, k * nx, plane, 0, nx, inverses_[1][0], sums);
  append_samples(plane, (ny - 1) * nx, nx, face_after(1, component));

  if (const Plane* below = k > 0 ? &below_[component % 2] : face_before(2, component))
    add_slopes(*below, 0, plane, 0, nx * ny, inverses_[2][k], sums);
  if (z + 1 < box_.hi[2]) {
    below_[component % 2] = plane;
  } else {
    append_samples(plane, 0, nx * ny, face_after(2, component));
  }
}

}  // namespace wavepatch::measure
