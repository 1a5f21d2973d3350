#pragma once

#include <map>

#include "measure/contents/samples.hpp"
#include "measure/errors/tally.hpp"

namespace wavepatch::measure {

/// Some samples of one component. The error is NaN for those that do not count.
struct Plane {
  std::vector<double> values;
  std::vector<double> errors;
};

/// Takes the slopes between neighbours in boxes that come in row order, and also those between
/// boxes that share a whole face.
class SlopeMeter {
 public:
  explicit SlopeMeter(const Layer& layer) : distance_(layer.distance), hull_(layer.boxes.hull()) {}

  void begin_box(const Box& box);
  /// A component's planes come by rising z.
  void add_plane(int component, std::int64_t z, const Plane& plane, SlopeSums& sums);

 private:
  /// The z, y and x of the box that will need it, the axis across it, and the component.
  using FaceKey = std::array<std::int64_t, 5>;
  struct Face {
    Index3 box_size{};
    Plane samples;
  };

  /// Null if no box has left one.
  [[nodiscard]] const Plane* face_before(int axis, int component) const;
  /// Null if no box will need one.
  Plane* face_after(int axis, int component);

  Distance distance_;
  Box hull_;
  Box box_;
  /// By axis and from the box's corner, one over the distance to the sample before.
  std::array<std::vector<double>, 3> inverses_;
  /// By the part of a complex number, or any even and odd component.
  std::array<Plane, 2> below_;
  std::map<FaceKey, Face> faces_;
  std::size_t held_samples_ = 0;
};

}  // namespace wavepatch::measure
