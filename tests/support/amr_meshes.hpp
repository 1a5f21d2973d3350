#pragma once

#include <deque>
#include <set>

#include "tests/support/samples.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::testing {

/// It differs between the refinements, so that a value from the wrong one shows.
inline double amr_value(int refinement, const Index3& at, int component = 0) {
  return smooth(at) + noise(at, refinement) + 200 * refinement + 1000 * component;
}

inline std::vector<double> amr_values(int refinement, const Box& box, int components = 1) {
  std::vector<double> values;
  for_each_index(box, [&](const Index3& at) {
    for (int c = 0; c < components; ++c) values.push_back(amr_value(refinement, at, c));
  });
  return values;
}

inline bool holds(const Box& box, const Index3& at) {
  return box.contains(Box{at, {at[0] + 1, at[1] + 1, at[2] + 1}});
}

struct TestAmr {
  AmrGeometry geometry;
  std::vector<std::vector<Box>> boxes;

  /// Nested boxes of any size, in a domain that starts anywhere.
  static TestAmr random(std::uint64_t seed) {
    std::mt19937_64 engine(seed);
    const auto pick = [&](std::int64_t low, std::int64_t high) {
      return low + static_cast<std::int64_t>(engine() % (high - low + 1));
    };
    TestAmr mesh{{.origin = {0.5, -3, 2},
                  .spacing = {1, 2, 0.25},
                  .dimensions = static_cast<int>(pick(2, 3))},
                 {}};
    const int axes = mesh.geometry.dimensions;
    for (int axis = 0; axis < axes; ++axis) {
      mesh.geometry.domain.lo[axis] = pick(-20, 20);
      mesh.geometry.domain.hi[axis] = mesh.geometry.domain.lo[axis] + pick(1, axes == 2 ? 70 : 20);
    }
    std::vector<Box> boxes{mesh.geometry.domain};
    for (auto left = pick(0, 3);; --left) {
      for (auto cuts = pick(0, 9); cuts > 0 && !boxes.empty(); --cuts) {
        Box& box = boxes[pick(0, std::ssize(boxes) - 1)];
        const auto axis = pick(0, axes - 1);
        if (box.size()[axis] < 2) continue;
        Box upper = box;
        upper.lo[axis] = box.hi[axis] = pick(box.lo[axis] + 1, box.hi[axis] - 1);
        boxes.push_back(upper);
      }
      mesh.boxes.push_back(boxes);
      if (left == 0) return mesh;
      Index3& ratio = mesh.geometry.ratios.emplace_back(Index3{1, 1, 1});
      for (int axis = 0; axis < axes; ++axis) ratio[axis] = pick(1, 4);
      std::erase_if(boxes, [&](const Box& box) { return pick(0, 2) == 0 || box.volume() > 2000; });
      for (Box& box : boxes) box = refined(box, ratio);
    }
  }

  /// The value of the finest cell that covers a cell of `refinement`.
  [[nodiscard]] double finest_value(int refinement, const Index3& at) const {
    for (int r = refinement;; --r) {
      const Index3 cell =
          coarsened({at, {at[0] + 1, at[1] + 1, at[2] + 1}}, geometry.ratio_between(r, refinement))
              .lo;
      if (std::ranges::any_of(boxes[r], [&](const Box& box) { return holds(box, cell); }))
        return amr_value(r, cell);
    }
  }
};

/// A rank's boxes of a mesh, inside ghost layers that hold NaN.
class AmrArrays {
 public:
  AmrArrays(int rank, int ranks) : rank_(rank), ranks_(ranks) {}

  void add(const TestAmr& mesh, OutputAmrField& field) {
    int dealt = 0;
    for (int r = 0; r < std::ssize(mesh.boxes); ++r) {
      for (const Box& cells : mesh.boxes[r]) {
        if (dealt++ % ranks_ == rank_) add(r, samples_on(cells, field.nodal), field);
      }
    }
  }

  void add(int refinement, const Box& box, OutputAmrField& field) {
    const Box array = box.grown({2, 1, 0});
    std::vector<double>& values = arrays_.emplace_back();
    for_each_index(array, [&](const Index3& at) {
      for (int c = 0; c < field.options.components; ++c)
        values.push_back(holds(box, at) ? amr_value(refinement, at, c) : NAN);
    });
    field.add_box(refinement, box, values.data(), {.array = array});
  }

 private:
  int rank_;
  int ranks_;
  std::deque<std::vector<double>> arrays_;
};

}  // namespace wavepatch::testing
