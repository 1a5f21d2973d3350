#include "core/format/file_index.hpp"

#include "wavepatch/support/checksum.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::string_view kMagic = "WVPDATA\n";

enum class RangeForm : std::uint8_t { empty, float32, float64 };

bool fits_float32(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

}  // namespace

std::size_t first_section(const Part& part, const FileRecord& file, int array, int field) {
  std::size_t section = 0;
  for (const Run& run : file.runs) {
    const std::size_t each = sections_per_field(part.arrays[run.array].base_level);
    if (run.array == array) return section + field * each;
    section += part.arrays[run.array].grid.fields.size() * each;
  }
  return section;
}

Bytes serialise_index(const std::vector<Bytes>& sections, FileRecord& record) {
  Bytes out;
  put_bytes(out, bytes_of(kMagic));
  for (const Bytes& section : sections) {
    put_varint(out, section.size());
    put(out, checksum(section));
  }
  record.directory_size = out.size();
  record.directory_checksum = checksum(out);
  for (const Bytes& section : sections) put_bytes(out, section);
  return out;
}

std::vector<Section> parse_directory(ByteSpan bytes, std::uint64_t file_size) {
  ByteReader in(bytes);
  expect(text_of(in.take(kMagic.size())) == kMagic, "it is not a data file");
  std::vector<Section> sections;
  for (std::uint64_t offset = bytes.size(); !in.done(); offset += sections.back().size) {
    sections.push_back({offset, in.varint(), in.get<std::uint64_t>()});
    expect(offset <= file_size && sections.back().size <= file_size - offset,
           "a section lies outside the file");
  }
  return sections;
}

Bytes serialise_places(std::span<const ChunkPlace> places) {
  Bytes out;
  std::uint64_t end = 0;
  for (const ChunkPlace& place : places) {
    put_varint(out, place.size);
    if (place.size == 0) continue;
    put_varint(out, place.offset - end);
    put(out, place.checksum);
    end = place.offset + place.size;
  }
  return out;
}

std::vector<ChunkPlace> parse_places(ByteSpan bytes, std::int64_t count, std::uint64_t data_size) {
  expect(count <= std::ssize(bytes), "an index has too few entries");
  ByteReader in(bytes);
  std::vector<ChunkPlace> places(count);
  std::uint64_t end = 0;
  for (ChunkPlace& place : places) {
    const std::uint64_t size = in.varint();
    if (size == 0) continue;
    const std::uint64_t skip = in.varint();
    expect(size <= UINT32_MAX && skip <= data_size - end && size <= data_size - end - skip,
           "a chunk lies outside the file");
    place = {end + skip, static_cast<std::uint32_t>(size), in.get<std::uint32_t>()};
    end = place.offset + size;
  }
  expect(in.done(), "an index has too many entries");
  return places;
}

Bytes serialise_ranges(std::span<const Interval> ranges) {
  Bytes out;
  for (const Interval& range : ranges) {
    if (range.empty()) {
      put(out, RangeForm::empty);
    } else if (fits_float32(range.min) && fits_float32(range.max)) {
      put(out, RangeForm::float32);
      put(out, std::array{static_cast<float>(range.min), static_cast<float>(range.max)});
    } else {
      put(out, RangeForm::float64);
      put(out, std::array{range.min, range.max});
    }
  }
  return out;
}

std::vector<Interval> parse_ranges(ByteSpan bytes, std::int64_t count) {
  expect(count <= std::ssize(bytes), "there are too few ranges");
  ByteReader in(bytes);
  std::vector<Interval> ranges(count);
  for (Interval& range : ranges) {
    const auto form = in.get<RangeForm>();
    expect(form <= RangeForm::float64, "a range has an unknown form");
    if (form == RangeForm::float32) range = {in.get<float>(), in.get<float>()};
    if (form == RangeForm::float64) range = {in.get<double>(), in.get<double>()};
  }
  expect(in.done(), "there are too many ranges");
  return ranges;
}

}  // namespace wavepatch::detail
