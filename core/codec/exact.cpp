#include "core/codec/exact.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/codec/exact_kernels.hpp"
#include "core/codec/exact_residuals.hpp"

namespace wavepatch::detail {
namespace {

/// Plain patches grow along x first, so that most samples move in whole rows.
const MethodHeader kPlain{.method = Method::plain, .predictors = 0b111111};

constexpr std::uint8_t kCoded = 1 << 6;

Packing packing_of(const MethodHeader& header) {
  return (header.predictors & kCoded) != 0 ? Packing::coded : Packing::planes;
}

Predictor predictor_of(const MethodHeader& header, int axis) {
  return static_cast<Predictor>(header.predictors >> (2 * axis) & 3);
}

/// Minus the sum of n log2 n over the counts of each byte value in each plane: the smaller, the
/// better they compress. Unlike the residuals' size, this sees low bits that never change.
template <class Model, Predictor kPredictor, class Word>
double plane_cost(const Word* samples, const std::vector<std::int64_t>& places,
                  std::int64_t reach) {
  std::array<std::array<std::uint16_t, 256>, sizeof(Word)> counts{};
  for (const std::int64_t at : places) {
    const Word residual = zigzag_word(
        Model::template residual<kPredictor>(samples[at], samples + at - reach, 2 * reach));
    for (std::size_t b = 0; b < sizeof(Word); ++b) ++counts[b][residual >> (8 * b) & 0xff];
  }
  std::int64_t sum = 0;
  for (const auto& plane : counts) {
    // A float's bits are a rough logarithm that is the same on every machine.
    for (const std::int32_t n : plane) {
      sum += n * ((std::bit_cast<std::int32_t>(static_cast<float>(n)) >> 15) - (127 << 8));
    }
  }
  return -static_cast<double>(sum);
}

MethodHeader tune(const PatchShape& shape, const std::byte* bytes) {
  MethodHeader header{.method = Method::exact};
  std::array<double, 3> axis_costs{};
  with_exact_model(shape.type, [&]<class Model, class Word>(Model /*model*/, Word /*zero*/) {
    const auto* samples = reinterpret_cast<const Word*>(bytes);
    const std::int64_t count = std::clamp<std::int64_t>(shape.samples(0) / 128, 128, 512);
    for (int axis = 0; axis < 3; ++axis) {
      std::int64_t reach = 0;
      const auto places = probe_places(shape.size, axis, 0, count, reach);
      const std::array costs{plane_cost<Model, Predictor::previous>(samples, places, reach),
                             plane_cost<Model, Predictor::linear>(samples, places, reach),
                             plane_cost<Model, Predictor::cubic>(samples, places, reach)};
      const auto best =
          places.empty() ? costs.begin() + 1 : std::min_element(costs.begin(), costs.end());
      header.predictors |= (best - costs.begin()) << (2 * axis);
      axis_costs[axis] = *best;
    }
  });
  header.order = order_by_cost(axis_costs);
  return header;
}

}  // namespace

void encode_exact(Method method, const PatchShape& shape, const std::byte* samples,
                  LevelStreams& streams, Scratch& scratch) {
  const std::size_t width = size_of(shape.type);
  MethodHeader header = method == Method::plain ? kPlain : tune(shape, samples);
  scratch.pyramid.build(samples, width, shape.size, header.order);
  // From the finest level, which has the most to say about the packing.
  std::size_t passes_left = passes_of(shape.size, 0, 0, header.order).size();
  for (int level = 0; level <= shape.base_level; ++level) {
    const std::vector<Pass> passes = passes_of(shape.size, level, shape.base_level, header.order);
    const std::size_t count = samples_added(passes);
    std::byte* residuals = scratch.residuals.reserve(count * width);
    std::byte* next = residuals;
    std::size_t stage = passes_left -= passes.size();
    for (const Pass& pass : passes) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): encoding only reads it.
      auto* fine = const_cast<std::byte*>(scratch.pyramid.after(stage + 1));
      encode_pass({pass, shape.type, predictor_of(header, pass.axis),
                   scratch.pyramid.after(stage++), fine, next});
      next += pass.added() * width;
    }
    if (level == 0 && method == Method::exact &&
        choose_packing(residuals, count, width, scratch) == Packing::coded) {
      header.predictors |= kCoded;
    }
    Bytes& stream = streams[level];
    if (level == shape.base_level) {
      put(stream, method);
      if (method == Method::exact)
        put(stream, std::array{order_code(header.order), header.predictors});
      put_bytes(stream, samples, width);
    }
    if (method == Method::plain) {
      put_bytes(stream, residuals, count * width);
    } else {
      put_words(stream, packing_of(header), residuals, count, width, scratch);
    }
  }
}

void decode_exact(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                  Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const std::size_t width = size_of(shape.type);
  MethodHeader& header = out.header;
  if (input.coarser == nullptr) {
    if (header.method == Method::plain) {
      header = kPlain;
    } else {
      header.order = order_from_code(in.get<std::uint8_t>());
      header.predictors = in.get<std::uint8_t>();
    }
    std::memcpy(scratch.flags.reserve(width), in.take(width).data(), width);
  }

  const auto passes = passes_of(shape.size, input.level, shape.base_level, header.order);
  const std::size_t count = samples_added(passes);
  const Buffer& start = input.coarser != nullptr ? input.coarser->work : scratch.flags;
  const auto run = [&](const auto& next_residuals) {
    with_width(width, [&]<class Word>(Word /*zero*/) {
      decode_passes(passes, start.data<Word>(), input.destination, out.work, scratch,
                    [&](const Pass& pass, const Word* coarse, Word* fine) {
                      decode_pass({pass, shape.type, predictor_of(header, pass.axis), coarse, fine,
                                   next_residuals(pass.added())});
                    });
    });
  };
  if (header.method == Method::plain) {
    return run([&](std::size_t wanted) {
      std::byte* words = scratch.residuals.reserve(wanted * width);
      std::copy_n(in.take(wanted * width).begin(), wanted * width, words);
      return words;
    });
  }
  WordReader words(in, packing_of(header), count, width, scratch);
  run([&](std::size_t wanted) { return words.take(wanted); });
}

}  // namespace wavepatch::detail
