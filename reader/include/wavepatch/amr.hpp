#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "wavepatch/field.hpp"

namespace wavepatch {

namespace detail {
class StoredStep;
}

/// What a read gives where the refinement has no box.
enum class Unrefined {
  /// The value of the finest cell that covers the place. Along a nodal axis, that of the nearest
  /// coarser sample.
  coarser,
  /// The fill value; without one NaN, or 0 for integers.
  gap,
};

/// A part of one refinement, and where its samples go.
struct AmrRegion {
  int refinement = 0;
  /// In the field's own indices at that refinement. It lies inside the domain.
  Box box{};
  /// Of the field's type.
  void* out = nullptr;
  Memory memory{};
  Unrefined unrefined = Unrefined::coarser;
  /// Only refinement 0 has levels above 0. The samples are those of `box.at_level(level)`, and
  /// `memory` is in their indices.
  int level = 0;
};

/// One field of an AMR mesh. Like a Field, it is cheap to copy, keeps what it needs alive, and may
/// be used from several threads at once.
class AmrField {
 public:
  [[nodiscard]] const FieldInfo& info() const& { return array_.info(); }
  [[nodiscard]] const AmrInfo& mesh() const& { return *mesh_; }
  // A temporary gives copies, which outlive it.
  [[nodiscard]] FieldInfo info() const&& { return info(); }
  [[nodiscard]] AmrInfo mesh() const&& { return mesh(); }

  /// Its samples on the whole domain.
  [[nodiscard]] Box extent(int refinement) const;
  /// Its samples on each of the mesh's boxes, in their order.
  [[nodiscard]] std::vector<Box> boxes(int refinement) const;

  /// Reads several regions. A patch is decoded once for all of them, so this is the way to read
  /// many small boxes.
  void read(std::span<const AmrRegion> regions) const;

  template <class T>
  void read(int refinement, const Box& box, T* out, const Memory& memory = {}) const {
    const AmrRegion region{refinement, box, out, memory};
    check(region, type_of<T>());
    read({&region, 1});
  }

  /// Packed, with x fastest and the components of a sample side by side.
  template <class T>
  [[nodiscard]] std::vector<T> read(int refinement, const Box& box,
                                    Unrefined unrefined = Unrefined::coarser) const {
    check({refinement, box}, type_of<T>());
    std::vector<T> samples(box.volume() * info().components);
    const AmrRegion region{refinement, box, samples.data(), {}, unrefined};
    read({&region, 1});
    return samples;
  }

  /// Throws what read() would for this region, without looking at its memory.
  void check(const AmrRegion& region, Type type) const;

  /// Boxes of the refinement's own samples that hold all which an isosurface or a threshold in
  /// `values` may need. They do not overlap. It reads no samples, and allows for the tolerance.
  [[nodiscard]] std::vector<Box> boxes_meeting(int refinement, const Interval& values,
                                               int component = 0) const;

 private:
  friend class AmrMesh;

  AmrField(std::shared_ptr<const AmrInfo> mesh, std::shared_ptr<const detail::StoredField> stored);

  std::shared_ptr<const AmrInfo> mesh_;
  std::shared_ptr<const detail::StoredField> stored_;
  /// All refinements, one behind the other.
  Field array_;
};

/// One AMR mesh of one step. It is cheap to copy.
class AmrMesh {
 public:
  [[nodiscard]] const AmrInfo& info() const& { return *info_; }
  [[nodiscard]] AmrInfo info() const&& { return info(); }

  /// The name may be left empty where there is only one.
  [[nodiscard]] AmrField field(std::string_view name = {}) const;

  /// One of `parts` shares of a refinement's boxes of cells, as for a rank that restarts. The
  /// shares have about equally many cells, and the boxes of each lie close together.
  [[nodiscard]] std::vector<Box> share(int refinement, int part, int parts) const;

  /// The mesh with further refinements that have no boxes, and so read as the finest cells. It
  /// suits a series in which other steps have more.
  [[nodiscard]] AmrMesh refined_by(std::span<const Index3> ratios) const;

 private:
  friend class Step;

  AmrMesh(const std::shared_ptr<const detail::StoredStep>& step, const AmrInfo& info)
      : step_(step), info_(step, &info) {}

  std::shared_ptr<const detail::StoredStep> step_;
  std::shared_ptr<const AmrInfo> info_;
};

}  // namespace wavepatch
