#pragma once

#include "convert/netcdf/input_file.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/strided_view.hpp"

// Where the samples of a file's fields are. It is only for looking and selecting, since the
// coordinates are stored as well.
namespace wavepatch::convert::netcdf {

/// From the coordinates of the field's dimensions. One that neither rises nor falls gives indices.
Geometry geometry_of(const InputFile& file, const InputArray& field, std::int64_t time);

/// The points of a curvilinear block.
class Positions {
 public:
  /// Nothing unless the fields have an x and a y of several dimensions, with a value at every
  /// point. Without such a z, that of `grid` is taken.
  static std::optional<Positions> find(const InputFile& file,
                                       const std::vector<const InputArray*>& fields,
                                       const Geometry& grid, std::int64_t time);

  [[nodiscard]] FieldInfo info() const;
  [[nodiscard]] std::vector<detail::ConstView> load(const InputFile& file, std::int64_t time,
                                                    const Box& box, detail::Buffer& buffer) const;

 private:
  [[nodiscard]] int components() const { return arrays_[2] != nullptr ? 3 : grid_.dimensions; }

  std::array<const InputArray*, 3> arrays_{};
  Geometry grid_;
  Type type_ = Type::float32;
};

}  // namespace wavepatch::convert::netcdf
