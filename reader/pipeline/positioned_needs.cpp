// What the consumers of a curvilinear or unstructured mesh get.
#include "wavepatch/pipeline/reader.hpp"

namespace wavepatch::vtkio {

Need PipelineReader::simplify_for_positions(const Need& need) {
  using Kind = Need::Kind;
  const bool has_blocks = mesh_.kind == kCurvilinearKind;
  if (need.kind == Kind::exact_boxes) return {};
  if (!is_picture_) {
    if (settings_.progressive || !need.places || !timeline_) return {};
    try {
      // The reader's own output is right, and scripts count on a slice to bring it up to date.
      const std::shared_ptr<ViewSession> session = select_largest().session;
      if (!session || session->bytes_of(chosen_part()) <= settings_.memory_budget * (1 << 20))
        return {};
    } catch (const Error&) {
      return {};  // Reading will report it.
    }
  }
  switch (need.kind) {
    case Kind::picture:
    case Kind::outline:
    case Kind::picture_exact_at_places:
      return {need.kind, need.places};
    case Kind::picture_for_filter:
    case Kind::picture_with_seams:
      return {Kind::picture_for_filter};
    case Kind::picture_block:
      return has_blocks || part_type() == DataType::unstructured ? Need{Kind::picture_block}
                                                                 : Need();
    default:
      break;
  }
  if (!has_blocks) return {Kind::exact, need.places};
  if (need.kind == Kind::exact_blocks) return {Kind::exact_blocks, need.places};
  if (need.places) return {Kind::exact_cells, need.places};
  return {mesh_.needs_partitions ? Kind::exact_blocks : Kind::exact_grid};
}

}  // namespace wavepatch::vtkio
