#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "wavepatch/complex.hpp"
#include "wavepatch/error.hpp"
#include "wavepatch/info.hpp"

namespace wavepatch {

namespace detail {
class StoredField;
}

/// A part of a field, and where its samples go.
struct Region {
  /// In level-0 indices. The level's samples inside it are `box.at_level(level)`.
  Box box;
  int level = 0;
  /// Of the field's type.
  void* out = nullptr;
  /// Its `array` is in the level's indices.
  Memory memory{};
};

/// In place of a component: the Euclidean norm of all of them.
constexpr int kMagnitude = -1;

/// One field of one step. It is cheap to copy, keeps what it needs of its dataset alive, and may
/// be used from several threads at once. After an Error the output holds unspecified values.
class Field {
 public:
  [[nodiscard]] const FieldInfo& info() const&;
  [[nodiscard]] const GridInfo& grid() const&;
  // A temporary gives copies, which outlive it.
  [[nodiscard]] FieldInfo info() const&& { return info(); }
  [[nodiscard]] GridInfo grid() const&& { return grid(); }
  /// All its samples at level 0.
  [[nodiscard]] Box extent() const;
  /// The plane across `axis` at `index`, or the nearest one below that `level` has.
  [[nodiscard]] Box plane(int axis, std::int64_t index, int level = 0) const;

  /// Reads several regions, each at its own level. A patch is decoded once for all of them.
  void read(std::span<const Region> regions) const;

  template <class T>
  void read(const Box& box, int level, T* out, const Memory& memory = {}) const {
    check_request(type_of<T>(), box, level);
    const Region region{box, level, out, memory};
    read({&region, 1});
  }

  template <class T>
  void read(const Box& box, int level, std::complex<T>* out, const Memory& memory = {}) const {
    check_complex(memory);
    read(box, level, reinterpret_cast<T*>(out), memory);
  }

  /// Packed, with x fastest and the components of a sample side by side.
  template <class T>
  [[nodiscard]] std::vector<T> read(const Box& box, int level = 0) const {
    check_request(type_of<typename PartsOf<T>::Part>(), box, level);
    std::vector<T> samples(box.at_level(level).volume() * info().components / PartsOf<T>::count);
    read(box, level, samples.data());
    return samples;
  }

  /// Patches are numbered with x fastest, and alike for all fields of a grid.
  [[nodiscard]] std::int64_t patch_count() const;
  /// For a cell field it is empty where a patch holds only the grid's last points.
  [[nodiscard]] Box patch_box(std::int64_t patch) const;
  [[nodiscard]] std::vector<std::int64_t> patches_in(const Box& box) const;

  /// By patch, the range of the values that were written. It reads no samples.
  [[nodiscard]] std::vector<Interval> patch_ranges(int component = 0) const;
  /// The patches that an isosurface or threshold in `values` may need. It allows for the tolerance
  /// and for the cells that lie between neighbouring patches.
  [[nodiscard]] std::vector<std::int64_t> patches_meeting(const Interval& values,
                                                          int component = 0) const;

 private:
  friend class detail::StoredField;
  explicit Field(std::shared_ptr<const detail::StoredField> stored) : stored_(std::move(stored)) {}
  void check_request(Type type, const Box& box, int level) const;
  void check_complex(const Memory& memory) const;

  std::shared_ptr<const detail::StoredField> stored_;
};

}  // namespace wavepatch
