#pragma once

#include <optional>
#include <vector>

#include "wavepatch/info.hpp"

namespace wavepatch::detail {

/// The CF conventions' attributes scale_factor and add_offset, by which stored numbers stand for
/// other values.
class Packing {
 public:
  /// Nothing if the field's numbers are its values.
  static std::optional<Packing> of(const FieldInfo& field);

  /// With floats, their ranges and tolerances, and without the attributes that describe the
  /// packing. NaN takes the place of the fill value.
  [[nodiscard]] const FieldInfo& unpacked() const { return unpacked_; }

  /// `count` numbers that lie side by side. Missing ones become NaN.
  void unpack(const void* stored, std::int64_t count, void* values) const;

  [[nodiscard]] double value_of(double stored) const;
  /// The stored numbers that stand for `values`, and perhaps a few more.
  [[nodiscard]] Interval stored_within(const Interval& values) const;

 private:
  Type stored_ = Type::int16;
  double scale_ = 1;
  double offset_ = 0;
  std::vector<double> missing_;
  FieldInfo unpacked_;
};

}  // namespace wavepatch::detail
