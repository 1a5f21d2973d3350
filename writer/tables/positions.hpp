#pragma once

#include <span>

#include "writer/plan/space_split.hpp"
#include "writer/step/table_work.hpp"

// Where rows are. With a tolerance that is where they will be read back, so that the boxes of
// files and leaves hold for the stored values.
namespace wavepatch::detail {

/// The same numbers on every machine, unlike the standard distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed * 0xd1342543de82ef95U) {}

  /// From 0 to `count` - 1. It is SplitMix64.
  std::uint64_t below(std::uint64_t count) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::uint64_t>(Wide{bits ^ bits >> 31} * count >> 64);
  }

 private:
  std::uint64_t state_;
};

/// A random one of every `every` rows, without those that are not at a finite place.
std::vector<SamplePoint> sample_positions(const TableWork& work, std::span<const Segment> segments,
                                          std::int64_t every, Random& random);

/// Writes each row's cell. Throws, naming the row, if a position is not finite.
void locate_rows(const TableWork& work, const Segment& segment, const SpaceTree& tree,
                 std::int32_t* cells);

}  // namespace wavepatch::detail
