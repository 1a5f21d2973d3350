#pragma once

#include <span>

#include "wavepatch/output_table.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::detail {

/// The values that this rank has of a field of an unstructured mesh, by their sources.
class GivenField {
 public:
  /// Throws unless it has `count` values. `given` is null if this rank has left the field out.
  GivenField(const FieldInfo& info, const OutputTableField* given, std::int64_t count);

  [[nodiscard]] const FieldInfo& info() const { return info_; }

  /// Packs one component.
  void gather(int component, std::span<const std::uint32_t> sources, std::byte* out) const;
  /// One whole component after the other.
  [[nodiscard]] Bytes gather(std::span<const std::uint32_t> sources) const;

  /// Adds values as gather() gives them, whose sources follow those that it has.
  void append(Bytes values);

  // For positions.
  /// With z at 0 in 2D.
  [[nodiscard]] std::vector<std::array<double, 3>> as_points() const;
  struct Survey {
    std::uint64_t hash = 0;
    bool is_finite = true;
  };
  [[nodiscard]] Survey survey() const;

 private:
  struct Array {
    std::int64_t first;
    std::int64_t end;
    std::vector<ConstView> components;
  };

  /// Calls `visit(first, component, values)` for all values, a few thousand at a time.
  template <class Visit>
  void for_each_stretch(const Visit& visit) const;

  FieldInfo info_;
  std::vector<Array> arrays_;
  std::int64_t count_ = 0;
  std::vector<Bytes> appended_;
};

}  // namespace wavepatch::detail
