#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/codec/destination.hpp"
#include "core/codec/entropy/packer.hpp"
#include "core/codec/passes.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/bytes.hpp"

// What the coding methods share. Each works on one component of one patch.
namespace wavepatch::detail {

struct PatchShape {
  Type type = Type::float32;
  Index3 size{};
  /// This level and all coarser ones share a chunk; each finer level has its own.
  int base_level = 0;
  std::optional<SampleBits> fill{};

  [[nodiscard]] std::int64_t samples(int level) const { return volume(size_at_level(size, level)); }
};

/// The first byte of a component's base stream. A codec picks a method for each component.
enum class Method : std::uint8_t {
  constant,
  plain,
  exact,
  interp,
  wavelet,
  excerpts,
  bands,
  logarithms,
  palette
};

[[noreturn]] inline void reject_method(Method method) {
  fail(ErrorKind::unsupported, "coding method ", static_cast<int>(method),
       " needs a newer wavepatch");
}

/// The values that `bands` decodes to. Point n stands for origin + n * unit, clamped to the range.
struct Lattice {
  /// Whether points take 32 bits, and not 16.
  bool is_wide = false;
  /// How many points a residual of 1 spans at level 0. It is odd.
  std::int32_t bin = 1;
  /// The points that stand for `lowest` and `highest`.
  std::int32_t bottom = 0;
  std::int32_t top = 0;
  double origin = 0;
  double unit = 0;
  double lowest = 0;
  double highest = 0;
};

/// The rest of the base stream's header, as far as finer levels need it.
struct MethodHeader {
  Method method = Method::constant;
  AxisOrder order{0, 1, 2};
  std::uint8_t predictors = 0;
  /// Lossy methods: decoded values are clamped to [lowest, highest].
  double lowest = 0;
  double highest = 0;
  double step = 0;
  int zfp_exponent = 0;
  Lattice lattice{};
  /// Of `logarithms`: the method that the members above belong to, and the range of the samples.
  Method inner_method = Method::constant;
  Interval range{};
  /// Of `palette`: the values that the indices stand for.
  std::shared_ptr<const Bytes> palette{};
};

/// One level of one component.
struct DecodedComponent {
  MethodHeader header;
  /// What the next finer level is decoded from.
  Buffer work;
  /// The samples, where they differ from `work`.
  Buffer patched;
  bool is_patched = false;

  [[nodiscard]] const std::byte* samples() const {
    return is_patched ? patched.data() : work.data();
  }
};

/// By level, from 0 to the base level.
using LevelStreams = std::vector<Bytes>;

inline std::size_t total_size(const LevelStreams& streams) {
  std::size_t size = 0;
  for (const Bytes& stream : streams) size += stream.size();
  return size;
}

/// Memory that one thread reuses from patch to patch.
struct Scratch {
  std::vector<Buffer> components;
  Pyramid pyramid;
  std::array<Buffer, 2> stages;
  Buffer slice;
  Buffer residuals;
  Buffer high_residuals;
  Buffer coded;
  Buffer flags;
  Buffer logarithms;
  Buffer signs;
  Packer packer;
  std::array<DecodedComponent, 2> trial;
};

struct LossyInput {
  const PatchShape& shape;
  const std::byte* samples;  ///< In a Buffer.
  double tolerance;
  /// Not empty. Its ends come back exactly, and so does any sample outside it.
  Interval range;
  /// Some finite samples lie outside the range: markers for missing data, or hidden ones.
  bool has_outliers = false;
};

/// A request to decode one level. `coarser` is null for the base level.
struct LevelInput {
  const PatchShape& shape;
  int level;
  const DecodedComponent* coarser;
  /// If set, the samples go there and not into the DecodedComponent.
  const Destination* destination = nullptr;
};

/// Packs every 2^level-th of a patch's samples into `out`.
inline void take_level(const PatchShape& shape, const std::byte* samples, int level, Buffer& out) {
  const std::size_t width = size_of(shape.type);
  const Box all{{}, shape.size};
  copy_box(subsampled(packed_view(samples, all, width), level),
           packed_view(out.reserve(shape.samples(level) * width), all.at_level(level), width),
           all.at_level(level), width);
}

/// Runs `passes` from the array `start`, through the scratch stages, so that the last writes to
/// `result`. `run(pass, coarse, fine)` does one.
template <class T, class Run>
void run_passes(const std::vector<Pass>& passes, const T* start, Buffer& result, Scratch& scratch,
                const Run& run) {
  if (passes.empty()) *result.reserve<T>(1) = *start;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    Buffer& target = i + 1 == passes.size() ? result : scratch.stages[i % 2];
    T* fine = target.reserve<T>(passes[i].samples_after());
    run(passes[i], start, fine);
    start = fine;
  }
}

/// The same for a decoder, in slices whose residuals and results stay in the nearest cache.
template <class T, class Run>
void decode_passes(const std::vector<Pass>& passes, const T* start, const Destination* destination,
                   Buffer& result, Scratch& scratch, const Run& run) {
  constexpr std::int64_t kSliceSamples = (16 << 10) / sizeof(T);
  if (passes.empty()) *result.reserve<T>(1) = *start;
  if (passes.empty() && destination != nullptr) destination->copy(result.data(), 0, 1);
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const bool last = i + 1 == passes.size();
    const bool hands_over = last && destination != nullptr;
    Buffer& target = last ? result : scratch.stages[i % 2];
    T* whole = hands_over ? nullptr : target.reserve<T>(passes[i].samples_after());
    std::int64_t done = 0;
    for_each_slice(passes[i], kSliceSamples, [&](const Pass& slice) {
      const std::int64_t count = slice.samples_after();
      run(slice, start, hands_over ? scratch.slice.reserve<T>(count) : whole + done);
      if (hands_over) destination->copy(scratch.slice.data(), done, count);
      start += slice.samples_before();
      done += count;
    });
    start = whole;
  }
}

}  // namespace wavepatch::detail
