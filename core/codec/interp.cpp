#include "core/codec/interp.hpp"

#include "core/codec/bound.hpp"
#include "core/codec/entropy/residuals.hpp"
#include "core/codec/exceptions.hpp"
#include "core/codec/interp_job.hpp"
#include "core/codec/scan.hpp"

namespace wavepatch::detail {
namespace {

/// All the residuals of a level, and how far the passes have got through them.
class ResidualLists {
 public:
  ResidualLists(std::int64_t count, bool split, Scratch& scratch)
      : count_(count),
        low_(scratch.residuals.reserve<std::int32_t>(count)),
        high_(split ? scratch.high_residuals.reserve<std::int32_t>(count) : nullptr) {}

  void put(Bytes& out, Buffer& scratch) {
    put_residuals(out, low_, count_, scratch);
    if (high_ != nullptr) put_residuals(out, high_, count_, scratch);
  }

  void get(ByteReader& in, Buffer& scratch) {
    get_residuals(in, low_, count_, scratch);
    if (high_ != nullptr) get_residuals(in, high_, count_, scratch);
  }

  template <class T>
  void lend_to(InterpPass<T>& job) {
    job.residuals = low_ + done_;
    job.high_residuals = high_ != nullptr ? high_ + done_ : nullptr;
    done_ += job.pass.added();
  }

 private:
  std::int64_t count_;
  std::int32_t* low_;
  std::int32_t* high_;
  std::int64_t done_ = 0;
};

/// Whether every sample that needs care would show as a miss.
template <class T>
bool suits_quick_passes(const MethodHeader& header, const Bound<T>& bound) {
  const double margin = 2.0 * bound.tolerance;
  const bool fill_is_near =
      bound.fill >= header.lowest - margin && bound.fill <= header.highest + margin;
  const bool may_overflow = bound.largest_magnitude() > Bound<T>::kLargest / 16;
  return !fill_is_near && !bound.has_outliers && !may_overflow &&
         largest_residual(header) < kQuickResidualLimit;
}

template <class T>
std::int64_t encode(const LossyInput& input, LevelStreams& streams, Scratch& scratch) {
  const PatchShape& shape = input.shape;
  const Bound<T> bound(input);
  const T* samples = reinterpret_cast<const T*>(input.samples);
  const MethodHeader header = tune_interp(samples, shape.size, bound);
  const T root = choose_root(samples[0], bound);
  Bytes& base = streams[shape.base_level];
  put(base, Method::interp);
  put(base, order_code(header.order));
  put(base, header.predictors);
  put(base, std::array<T, 4>{bound.lowest, bound.highest, static_cast<T>(header.step), root});

  scratch.pyramid.build(input.samples, sizeof(T), shape.size, header.order);
  T* coarser = scratch.trial[(shape.base_level + 1) % 2].work.reserve<T>(1);
  *coarser = root;
  // Each level lists the exceptions of the coarser ones again, so this never turns false.
  std::uint8_t root_missed = 0;
  flag_misses(samples, &root, 1, bound, &root_missed);
  bool missed = root_missed != 0;
  const bool quick = suits_quick_passes(header, bound);
  std::size_t passes_done = 0;
  std::int64_t exceptions = 0;
  for (int level = shape.base_level; level >= 0; --level) {
    const std::vector<Pass> passes = passes_of(shape.size, level, shape.base_level, header.order);
    ResidualLists residuals(samples_added(passes), splits_residuals<T>(header), scratch);
    Buffer& decoded = scratch.trial[level % 2].work;
    run_passes(passes, coarser, decoded, scratch, [&](const Pass& pass, const T* coarse, T* fine) {
      InterpPass<T> job = job_for(header, pass, coarse, fine);
      residuals.lend_to(job);
      job.original = scratch.pyramid.after<T>(++passes_done);
      job.tolerance = bound.tolerance;
      job.fill = bound.fill;
      job.end_reach = pass.level > 0 ? end_reach(bound) : 0;
      if (quick && !missed) {
        InterpPass<T> attempt = job;
        attempt.quick = true;
        // Only a search for exceptions reads the result of the last pass.
        if (pass.samples_after() == shape.samples(0)) attempt.fine = nullptr;
        if (!encode_pass(attempt)) return;
      }
      missed = encode_pass(job) || missed;
    });
    coarser = decoded.data<T>();
    residuals.put(streams[level], scratch.coded);

    const std::int64_t count = shape.samples(level);
    std::uint8_t* flags = missed ? scratch.flags.reserve<std::uint8_t>(count) : nullptr;
    if (missed) flag_misses(scratch.pyramid.after<T>(passes_done), coarser, count, bound, flags);
    exceptions = put_exceptions(streams[level], scratch.pyramid.after(passes_done), flags, count,
                                sizeof(T), scratch);
    if (all_zero(streams[level])) streams[level].clear();
  }
  return exceptions;
}

template <class T>
void decode(const LevelInput& input, ByteReader& in, DecodedComponent& out, Scratch& scratch) {
  MethodHeader& header = out.header;
  const T* coarser = nullptr;
  if (input.coarser != nullptr) {
    coarser = input.coarser->work.data<T>();
  } else {
    header.order = order_from_code(in.get<std::uint8_t>());
    header.predictors = in.get<std::uint8_t>();
    header.lowest = in.get<T>();
    header.highest = in.get<T>();
    header.step = in.get<T>();
    coarser = &(*scratch.flags.reserve<T>(1) = in.get<T>());
  }
  const auto passes =
      passes_of(input.shape.size, input.level, input.shape.base_level, header.order);
  const auto run = [&](const auto& supply_residuals) {
    decode_passes(passes, coarser, input.destination, out.work, scratch,
                  [&](const Pass& pass, const T* coarse, T* fine) {
                    InterpPass<T> job = job_for(header, pass, coarse, fine);
                    supply_residuals(job);
                    decode_pass(job);
                  });
  };
  if (input.coarser != nullptr && in.done()) {
    return run([&](InterpPass<T>& job) {
      job.residuals = scratch.residuals.reserve<std::int32_t>(job.pass.added());
      std::fill_n(job.residuals, job.pass.added(), 0);
    });
  }
  if (splits_residuals<T>(header)) {
    // The second list starts where the first ends, which only decoding it tells.
    ResidualLists residuals(samples_added(passes), true, scratch);
    residuals.get(in, scratch.coded);
    run([&](InterpPass<T>& job) { residuals.lend_to(job); });
  } else {
    ResidualReader residuals(in, samples_added(passes), scratch.coded);
    run([&](InterpPass<T>& job) {
      job.residuals = scratch.residuals.reserve<std::int32_t>(job.pass.added());
      residuals.take(job.residuals, job.pass.added());
    });
  }
  apply_exceptions(in, input, out, scratch);
}

}  // namespace

std::int64_t encode_interp(const LossyInput& input, LevelStreams& streams, Scratch& scratch) {
  return with_float(input.shape.type,
                    [&]<class T>(T /*zero*/) { return encode<T>(input, streams, scratch); });
}

void decode_interp(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                   Scratch& scratch) {
  with_float(input.shape.type, [&]<class T>(T /*zero*/) { decode<T>(input, in, out, scratch); });
}

}  // namespace wavepatch::detail
