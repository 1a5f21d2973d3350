#pragma once

#include <functional>
#include <span>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/packing.hpp"

namespace wavepatch::measure {

/// From the sample before `index` along an axis, to that one.
using Distance = std::function<double(int axis, std::int64_t index)>;

/// A field's samples on a grid, on one refinement, or in a row along x.
struct Layer {
  BoxList boxes;
  /// Any box within the hull of `boxes`: packed, one whole component after the other. What lies in
  /// none of them reads as a gap.
  std::function<void(const Box&, std::byte* out)> read;
  /// Empty if neighbours in the array are none in space.
  Distance distance{};
};

/// A field or a variable, wherever it is kept. Its tolerance is the bound that its input records.
class Samples {
 public:
  explicit Samples(FieldInfo info);

  /// Of the numbers that its layers give.
  [[nodiscard]] const FieldInfo& stored() const { return stored_; }
  /// Of the values that those stand for.
  [[nodiscard]] const FieldInfo& info() const { return packing_ ? packing_->unpacked() : stored_; }
  [[nodiscard]] const std::string& name() const { return stored_.name; }
  [[nodiscard]] bool is_packed() const { return packing_.has_value(); }
  /// The same stored numbers.
  [[nodiscard]] Samples described_as(FieldInfo info) const;
  /// Of all layers and components.
  [[nodiscard]] std::int64_t count() const;

  const std::byte* read_stored(int layer, const Box& box, detail::Buffer& buffer) const;
  const std::byte* read_values(int layer, const Box& box, detail::Buffer& buffer) const;
  /// The values of a box's stored numbers: those themselves, or else in the buffer.
  const std::byte* as_values(const std::byte* numbers, const Box& box,
                             detail::Buffer& buffer) const;

  // These are for samples in one row.

  [[nodiscard]] std::int64_t rows() const { return layers.at(0).boxes.volume(); }
  /// A copy that has those rows, in that order.
  [[nodiscard]] Samples picked(std::span<const std::int64_t> chosen) const;
  /// Gives it `count` rows that it keeps, one whole component after the other.
  void hold(detail::Bytes numbers, std::int64_t count);

  std::vector<Layer> layers;

 private:
  FieldInfo stored_;
  std::optional<detail::Packing> packing_;
};

inline Box row_of(std::int64_t count) {
  return {{}, {count, 1, 1}};
}

/// Without the box if it is empty.
BoxList only_box(const Box& box);

Distance distances_on(const Geometry& geometry, Centering centering);
Distance even_distances(const std::array<double, 3>& spacing);

}  // namespace wavepatch::measure
