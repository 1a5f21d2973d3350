#include "writer/tables/positions.hpp"

#include "core/codec/bound.hpp"
#include "core/tables/quantiser.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::int64_t kPositionsAhead = 64;

/// False if any is not finite.
bool load_positions(const TableWork& work, const Segment& segment, std::int64_t first,
                    std::span<Point> points) {
  return with_float(work.columns[0].coding.type, [&]<class T>(T /*zero*/) {
    const std::array from{segment.columns[0], segment.columns[1],
                          segment.columns[work.dimensions - 1]};
    const bool flat = work.dimensions == 2;
    bool finite = true;
    std::int64_t index = first;
    for (Point& point : points) {
      const double x = load<T>(from[0].at(index));
      const double y = load<T>(from[1].at(index));
      const double z = load<T>(from[2].at(index++));
      point = {x, y, flat ? 0 : z};
      finite &= x * 0 + y * 0 + z * 0 == 0;
      // An array of structs is too sparse for the processor to fetch ahead across pages.
      __builtin_prefetch(from[0].at(index + kPositionsAhead));
    }
    for (int axis = 0; axis < work.dimensions; ++axis) {
      if (work.columns[axis].coding.tolerance == 0) continue;
      const Quantiser<T> quantiser(work.columns[axis].coding);
      for (Point& point : points) {
        auto value = static_cast<T>(point[axis]);
        quantiser.snap(value);
        point[axis] = value;
      }
    }
    return finite;
  });
}

[[noreturn]] void reject_first_not_finite(const TableWork& work, const Segment& segment) {
  Point point{};
  std::int64_t index = 0;
  while (load_positions(work, segment, index, {&point, 1})) ++index;
  reject(work.nouns.row, ' ', segment.start + index, " (counting from 0) is at ", point[0], ", ",
         point[1], work.dimensions == 3 ? concat(", ", point[2]) : "",
         "; a position must be finite");
}

}  // namespace

std::vector<SamplePoint> sample_positions(const TableWork& work, std::span<const Segment> segments,
                                          std::int64_t every, Random& random) {
  std::vector<SamplePoint> sample;
  auto segment = segments.begin();
  for (std::int64_t start = 0;; start += every) {
    const auto index = start + static_cast<std::int64_t>(random.below(every));
    while (segment != segments.end() && index >= segment->start + segment->count) ++segment;
    if (segment == segments.end()) return sample;
    Point point{};
    if (load_positions(work, *segment, index - segment->start, {&point, 1})) {
      sample.push_back({point});
    }
  }
}

void locate_rows(const TableWork& work, const Segment& segment, const SpaceTree& tree,
                 std::int32_t* cells) {
  constexpr std::int64_t kBlock = 64;
  std::array<Point, kBlock> memory{};
  for (std::int64_t first = 0; first < segment.count; first += kBlock) {
    const std::span points(memory.data(), std::min(kBlock, segment.count - first));
    if (!load_positions(work, segment, first, points)) reject_first_not_finite(work, segment);
    tree.locate(points, cells + first);
  }
}

}  // namespace wavepatch::detail
