#include "reader/pipeline/measuring.hpp"

#include "core/geometry/level_mesh.hpp"
#include "reader/pipeline/block_data.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

[[noreturn]] void refuse_size(const ViewSession& session, const view::Measurement& part,
                              double bytes, const MemoryLimit& limit) {
  const std::string sizes =
      concat(byte_size(bytes), " of memory, and ", byte_size(limit.bytes), " are available; ",
             limit.is_progressive ? "turn Progressive off and " : "");
  const char* why =
      limit.is_progressive ? "what is measured or saved has full resolution, but " : "";
  if (const AmrInfo* mesh = session.amr()) {
    fail(ErrorKind::out_of_memory, why, "refinement ", mesh->geometry.refinements() - 1, " needs ",
         sizes, "choose a lower Refinement, a smaller Region or fewer arrays, or use more ranks");
  }
  if (session.unstructured() != nullptr) {
    fail(ErrorKind::out_of_memory, why, "the cells need ", byte_size(bytes), " of memory, and ",
         byte_size(limit.bytes),
         " are available; choose fewer arrays, use more ranks, or extract a region first");
  }
  if (session.grid() == nullptr && session.curvilinear() == nullptr) {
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

}  // namespace

void require_memory(const ViewSession& session, const view::Measurement& part, double bytes,
                    const MemoryLimit& limit) {
  if (bytes > limit.bytes) refuse_size(session, part, bytes, limit);
}

std::optional<view::Measurement> requested_part(const ViewSession& session,
                                                const view::Measurement& part,
                                                const Request& request) {
  const Box wanted = session.extent_of(part).at_level(part.level).intersection(request.extent);
  if (wanted.empty()) return std::nullopt;
  return view::Measurement{part.level, at_level_zero(wanted, part.level)};
}

DataSets read_plain(const ViewSession& session, const view::Measurement& part, DataType type,
                    const MemoryLimit& limit) {
  const double bytes = session.bytes_of(part);
  require_memory(session, part, bytes, limit);
  try {
    return measured_meshes(session, session.measure(part), type);
  } catch (const std::bad_alloc&) {
    refuse_size(session, part, bytes, limit);
  }
}

}  // namespace wavepatch::vtkio
