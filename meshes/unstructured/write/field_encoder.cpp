#include "meshes/unstructured/write/field_encoder.hpp"

#include "core/codec/magnitudes.hpp"
#include "meshes/unstructured/value_codec.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/parallel.hpp"
#include "writer/step/reductions.hpp"

namespace wavepatch::detail {
namespace {

/// One field's values on one chunk.
class ChunkValues {
 public:
  void gather(const GivenField& field, const PlannedChunk& chunk) {
    const FieldInfo& info = *(info_ = &field.info());
    const std::vector<std::uint32_t>& sources = chunk.sources[static_cast<int>(info.centering)];
    count_ = std::ssize(sources);
    stride_ = sources.size() * size_of(info.type);
    values_.reserve_about(stride_ * info.components);
    for (int c = 0; c < info.components; ++c) field.gather(c, sources, component(c));
  }

  void drop_hidden(const GivenField& mask, const PlannedChunk& chunk) {
    const Bytes flags = mask.gather(chunk.sources[static_cast<int>(info_->centering)]);
    for (int c = 0; c < info_->components; ++c) {
      count_ = copy_visible(component(c), size_of(info_->type),
                            {reinterpret_cast<const std::uint8_t*>(flags.data()), flags.size()},
                            hiding_bit(info_->centering), component(c));
    }
  }

  [[nodiscard]] std::byte* component(int number) { return values_.data() + number * stride_; }
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// By component, and for several of the magnitude.
  std::vector<Interval> ranges() {
    const std::optional<SampleBits> fill = shape_of(*info_, 0).fill;
    std::vector<Interval> found;
    found.reserve(info_->components + 1);
    std::vector<const std::byte*> components;
    for (int c = 0; c < info_->components; ++c)
      found.push_back(scan_range(info_->type, components.emplace_back(component(c)), count_, fill));
    if (found.size() > 1)
      found.push_back(magnitude_range(info_->type, components, count_, fill, found, squares_));
    return found;
  }

 private:
  const FieldInfo* info_ = nullptr;
  std::int64_t count_ = 0;
  std::size_t stride_ = 0;
  Buffer values_;
  Buffer squares_;
};

/// Completes the field's ranges and tolerances, and returns how to code each component.
std::vector<ValueCoding> survey_field(const Ranks& ranks, const MeshPlan& plan,
                                      const FieldToEncode& field, FieldInfo& info) {
  const std::optional<SampleBits> fill = shape_of(info, 0).fill;
  std::vector<Extremes> extremes(info.components);
  std::vector<Interval> magnitude(1);
  ChunkValues values;
  for (const PlannedChunk& chunk : plan.chunks[0]) {
    values.gather(*field.values, chunk);
    if (field.mask != nullptr) values.drop_hidden(*field.mask, chunk);
    for (int c = 0; c < info.components; ++c)
      extremes[c].scan(info.type, {values.component(c), values.count()}, fill);
    if (info.components > 1) magnitude[0].include(values.ranges().back());
  }
  include_all_ranks(ranks, extremes);
  include_all_ranks(ranks, magnitude);
  info.magnitude_range = magnitude[0];
  std::vector<ValueCoding> codings;
  for (int c = 0; c < info.components; ++c) {
    const Interval valid = extremes[c].valid_range();
    codings.push_back(
        {info.type, field.bound.tolerance_for(valid), fill, valid, field.bound.pointwise});
    info.range.push_back(extremes[c].range());
    info.tolerance[c] = ErrorBound::total(info.tolerance[c], codings[c].tolerance);
  }
  return codings;
}

std::shared_ptr<EncodedChunks> encode_list(std::span<const PlannedChunk> chunks, bool has_ranges,
                                           std::span<const FieldToEncode> fields,
                                           std::span<const std::vector<ValueCoding>> codings,
                                           int threads) {
  struct Encoded {
    Bytes bytes;
    std::vector<Interval> ranges;
  };
  std::vector<Encoded> encoded(chunks.size() * fields.size());
  std::vector<std::pair<ValueCodec, ChunkValues>> workers(threads);
  parallel_for(chunks.size(), threads, [&](std::size_t c, int worker) {
    auto& [codec, values] = workers[worker];
    Neighbourhood neighbourhood(chunks[c].cells);
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const FieldInfo& info = fields[f].values->info();
      Encoded& out = encoded[f * chunks.size() + c];
      values.gather(*fields[f].values, chunks[c]);
      for (int i = 0; i < info.components; ++i)
        codec.encode(codings[f][i], values.component(i), info.centering, neighbourhood, out.bytes);
      if (has_ranges) out.ranges = values.ranges();
    }
  });
  auto streams = std::make_shared<EncodedChunks>();
  for (std::size_t f = 0; f < fields.size(); ++f) {
    EncodedStream& stream = streams->emplace_back(
        EncodedStream{has_ranges ? ranges_per_patch(fields[f].values->info().components) : 0});
    for (Encoded& chunk : std::span(encoded).subspan(f * chunks.size(), chunks.size()))
      stream.add(std::exchange(chunk.bytes, {}), chunk.ranges);
  }
  return streams;
}

}  // namespace

EncodedFields encode_fields(const Ranks& ranks, const MeshPlan& plan,
                            std::span<const FieldToEncode> fields, int threads) {
  EncodedFields encoded;
  if (fields.empty()) return encoded;
  std::vector<std::vector<ValueCoding>> codings;
  for (const FieldToEncode& field : fields) {
    FieldInfo& info = encoded.fields.emplace_back(field.values->info());
    codings.push_back(survey_field(ranks, plan, field, info));
  }
  std::vector<std::uint64_t> bytes(fields.size());
  for (const std::vector<PlannedChunk>& chunks : plan.chunks) {
    const bool is_exact = encoded.lists.empty();
    encoded.lists.push_back({encode_list(chunks, is_exact, fields, codings, threads), 0, is_exact});
    for (std::size_t f = 0; f < fields.size(); ++f)
      bytes[f] += (*encoded.lists.back().streams)[f].bytes.size();
  }
  ranks.sum(bytes);
  for (std::size_t f = 0; f < fields.size(); ++f) encoded.fields[f].stored_bytes = bytes[f];
  return encoded;
}

}  // namespace wavepatch::detail
