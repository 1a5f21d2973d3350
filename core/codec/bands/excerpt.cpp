#include "core/codec/bands/excerpt.hpp"

#include <utility>

#include "core/codec/bands/header.hpp"
#include "core/codec/bands/interleaving.hpp"
#include "core/codec/bands/prediction.hpp"
#include "core/codec/entropy/residuals.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::detail::bands {
namespace {

/// Adds what the needed samples of a part's band are predicted from.
void include_neighbours(const Layout& layout, const Part& part, const Weights& weights,
                        std::array<Box, 8>& needed) {
  Box& own = needed[part.band];
  if (own.empty()) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (part.step[axis] == 1) continue;
    own.lo[axis] &= ~1;
    own.hi[axis] = std::min(own.hi[axis] | 1, layout.coarse[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_odd_along(part.band, axis)) continue;
    const std::int64_t reach = axis != part.axis ? 0 : weights[1] != 0 ? kTapsBefore : 1;
    Box around = own;
    around.lo[axis] = std::max<std::int64_t>(own.lo[axis] - reach, 0);
    around.hi[axis] = std::min(own.hi[axis] + 1 + reach, layout.coarse[axis]);
    Box& earlier = needed[part.band ^ (1 << axis)];
    earlier = hull(earlier, around);
  }
}

/// Calls `visit(first, count)` for each strip of a part, in the order of its residuals. `first`
/// counts the part's samples with x fastest.
template <class Visit>
void for_each_strip(const Layout& layout, const Part& part, const Visit& visit) {
  for_each_column(part, layout.size_of_band(part.band)[0], [&](const Column& column) {
    const Box strip = part.within({{column.x, column.first_y, column.z},
                                   {column.x + column.length, column.first_y + 1, column.z + 1}});
    for (std::int64_t y = strip.lo[1]; y < strip.lo[1] + column.rows; ++y) {
      visit(strip.lo[0] + part.size[0] * (y + part.size[1] * strip.lo[2]), strip.size()[0]);
    }
  });
}

}  // namespace

struct BandExcerpt::NeededLevel {
  int number = 0;
  /// By band, in its indices.
  std::array<Box, 8> bands{};
  std::vector<Part> parts{};

  [[nodiscard]] Box of(const Part& part) const {
    return bands[part.band].empty() ? Box() : part.within(bands[part.band]);
  }
};

std::vector<Part> BandExcerpt::parts_at(int level) const {
  return parts_of(source_, header_, level_of(source_, header_, level));
}

std::vector<BandExcerpt::NeededLevel> BandExcerpt::needed_for(Box window) const {
  std::vector<NeededLevel> levels;
  for (int number = 0; number < std::ssize(weights_); ++number) {
    NeededLevel level{number, {}, parts_at(number)};
    for (int band = 0; band < 8; ++band) {
      const Part of_level{.first = {band & 1, band >> 1 & 1, band >> 2}, .step = {2, 2, 2}};
      level.bands[band] = of_level.within(window);
    }
    const Layout layout(size_at_level(source_.size, number));
    for (auto part = level.parts.rbegin(); part != level.parts.rend(); ++part) {
      include_neighbours(layout, *part, weights_[number][*part], level.bands);
    }
    window = level.bands[0];
    levels.insert(levels.begin(), std::move(level));
  }
  return levels;
}

BandExcerpt::BandExcerpt(const PatchShape& source, ByteReader in, std::span<const ByteSpan> streams,
                         Scratch& scratch)
    : Excerpt(source, {{}, source.size}), residuals_(source.samples(0) - 1) {
  get_header(in, source.type, header_);
  weights_.resize(first_level_in_stream(source, source.base_level) + 1);
  std::int32_t* next = residuals_.data();
  for (int stream = source.base_level; stream >= 0; --stream) {
    const std::int64_t count = residuals_in_stream(source, stream);
    if (is_tuned(source, stream)) {
      in = ByteReader(streams[stream]);
      next += in.done() ? count : 0;
      if (in.done()) continue;
      weights_[stream].get(in, parts_at(stream));
    }
    auto* listed = scratch.residuals.reserve<std::int32_t>(count);
    get_residuals(in, listed, count, scratch.coded);
    for (int level = first_level_in_stream(source, stream); level >= stream; --level) {
      const Layout layout(size_at_level(source.size, level));
      for (const Part& part : parts_at(level)) {
        for_each_strip(layout, part, [&](std::int64_t first, std::int64_t length) {
          std::copy_n(std::exchange(listed, listed + length), length, next + first);
        });
        next += volume(part.size);
      }
    }
  }
}

