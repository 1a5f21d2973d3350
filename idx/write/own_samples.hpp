#pragma once

#include <vector>

#include "idx/write/block_plan.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/ranks.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::idx {

/// Samples in HZ order, and the runs of a portion's bytes that they fill.
struct Parcel {
  detail::Buffer samples;
  std::int64_t bytes = 0;
  std::vector<std::ptrdiff_t> offsets;
  std::vector<int> lengths;
};

/// The samples of one field that this rank supplies. Each sample of the grid has one such rank.
class OwnSamples {
 public:
  /// Applies the patch writer's rules for shared faces, overlaps and gaps. Collective.
  OwnSamples(const detail::Ranks& ranks, const detail::PartWork& work,
             const detail::FieldWork& field);

  /// Copies them to their places among the bytes of the portion.
  void place(const Header& header, const BlockPlan& plan, const Portion& portion, std::byte* out);
  void pack(const Header& header, const BlockPlan& plan, const Portion& portion, Parcel& parcel);
  /// Lets go of what came from sources.
  void release() { loaded_.clear(); }

 private:
  struct Piece {
    Box box;
    /// One per component, or one for all where they lie side by side.
    std::vector<detail::ConstView> views;
    const SampleSource* source = nullptr;
  };

  void find_pieces(const detail::Ranks& ranks, const detail::PartWork& work,
                   const detail::FieldWork& field, detail::ByteSpan all_boxes);
  void load(Piece& piece);
  void gather(const HzOrder& order, Piece& piece, const Span& span, std::byte* out);
  template <class Visit>
  void for_each_run(const Header& header, const BlockPlan& plan, const Portion& portion,
                    const Visit& visit);

  detail::PatchGrid patches_;
  std::size_t width_;
  int components_;
  /// One sample of a gap.
  detail::Bytes gap_;
  std::vector<Piece> pieces_;
  std::vector<detail::Buffer> loaded_;
};

}  // namespace wavepatch::idx
