#include "writer/patches/encode.hpp"

#include "core/codec/magnitudes.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/stopwatch.hpp"
#include "writer/patches/original_patches.hpp"
#include "writer/patches/patch_exchange.hpp"

namespace wavepatch::detail {
namespace {

using Job = PatchExchange::Arrival;

/// Nobody reads the gaps of a sparse array. A 0 there would widen the range of integers, so they
/// repeat a real sample.
void hide_gaps(const View& patch, const Box& box, const std::vector<RankBox>& pieces,
               std::size_t width) {
  SampleBits sample = 0;
  std::memcpy(&sample, patch.at(pieces[0].box.lo), width);
  std::vector<Box> boxes;
  boxes.reserve(pieces.size());
  for (const RankBox& piece : pieces) boxes.push_back(piece.box);
  for (const Box& gap : cover_of(box, std::move(boxes)).uncovered)
    fill_box(sample, patch, gap, width);
}

/// Whether a stored patch decodes to the very samples in `scratch`.
bool has_samples(const PatchShape& shape, int components, const EncodedPatch& stored,
                 Scratch& scratch) {
  std::array<DecodedLevel, 2> levels;
  for (DecodedLevel& level : levels) level.components.resize(components);
  const DecodedLevel* decoded = nullptr;
  for (int level = shape.base_level; level >= 0; --level) {
    decode_level(shape, stored.chunks.at(level), decoded, levels[level % 2], scratch);
    decoded = &levels[level % 2];
  }
  for (int c = 0; c < components; ++c) {
    if (std::memcmp(levels[0].components[c].samples(), scratch.components[c].data(),
                    shape.samples(0) * size_of(shape.type)) != 0) {
      return false;
    }
  }
  return true;
}

/// Encodes the samples in `scratch` exactly, whatever the windows hold. Excerpts see to that
/// themselves.
EncodedPatch encode_copy(const PatchShape& shape, const FieldInfo& info, const FieldWork& field,
                         const OriginalPatches::Found& original, Scratch& scratch) {
  if (!original.is_uncut ||
      !has_samples(shape, info.components, *original.windows.at(0).patch, scratch)) {
    EncodedPatch patch = encode_patch(shape, info.codec, field.tolerances, scratch);
    if (!original.windows.empty() && info.codec != Codec::none)
      shrink_to_excerpts(shape, info.components, original.windows, scratch, patch);
    return patch;
  }
  // The stored ranges are of the values that were first written, which may reach a little further.
  EncodedPatch patch{original.windows.at(0).patch->chunks, {}, {}, {}};
  std::vector<const std::byte*> components;
  for (int c = 0; c < info.components; ++c) {
    patch.ranges.push_back(scan_range(info.type,
                                      components.emplace_back(scratch.components[c].data()),
                                      shape.samples(0), shape.fill));
  }
  if (info.components > 1) {
    patch.ranges.push_back(magnitude_range(info.type, components, shape.samples(0), shape.fill,
                                           patch.ranges, scratch.stages[0]));
  }
  return patch;
}

class Encoder {
 public:
  Encoder(const Ranks& ranks, PartWork& work, const WriteOptions& options, PatchKeeper& keeper,
          StepProgress& progress)
      : ranks_(ranks), work_(work), options_(options), keeper_(keeper), progress_(progress) {}

  double run() {
    std::size_t buffer_bytes = 0;
    ranks_.all_do([&] {
      for (const FieldWork& field : work_.fields) {
        buffer_bytes = std::max(buffer_bytes,
                                PatchExchange::buffer_needed(work_, field, options_.buffer_bytes));
      }
      buffer_.reserve(buffer_bytes);
      scratch_.resize(threads_or_all(options_.threads));
    });
    for (FieldWork& field : work_.fields) {
      if (field.is_moved) {
        failure_.guard([&] { move_field(field); });
      } else {
        encode_field(field, {buffer_.data(), buffer_bytes});
      }
    }
    ranks_.agree(failure_);
    return seconds_;
  }

 private:
  /// Enough to keep the threads busy, and few enough to look after the messages often.
  [[nodiscard]] std::size_t batch_size(const FieldWork& field) const {
    const std::size_t patch_bytes = work_.patches(field).most_samples() * work_.tuple_bytes(field);
    const std::size_t threads = scratch_.size();
    // Threads wait for each other at the end of a batch. A long one costs no memory if all its
    // samples are the caller's.
    const bool is_at_hand = field.plan->exchanged.empty() && !field.is_on_demand() && !field.stored;
    const std::size_t bytes = threads == 1 ? 1 << 20 : is_at_hand ? 32 << 20 : 4 << 20;
    return threads * std::clamp<std::size_t>(bytes / patch_bytes, 1, 256);
  }

  void keep(FieldWork& field, std::int32_t patch, EncodedPatch encoded, bool may_spill) {
    const HeldPatch& held = field.encoded[patch] = keeper_.keep(std::move(encoded), may_spill);
    const std::int64_t samples = work_.patches(field).box(patch).volume();
    progress_.encoded(static_cast<double>(samples * work_.tuple_bytes(field)),
                      static_cast<double>(held.bytes()));
  }

  void move_field(FieldWork& field) {
    OriginalPatches(work_, field).read_own([&](std::int32_t patch, EncodedPatch chunks) {
      keep(field, patch, std::move(chunks), true);
    });
  }

