#include "core/codec/bands.hpp"
#include "core/codec/bands/header.hpp"
#include "core/codec/bands/interleaving.hpp"
#include "core/codec/bands/prediction.hpp"
#include "core/codec/entropy/residuals.hpp"
#include "core/codec/exceptions.hpp"

namespace wavepatch::detail {
namespace bands {
namespace {

/// Puts a level's points into `work` just as the next finer level has them in its band 0.
void keep_points(const Level& level, const PatchShape& shape, const MethodHeader& header,
                 Buffer& work) {
  const Level finer = level_of(shape, header, level.number - 1);
  const auto word = static_cast<std::int64_t>(word_bytes(header.lattice));
  const Index3& strides = finer.layout.strides;
  join_points(level, {work.reserve(finer.layout.band_stride * word),
                      {},
                      {word, strides[1] * word, strides[2] * word}});
}

void hand_over(const Level& level, const Destination& destination, Scratch& scratch) {
  const std::size_t width = size_of(level.type);
  if (const auto rows = destination.packed_rows()) {
    return join_samples(level, rows->box, rows->view, scratch.flags);
  }
  constexpr std::int64_t kSliceSamples = 4096;
  const Index3 size = level.layout.fine;
  const std::int64_t most = std::max<std::int64_t>(kSliceSamples / size[0], 1);
  const View slice = packed_view(scratch.slice.reserve(most * size[0] * width), {{}, size}, width);
  for (std::int64_t z = 0; z < size[2]; ++z) {
    for (std::int64_t y = 0; y < size[1]; y += most) {
      const Box rows{{0, y, z}, {size[0], std::min(y + most, size[1]), z + 1}};
      join_samples(level, rows, slice, scratch.flags);
      destination.copy(slice.first, (y + z * size[1]) * size[0], rows.volume());
    }
  }
}

void give_samples(const Level& level, const LevelInput& input, DecodedComponent& out,
                  Scratch& scratch) {
  if (input.destination != nullptr) return hand_over(level, *input.destination, scratch);
  out.is_patched = level.number > 0;
  const Box all{{}, level.layout.fine};
  const std::size_t width = size_of(level.type);
  std::byte* samples = (out.is_patched ? out.patched : out.work).reserve(all.volume() * width);
  join_samples(level, all, packed_view(samples, all, width), scratch.flags);
}

}  // namespace
}  // namespace bands

void decode_bands(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                  Scratch& scratch) {
  using namespace bands;
  const PatchShape& shape = input.shape;
  if (input.coarser == nullptr) get_header(in, shape.type, out.header);
  const MethodHeader& header = out.header;
  const std::size_t word = word_bytes(header.lattice);
  const bool is_empty = input.coarser != nullptr && in.done();
  std::optional<ResidualReader> reader;
  const Buffer* coarser = input.coarser != nullptr ? &input.coarser->work : nullptr;
  for (int number = first_level_in_stream(shape, input.level); number >= input.level; --number) {
    Level level = level_of(shape, header, number);
    level.take_memory(scratch);
    if (coarser == nullptr) {
      std::memset(level.coarse_view().first, 0, word);
    } else {
      std::memcpy(level.coarse_view().first, coarser->data(), level.layout.band_stride * word);
    }
    const std::vector<Part> parts = parts_of(shape, header, level);
    LevelWeights weights;
    if (is_tuned(shape, number) && !is_empty) weights.get(in, parts);
    if (!reader && !is_empty)
      reader.emplace(in, residuals_in_stream(shape, input.level), scratch.coded);
    for (const Part& part : parts) {
      auto* residuals = scratch.residuals.reserve<std::int32_t>(volume(part.size));
      if (reader) {
        reader->take(residuals, volume(part.size));
      } else {
        std::fill_n(residuals, volume(part.size), 0);
      }
      decode_part(level, part, weights[part], residuals);
    }
    if (number > input.level || (number > 0 && input.destination == nullptr)) {
      keep_points(level, shape, header, out.work);
      coarser = &out.work;
    }
    if (number == input.level) give_samples(level, input, out, scratch);
  }
  if (!is_empty) apply_exceptions(in, input, out, scratch);
}

}  // namespace wavepatch::detail
