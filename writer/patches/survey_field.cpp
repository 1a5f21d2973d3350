#include "writer/patches/survey_field.hpp"

#include <algorithm>

#include "core/codec/magnitudes.hpp"
#include "wavepatch/support/interruption.hpp"
#include "writer/patches/patch_exchange.hpp"

namespace wavepatch::detail {
namespace {

/// False if the samples do not lie in rows that are long enough to scan where they are.
bool scan_in_place(const LocalBox& own, const PatchShape& shape, Extremes* extremes) {
  constexpr std::int64_t kShortestRow = 16;
  const Index3 size = own.box.size();
  const Index3 packed = packed_strides(size, size_of(shape.type));
  const auto has_rows = [&](const ConstView& view) { return view.strides[0] == packed[0]; };
  if (own.source != nullptr || !is_float(shape.type) || size[0] < kShortestRow ||
      !std::ranges::all_of(own.views, has_rows)) {
    return false;
  }
  for (const ConstView& view : own.views) {
    for (std::int64_t z = own.box.lo[2]; z < own.box.hi[2]; ++z) {
      check_interruption();
      const std::byte* first = view.at({own.box.lo[0], own.box.lo[1], z});
      extremes->scan(shape.type,
                     view.strides[1] == packed[1]
                         ? SampleRows{first, size[0] * size[1]}
                         : SampleRows{first, size[0], size[1], view.strides[1]},
                     shape.fill);
    }
    ++extremes;
  }
  return true;
}

/// By box, whether it has been scanned in place. One that has lost a shared face has to go by its
/// pieces, so that the face does not count.
std::vector<bool> scan_whole_boxes(const FieldWork& field, const PatchShape& shape, int rank,
                                   Extremes* extremes) {
  std::vector<std::int64_t> supplied(field.boxes.size());
  for_each_own_piece(field, rank, [&](std::int32_t /*patch*/, const RankBox& piece) {
    supplied[piece.index] += piece.box.volume();
  });
  std::vector<bool> scanned(supplied.size());
  for (std::size_t i = 0; i < supplied.size(); ++i) {
    scanned[i] = supplied[i] > 0 && supplied[i] == field.boxes[i].box.volume() &&
                 scan_in_place(field.boxes[i], shape, extremes);
  }
  return scanned;
}

}  // namespace

FieldSurvey survey_field(const PartWork& work, const FieldWork& field, const HiddenSamples* mask,
                         int rank, StepProgress& progress) {
  const FieldInfo& info = work.info(field);
  const PatchShape shape = shape_of(info, 0);
  const std::size_t width = size_of(info.type);
  FieldSurvey survey{std::vector<Extremes>(info.components)};
  const std::vector<bool> scanned =
      mask == nullptr ? scan_whole_boxes(field, shape, rank, survey.components.data())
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
