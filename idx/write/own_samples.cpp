#include "idx/write/own_samples.hpp"

#include "wavepatch/support/limits.hpp"
#include "writer/plan/coverage.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

std::vector<ConstView> joined_if_adjacent(const std::vector<ConstView>& views, std::size_t width) {
  for (std::size_t c = 1; c < views.size(); ++c) {
    if (views[c].first != views[0].first + c * width) return views;
  }
  return {views.begin(), views.begin() + (views.empty() ? 0 : 1)};
}

}  // namespace

OwnSamples::OwnSamples(const Ranks& ranks, const PartWork& work, const FieldWork& field)
    : patches_(work.patches(field)),
      width_(size_of(work.info(field).type)),
      components_(work.info(field).components) {
  const FieldInfo& info = work.info(field);
  const SampleBits gap = gap_value(
      info.type, info.fill ? std::optional(to_sample(*info.fill, info.type)) : std::nullopt);
  for (int c = 0; c < components_; ++c) put_bytes(gap_, &gap, width_);

  Bytes mine;
  for (std::int32_t i = 0; i < std::ssize(field.boxes); ++i) {
    put(mine, RankBox{field.boxes[i].box, ranks.rank(), i});
  }
  const Bytes all = ranks.concatenate(mine, true);
  ranks.all_do([&] {
    in_context([&] { return describe_field(work.grid(field).name, info.name); },
               [&] { find_pieces(ranks, work, field, all); });
  });
}

void OwnSamples::find_pieces(const Ranks& ranks, const PartWork& work, const FieldWork& field,
                             ByteSpan all_boxes) {
  std::vector<RankBox> boxes;
  for (ByteReader in(all_boxes); !in.done();) boxes.push_back(in.get<RankBox>());
  const Centering centering = work.info(field).centering;
  const Coverage coverage(patches_, std::move(boxes), centering);

  // The ranks share the search for overlaps and gaps, and each fills the gaps that it finds.
  for (std::int64_t patch = ranks.rank(); patch < patches_.count(); patch += ranks.size()) {
    if (patches_.box(patch).empty()) continue;
    std::vector<Box> gaps{patches_.box(patch)};
    for (const RankBox& piece : coverage.pieces(patch)) subtract(gaps, piece.box);
    if (!gaps.empty() && !field.allow_gaps) {
      reject("no rank has the ", centering, "s ", gaps[0],
             "; add a box for them, or set allow_gaps");
    }
    for (const Box& gap : gaps) pieces_.push_back({gap, {{gap_.data(), {}, {}}}});
  }

  const std::vector<RankBox>& winners_first = coverage.boxes();
  for (auto own = winners_first.begin(); own != winners_first.end(); ++own) {
    if (own->rank != ranks.rank()) continue;
    std::vector<Box> parts{own->box};
    for (auto winner = winners_first.begin(); winner != own; ++winner) subtract(parts, winner->box);
    const LocalBox& local = field.boxes[own->index];
    for (const Box& part : parts) {
      pieces_.push_back({part, joined_if_adjacent(local.views, width_), local.source});
    }
  }
}

// HZ order passes over a box once for each level, so a source's samples are fetched once and kept.
void OwnSamples::load(Piece& piece) {
  const std::size_t tuple_bytes = width_ * components_;
  const View kept = packed_view(loaded_.emplace_back().reserve(piece.box.volume() * tuple_bytes),
                                piece.box, tuple_bytes);
  Buffer buffer;
  for (const std::int64_t patch : patches_.patches_in(piece.box)) {
    const Box part = patches_.box(patch).intersection(piece.box);
    const std::byte* planes = buffer.reserve(part.volume() * tuple_bytes);
    (*piece.source)(part, buffer.data());
    for (int c = 0; c < components_; ++c) {
      copy_box(packed_view(planes + c * part.volume() * width_, part, width_),
               {kept.first + c * width_, kept.corner, kept.strides}, part, width_);
    }
  }
  piece.views = {kept};
}

void OwnSamples::gather(const HzOrder& order, Piece& piece, const Span& span, std::byte* out) {
  if (piece.views.empty()) load(piece);
  const std::size_t tuple_bytes = width_ * components_;
  const std::size_t bytes = tuple_bytes / piece.views.size();
  for (std::size_t c = 0; c < piece.views.size(); ++c) {
    order.gather(span, piece.views[c], bytes, out + c * bytes, tuple_bytes);
  }
}

/// Calls `visit(piece, span, offset, bytes)` with the place of each span in the portion.
template <class Visit>
void OwnSamples::for_each_run(const Header& header, const BlockPlan& plan, const Portion& portion,
                              const Visit& visit) {
  const int bits = header.block_bits;
  const std::int64_t tuple_bytes = header.tuple_bytes(portion.field);
  for (Piece& piece : pieces_) {
    header.order.for_each_span(
        portion.first_block << bits, portion.end_block << bits, piece.box, [&](const Span& span) {
          const std::int64_t block = span.address >> bits;
          const std::int64_t place = (plan.bitmap.count(portion.first_block, block) << bits) +
                                     span.address - (block << bits);
          visit(piece, span, place * tuple_bytes, span.count() * tuple_bytes);
        });
  }
}

void OwnSamples::place(const Header& header, const BlockPlan& plan, const Portion& portion,
                       std::byte* out) {
  for_each_run(header, plan, portion,
               [&](Piece& piece, const Span& span, std::int64_t offset, std::int64_t /*bytes*/) {
                 gather(header.order, piece, span, out + offset);
               });
}

void OwnSamples::pack(const Header& header, const BlockPlan& plan, const Portion& portion,
                      Parcel& parcel) {
  parcel.bytes = 0;
  parcel.offsets.clear();
  parcel.lengths.clear();
  for_each_run(
      header, plan, portion,
      [&](Piece& /*piece*/, const Span& /*span*/, std::int64_t offset, std::int64_t bytes) {
        if (parcel.bytes == 0 || parcel.offsets.back() + parcel.lengths.back() != offset) {
          parcel.offsets.push_back(offset);
          parcel.lengths.push_back(0);
        }
        parcel.lengths.back() += static_cast<int>(bytes);
        parcel.bytes += bytes;
      });
  if (parcel.bytes == 0) return;
  std::byte* next = parcel.samples.reserve(parcel.bytes);
  for_each_run(header, plan, portion,
               [&](Piece& piece, const Span& span, std::int64_t /*offset*/, std::int64_t bytes) {
                 gather(header.order, piece, span, std::exchange(next, next + bytes));
               });
}

}  // namespace wavepatch::idx
