#include "wavepatch/support/measuring.hpp"

#include "core/geometry/level_mesh.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {

using namespace detail;

void refuse_size(const ViewSession& session, const view::Measurement& part, double bytes,
                 const MemoryLimit& limit) {
  const std::string sizes =
      concat(byte_size(bytes), " of memory, and ", byte_size(limit.bytes), " are available; ",
             limit.is_progressive ? "turn Progressive off and " : "");
  const char* why =
      limit.is_progressive ? "what is measured or saved has full resolution, but " : "";
  if (session.grid() == nullptr) {
    fail(ErrorKind::out_of_memory, why, "the particles need ", sizes,
         "choose a smaller Fraction or fewer arrays, or use more ranks");
  }
  // With Progressive off the whole level is read, and one that only just fits is no help.
  const std::optional<int> level =
      limit.is_progressive
          ? session.finest_level_within(limit.bytes, {.level = 1, .piece = limit.piece})
          : session.finest_level_within(limit.bytes / 2, {part.level + 1, part.region});
  fail(ErrorKind::out_of_memory, why, "level ", part.level, " needs ", sizes,
       level ? concat("set Level to ", *level, ", ") : "",
       "choose a smaller Region or fewer arrays, or use more ranks");
}

std::array<int, 6> to_extent(const Box& box) {
  std::array<int, 6> extent{0, -1, 0, -1, 0, -1};
  for (std::size_t axis = 0; axis < 3 && !box.empty(); ++axis) {
    extent[2 * axis] = static_cast<int>(box.lo[axis]);
    extent[2 * axis + 1] = static_cast<int>(box.hi[axis] - 1);
  }
  return extent;
}

Box from_extent(const int* extent) {
  return {{extent[0], extent[2], extent[4]},
          {std::int64_t{extent[1]} + 1, std::int64_t{extent[3]} + 1, std::int64_t{extent[5]} + 1}};
}

LevelExtent level_extent(const ViewSession& session, const view::Measurement& part) {
  const Box points = session.extent_of({part.level, part.region}).at_level(part.level);
  return {points, LevelMesh{part.level, points}.geometry(session.grid()->geometry).spacing};
}

std::optional<view::Measurement> requested_part(const ViewSession& session, view::Measurement part,
                                                const Box& points, const view::Piece& piece) {
  if (session.grid() == nullptr) {
    part.piece = piece;
    return part;
  }
  const Box wanted = session.extent_of(part).at_level(part.level).intersection(points);
  if (wanted.empty()) return std::nullopt;
  return view::Measurement{part.level, at_level_zero(wanted, part.level)};
}

}  // namespace wavepatch::vtkio