  void encode_field(FieldWork& field, std::span<std::byte> buffer) {
    may_spill_ = field.is_on_demand();
    originals_.reset();
    if (field.stored) originals_.emplace(work_, field);
    PatchExchange exchange(ranks_, work_, field, buffer, failure_);
    const std::vector<PatchTask>& local = field.plan->local;
    const std::size_t wanted = batch_size(field);
    for (auto next = local.begin(); next != local.end() || !exchange.done();) {
      const std::vector<Job> arrivals = exchange.advance(next == local.end());
      std::vector<Job> jobs = arrivals;
      while (jobs.size() < wanted && next != local.end()) jobs.push_back({&*next++, nullptr, 0});
      for (std::span<const Job> rest = jobs; !rest.empty();) {
        const std::size_t count = std::min(wanted, rest.size());
        failure_.guard([&] { encode_batch(field, rest.first(count)); });
        rest = rest.subspan(count);
      }
      for (const Job& arrival : arrivals) exchange.release(arrival);
    }
  }

  /// The caller's sources run on the caller's thread, so their pieces are fetched ahead.
  void fetch_from_sources(const FieldWork& field, const PatchTask& task, Buffer& fetched) const {
    std::byte* out = nullptr;
    for (const RankBox& piece : task.pieces) {
      if (piece.rank != ranks_.rank() || field.boxes[piece.index].source == nullptr) continue;
      if (out == nullptr) {
        out = fetched.reserve(work_.patches(field).box(task.patch).volume() *
                              work_.tuple_bytes(field));
      }
      pack_piece(field, work_.info(field), piece, out);
      out += piece.box.volume() * work_.tuple_bytes(field);
    }
  }

  void encode_batch(FieldWork& field, std::span<const Job> jobs) {
    if (fetched_.size() < jobs.size()) fetched_.resize(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i)
      fetch_from_sources(field, *jobs[i].task, fetched_[i]);
    std::vector<const PatchTask*> tasks;
    for (const Job& job : jobs) tasks.push_back(job.task);
    const auto originals =
        originals_ ? originals_->read(tasks) : std::vector<OriginalPatches::Found>();

    Stopwatch stopwatch;
    std::vector<EncodedPatch> encoded(jobs.size());
    parallel_for(jobs.size(), static_cast<int>(scratch_.size()), [&](std::size_t i, int worker) {
      const PatchShape shape = assemble(field, jobs[i], fetched_[i], scratch_[worker]);
      const FieldInfo& info = work_.info(field);
      encoded[i] = originals.empty()
                       ? encode_patch(shape, info.codec, field.tolerances, scratch_[worker],
                                      field.valid_ranges, field.bound.pointwise)
                       : encode_copy(shape, info, field, originals[i], scratch_[worker]);
    });
    seconds_ += stopwatch.lap();
    for (std::size_t i = 0; i < jobs.size(); ++i)
      keep(field, jobs[i].task->patch, std::move(encoded[i]), may_spill_);
  }

  /// Puts a patch together in the scratch's component buffers.
  PatchShape assemble(const FieldWork& field, const Job& job, const Buffer& fetched,
                      Scratch& scratch) const {
    const FieldInfo& info = work_.info(field);
    const std::size_t width = size_of(info.type);
    const Box box = work_.patches(field).box(job.task->patch);
    PatchShape shape = shape_of(info, work_.base_level(field));
    shape.size = box.size();
    std::int64_t covered = 0;
    for (const RankBox& piece : job.task->pieces) covered += piece.box.volume();

    for (int c = 0; c < info.components; ++c) {
      const View patch = packed_view(component_buffer(shape, c, scratch), box, width);
      if (covered < box.volume()) fill_box(gap_value(info.type, shape.fill), patch, box, width);
      std::size_t received_bytes = 0;
      std::size_t fetched_bytes = 0;
      for (const RankBox& piece : job.task->pieces) {
        const bool own = piece.rank == ranks_.rank();
        if (own && field.boxes[piece.index].source == nullptr) {
          copy_box(field.boxes[piece.index].views[c], patch, piece.box, width);
          continue;
        }
        std::size_t& offset = own ? fetched_bytes : received_bytes;
        const std::size_t component_bytes = piece.box.volume() * width;
        const std::byte* packed =
            (own ? fetched.data() : job.pieces) + offset + c * component_bytes;
        copy_box(packed_view(packed, piece.box, width), patch, piece.box, width);
        offset += info.components * component_bytes;
      }
      if (covered < box.volume() && !field.allow_gaps && !is_float(info.type) && !shape.fill) {
        hide_gaps(patch, box, job.task->pieces, width);
      }
    }
    return shape;
  }

  const Ranks& ranks_;
  PartWork& work_;
  const WriteOptions& options_;
  PatchKeeper& keeper_;
  StepProgress& progress_;
  Failure failure_;
  Buffer buffer_;
  std::vector<Buffer> fetched_;
  std::vector<Scratch> scratch_;
  double seconds_ = 0;

  // Of the field at hand.
  bool may_spill_ = false;
  std::optional<OriginalPatches> originals_;
};

}  // namespace

double distribute_and_encode(const Ranks& ranks, PartWork& work, const WriteOptions& options,
                             PatchKeeper& keeper, StepProgress& progress) {
  return Encoder(ranks, work, options, keeper, progress).run();
}

}  // namespace wavepatch::detail
