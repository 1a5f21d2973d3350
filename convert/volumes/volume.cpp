#include "convert/volumes/volume.hpp"

#include <cmath>

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::uint64_t value_count(const Volume& volume) {
  return Box{{}, volume.layout.size}.volume() * volume.layout.components;
}

std::uint64_t sample_bytes_of(const Volume& volume) {
  return value_count(volume) * size_of(volume.layout.type);
}

[[noreturn]] void reject_count(const Volume& volume, double values, std::string_view advice = {}) {
  reject(quote_path(volume.data_file), " has ",
         values == std::trunc(values) ? concat(static_cast<std::uint64_t>(values)) : concat(values),
         " values of ", volume.layout.type, ", but the header describes ", value_count(volume),
         advice);
}

/// Where the samples start among `present` decoded bytes. Throws if those are too few.
std::uint64_t start_of_samples(const Volume& volume, std::uint64_t present) {
  const std::uint64_t others = volume.skip < 0 ? -1 - volume.skip : volume.skip;
  const std::uint64_t left = present - std::min(present, others);
  if (left < sample_bytes_of(volume)) {
    reject_count(volume,
                 static_cast<double>(left) / static_cast<double>(size_of(volume.layout.type)));
  }
  return volume.skip < 0 ? left - sample_bytes_of(volume) : others;
}

bool is_white_space(ByteSpan bytes) {
  return trimmed(text_of(bytes)).empty();
}

/// Teem and ITK ignore whatever follows the samples. But more than a line end is likelier to come
/// from a wrong size or type, or from a header that has shifted every sample.
[[noreturn]] void reject_excess(const Volume& volume, std::uint64_t present) {
  reject_count(
      volume, static_cast<double>(present) / static_cast<double>(size_of(volume.layout.type)),
      concat("; if the samples come first and the rest is other data, say so with the line ",
             quote(volume.skip_nothing)));
}

FileArray open_raw_volume(const Volume& volume, const std::shared_ptr<const File>& file) {
  constexpr std::uint64_t kMostWhiteSpace = 4096;
  FileArray array{file, volume.layout};
  const std::uint64_t size = file->size();
  const std::uint64_t present = size - std::min(size, volume.layout.header_bytes);
  array.layout.header_bytes += start_of_samples(volume, present);
  if (volume.may_hold_more) return array;
  const std::uint64_t end = array.layout.header_bytes + sample_bytes_of(volume);
  Bytes rest(std::min(size - end, kMostWhiteSpace));
  file->read(end, rest);
  if (size - end > kMostWhiteSpace || !is_white_space(rest)) reject_excess(volume, present);
  return array;
}

void inflate_volume(const Volume& volume, const File& file, const ByteSink& sink) {
  const std::uint64_t offset = volume.layout.header_bytes;
  const std::uint64_t start =
      volume.skip >= 0
          ? volume.skip
          : start_of_samples(volume, inflate_samples(file, offset, [](std::uint64_t, ByteSpan) {}));
  const std::uint64_t end = start + sample_bytes_of(volume);
  bool has_excess = false;
  const std::uint64_t present =
      inflate_samples(file, offset, [&](std::uint64_t at, ByteSpan bytes) {
        const auto place = [&](std::uint64_t of) {
          return std::clamp(of, at, at + bytes.size()) - at;
        };
        if (place(start) < place(end)) {
          sink(at + place(start) - start, bytes.first(place(end)).subspan(place(start)));
        }
        has_excess = has_excess || !is_white_space(bytes.subspan(place(end)));
      });
  start_of_samples(volume, present);
  if (has_excess && !volume.may_hold_more) reject_excess(volume, present);
}

}  // namespace

void Volume::set_shape(std::span<const std::int64_t> sizes, std::int64_t components) {
  std::copy(sizes.begin(), sizes.end(), layout.size.begin());
  const Index3& size = layout.size;
  if (components > kMostComponents || 1.0L * size[0] * size[1] * size[2] * components > 0x1p56) {
    reject("it is too large: ", size, " samples of ", components, " components");
  }
  layout.components = static_cast<int>(components);
  layout.dimensions = size[2] == 1 ? 2 : 3;
}

Geometry Volume::geometry() const {
  Geometry placed{.points = layout.size, .origin = origin, .dimensions = layout.dimensions};
  bool is_rotated = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::array<double, 3>& step = steps[axis];
    const double length = std::hypot(step[0], step[1], step[2]);
    if (!std::isnormal(length)) reject("its spacing along ", "xyz"[axis], " is ", length);
    is_rotated =
        is_rotated || std::hypot(step[(axis + 1) % 3], step[(axis + 2) % 3]) >= 1e-9 * length;
    placed.spacing[axis] = step[axis];
  }
  // Otherwise a mirrored axis is one with a negative spacing.
  for (int axis = 0; axis < 3 && is_rotated; ++axis) {
    placed.spacing[axis] = std::hypot(steps[axis][0], steps[axis][1], steps[axis][2]);
    for (int row = 0; row < 3; ++row)
      placed.direction[3 * row + axis] = steps[axis][row] / placed.spacing[axis];
  }
  return placed;
}

void check_volume_fits(const Volume& volume) {
  const std::uint64_t size = File(volume.data_file, File::Access::read).size();
  const std::uint64_t present = size - std::min(size, volume.layout.header_bytes);
  if (volume.encoding == Volume::Encoding::raw) start_of_samples(volume, present);
  // Short text is as quickly read, which gives a more exact message.
  constexpr std::uint64_t kShortText = 1 << 20;
  const bool too_short = volume.encoding == Volume::Encoding::text
                             ? present + kShortText < value_count(volume)
                             : present < sample_bytes_of(volume) / kMostInflation;
  if (!too_short) return;
  reject(quote_path(volume.data_file), " has ", present, " bytes of data, too few for the ",
         value_count(volume), " values that the header describes");
}

FileArray open_volume(const Volume& volume, const Box& rows, ScratchFile& scratch) {
  const auto file = std::make_shared<const File>(volume.data_file, File::Access::read);
  if (volume.encoding == Volume::Encoding::raw) return open_raw_volume(volume, file);
  return scratch.unpack(volume.layout, rows, [&](const ByteSink& sink) {
    if (volume.encoding == Volume::Encoding::deflated) return inflate_volume(volume, *file, sink);
    const std::uint64_t count = parse_text_samples(*file, volume.layout.header_bytes,
                                                   volume.layout.type, value_count(volume), sink);
    if (count != value_count(volume)) reject_count(volume, static_cast<double>(count));
  });
}

}  // namespace wavepatch::convert
