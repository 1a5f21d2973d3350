#include "writer/patches/survey_field.hpp"

#include <algorithm>

#include "core/codec/magnitudes.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/parallel.hpp"
#include "writer/patches/patch_exchange.hpp"

namespace wavepatch::detail {
namespace {

/// Whether the samples lie in rows that are long enough to scan where they are.
bool suits_scan_in_place(const LocalBox& own, Type type) {
  constexpr std::int64_t kShortestRow = 16;
  const auto has_rows = [&](const ConstView& view) {
    return view.strides[0] == static_cast<std::int64_t>(size_of(type));
  };
  return own.source == nullptr && is_float(type) && own.box.size()[0] >= kShortestRow &&
         std::ranges::all_of(own.views, has_rows);
}

/// Some rows of one plane of a box.
struct Stripe {
  const LocalBox* own;
  Index3 first;
  std::int64_t rows;

  void scan(const PatchShape& shape, Extremes* extremes) const {
    const std::int64_t length = own->box.size()[0];
    for (const ConstView& view : own->views) {
      const bool is_packed = view.strides[1] == length * view.strides[0];
      extremes++->scan(shape.type,
                       is_packed ? SampleRows{view.at(first), length * rows}
                                 : SampleRows{view.at(first), length, rows, view.strides[1]},
                       shape.fill);
    }
  }
};

/// By box, whether it has been scanned in place. One that has lost a shared face has to go by its
/// pieces, so that the face does not count.
std::vector<bool> scan_whole_boxes(const FieldWork& field, const PatchShape& shape, int rank,
                                   int threads, std::vector<Extremes>& extremes) {
  constexpr std::int64_t kSamplesPerStripe = 1 << 18;
  std::vector<std::int64_t> supplied(field.boxes.size());
  for_each_own_piece(field, rank, [&](std::int32_t /*patch*/, const RankBox& piece) {
    supplied[piece.index] += piece.box.volume();
  });
  std::vector<bool> scanned(supplied.size());
  std::vector<Stripe> stripes;
  for (std::size_t i = 0; i < supplied.size(); ++i) {
    const auto& [lo, hi] = field.boxes[i].box;
    scanned[i] = supplied[i] > 0 && supplied[i] == field.boxes[i].box.volume() &&
                 suits_scan_in_place(field.boxes[i], shape.type);
    for (std::int64_t z = lo[2]; scanned[i] && z < hi[2]; ++z) {
      const std::int64_t rows = std::max<std::int64_t>(kSamplesPerStripe / (hi[0] - lo[0]), 1);
      for (std::int64_t y = lo[1]; y < hi[1]; y += rows)
        stripes.push_back({&field.boxes[i], {lo[0], y, z}, std::min(rows, hi[1] - y)});
    }
  }
  std::vector by_worker(threads, extremes);
  parallel_for(stripes.size(), threads, [&](std::size_t i, int worker) {
    stripes[i].scan(shape, by_worker[worker].data());
  });
  for (const std::vector<Extremes>& found : by_worker) {
    for (std::size_t c = 0; c < extremes.size(); ++c) extremes[c].include(found[c]);
  }
  return scanned;
}

}  // namespace

FieldSurvey survey_field(const PartWork& work, const FieldWork& field, const HiddenSamples* mask,
                         int rank, int threads, StepProgress& progress) {
  const FieldInfo& info = work.info(field);
  const PatchShape shape = shape_of(info, 0);
  const std::size_t width = size_of(info.type);
  FieldSurvey survey{std::vector<Extremes>(info.components)};
  const std::vector<bool> scanned =
      mask == nullptr ? scan_whole_boxes(field, shape, rank, threads, survey.components)
                      : std::vector<bool>(field.boxes.size());
  Buffer buffer;
  Buffer squares;
  std::vector<const std::byte*> components(info.components);
  std::vector<Interval> ranges(info.components);
  for_each_own_piece(field, rank, [&](std::int32_t patch, const RankBox& piece) {
    if (scanned[piece.index]) return;
    check_interruption();
    const std::int64_t count = piece.box.volume();
    std::byte* samples = buffer.reserve(count * work.tuple_bytes(field));
    pack_piece(field, info, piece, samples);
    if (field.bound.relative > 0 && field.boxes[piece.index].source != nullptr)
      progress.surveyed(static_cast<double>(count * work.tuple_bytes(field)));
    const auto hidden =
        mask != nullptr ? mask->flags(patch, piece.box) : std::vector<std::uint8_t>();
    std::int64_t visible = count;
    for (int c = 0; c < info.components; ++c, samples += count * width) {
      if (!hidden.empty()) visible = copy_visible(samples, width, hidden, 1, samples);
      survey.components[c].scan(info.type, {samples, visible}, shape.fill);
      components[c] = samples;
      ranges[c] = survey.components[c].range();
    }
    survey.hidden += count - visible;
    if (mask != nullptr && info.components > 1) {
      survey.magnitude_range.include(
          magnitude_range(info.type, components, visible, shape.fill, ranges, squares));
    }
  });
  return survey;
}

}  // namespace wavepatch::detail