BandExcerpt::BandExcerpt(const PatchShape& source, const Box& window, ByteReader& in,
                         Scratch& scratch)
    : Excerpt(source, window) {
  source_.base_level = in.get<std::uint8_t>();
  expect(source_.base_level < 32, "an excerpt's source has too many levels");
  get_header(in, source.type, header_);
  weights_.resize(first_level_in_stream(source_, source_.base_level) + 1);
  for (int level = source_.base_level; level-- > 0;) weights_[level].get(in, parts_at(level));
  std::int64_t count = 0;
  for (const NeededLevel& level : needed_for(window)) {
    for (const Part& part : level.parts) count += level.of(part).volume();
  }
  auto* listed = scratch.residuals.reserve<std::int32_t>(count);
  get_residuals(in, listed, count, scratch.coded);
  residuals_.assign(listed, listed + count);
}

void BandExcerpt::put_contents(Bytes& out, Scratch& scratch) const {
  detail::put(out, Method::bands);
  detail::put(out, static_cast<std::uint8_t>(source_.base_level));
  put_header(out, header_, source_.type);
  for (int level = source_.base_level; level-- > 0;) weights_[level].put(out, parts_at(level));
  auto* listed = scratch.residuals.reserve<std::int32_t>(residuals_.size());
  std::ranges::copy(residuals_, listed);
  put_residuals(out, listed, residuals_.size(), scratch.coded);
}

std::unique_ptr<Excerpt> BandExcerpt::narrowed(const Box& window) const {
  auto narrow = std::make_unique<BandExcerpt>(source_, window);
  narrow->header_ = header_;
  narrow->weights_ = weights_;
  const std::vector<NeededLevel> held = needed_for(window_);
  const std::vector<NeededLevel> wanted = needed_for(window);
  const std::int32_t* from = residuals_.data();
  std::vector<std::int32_t>& to = narrow->residuals_;
  for (std::size_t i = 0; i < held.size(); ++i) {
    for (const Part& part : held[i].parts) {
      const Box box = wanted[i].of(part);
      to.resize(to.size() + box.volume());
      copy_between(from, held[i].of(part), to.data() + to.size() - box.volume(), box, box);
      from += held[i].of(part).volume();
    }
  }
  return narrow;
}

void BandExcerpt::decode(const View& out, const Index3& first, Scratch& scratch) const {
  const std::size_t word = word_bytes(header_.lattice);
  const std::int32_t* next = residuals_.data();
  View coarser = packed_view(scratch.slice.reserve(word), {{}, {1, 1, 1}}, word);
  std::memset(coarser.first, 0, word);
  for (const NeededLevel& needed : needed_for(window_)) {
    // A piece of the level is decoded as if it were all. What is wrong at its ends is not needed.
    Box piece;
    for (const Box& band : needed.bands) piece = hull(piece, band);
    Box fine;
    for (int axis = 0; axis < 3; ++axis) {
      fine.lo[axis] = 2 * (piece.lo[axis] &= ~1);
      fine.hi[axis] =
          std::min(2 * piece.hi[axis], size_at_level(source_.size, needed.number)[axis]);
    }
    Level level{source_.type, header_.lattice, needed.number, header_.order, Layout(fine.size())};
    level.take_memory(scratch);
    const View band = level.coarse_view();
    copy_box(coarser, {band.first, piece.lo, band.strides}, needed.bands[0], word);

    for (const Part& part : parts_of(source_, header_, level)) {
      const Box all = part.within(shifted({{}, level.layout.size_of_band(part.band)}, piece.lo));
      auto* spread = scratch.high_residuals.reserve<std::int32_t>(all.volume());
      std::fill_n(spread, all.volume(), 0);
      copy_between(next, needed.of(part), spread, all, needed.of(part));
      next += needed.of(part).volume();
      auto* const residuals = scratch.residuals.reserve<std::int32_t>(all.volume());
      std::int32_t* listed = residuals;
      for_each_strip(level.layout, part, [&](std::int64_t start, std::int64_t length) {
        listed = std::copy_n(spread + start, length, listed);
      });
      decode_part(level, part, weights_[needed.number][part], residuals);
    }
    if (needed.number == 0) {
      return join_samples(level, shifted(window_, negated(fine.lo)),
                          {out.at(first), {}, out.strides}, scratch.slice);
    }
    coarser = packed_view(scratch.slice.reserve(fine.volume() * word), {{}, fine.size()}, word);
    join_points(level, coarser);
    coarser.corner = fine.lo;
  }
}

}  // namespace wavepatch::detail::bands
