#include "measure/sweep/round_trip.hpp"

#include "core/format/file_index.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::measure {

using namespace detail;

RoundTrip::RoundTrip(const Samples& field, const Survey& survey, const ErrorBound& tolerance,
                     Codec codec, int base_level)
    : field_(field),
      codec_(codec),
      is_lossy_(!tolerance.is_exact() && codec != Codec::none && !survey.has_other_marks),
      shape_(shape_of(is_lossy_ ? field.info() : field.stored(), base_level)) {
  const FieldInfo& info = field.info();
  // The writer gives each part of a complex number a share of the tolerance.
  FieldOptions options{.components = info.components, .codec = codec, .meaning = info.meaning};
  options.set_bound(tolerance);
  const ErrorBound bound = declared_field(declare_field(info.name, info.type, options)).bound;
  if (is_lossy_) shape_.fill = protected_mark(info);
  pointwise_ = is_lossy_ ? bound.pointwise : 0;
  for (const Extremes& component : survey.extremes) {
    valid_ranges_.push_back(component.valid_range());
    tolerances_.push_back(is_lossy_ ? bound.tolerance_for(valid_ranges_.back()) : 0);
  }
  for (DecodedLevel& level : levels_) level.components.resize(info.components);
}

RoundTrip::Result RoundTrip::run(const Box& box, const std::byte* numbers,
                                 const std::byte* values) {
  const DefaultFloatEnvironment environment;
  shape_.size = box.size();
  const int components = field_.info().components;
  const std::size_t bytes = box.volume() * size_of(shape_.type);
  for (int c = 0; c < components; ++c)
    std::memcpy(component_buffer(shape_, c, scratch_), (is_lossy_ ? values : numbers) + c * bytes,
                bytes);
  EncodedPatch patch =
      encode_patch(shape_, codec_, tolerances_, scratch_, valid_ranges_, pointwise_);
  flatten_patch(shape_, tolerances_, valid_ranges_, patch);

  Result result{serialise_ranges(patch.ranges).size()};
  const DecodedLevel* finest = nullptr;
  for (int level = shape_.base_level; level >= 0; --level) {
    const Bytes& chunk = patch.chunks[level];
    const ChunkPlace place{0, static_cast<std::uint32_t>(chunk.size())};
    result.bytes += chunk.size() + serialise_places({&place, 1}).size();
    decode_level(shape_, chunk, finest, levels_[level % 2], scratch_);
    finest = &levels_[level % 2];
  }
  std::byte* decoded = decoded_.reserve(components * bytes);
  for (int c = 0; c < components; ++c)
    std::memcpy(decoded + c * bytes, levels_[0].components[c].samples(), bytes);
  result.values = is_lossy_ ? decoded : field_.as_values(decoded, box, unpacked_);
  return result;
}

}  // namespace wavepatch::measure
