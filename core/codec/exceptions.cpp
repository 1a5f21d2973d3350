#include "core/codec/exceptions.hpp"

#include <algorithm>
#include <cstring>

namespace wavepatch::detail {
namespace {

template <class Word>
std::int64_t list_runs(const Word* samples, const std::uint8_t* flags, std::int64_t count,
                       Bytes& runs) {
  std::int64_t changes = 0;
  Word previous = 0;
  std::int64_t end = 0;
  while (const void* found = std::memchr(flags + end, 1, count - end)) {
    const std::int64_t start = static_cast<const std::uint8_t*>(found) - flags;
    const void* gap = std::memchr(flags + start, 0, count - start);
    const std::int64_t limit =
        gap != nullptr ? static_cast<const std::uint8_t*>(gap) - flags : count;
    const bool uniform =
        repeats(std::as_bytes(std::span(samples + start, samples + limit)), sizeof(Word));
    for (std::int64_t first = start; first < limit; first = end) {
      const Word value = samples[first];
      put_varint(runs, first - end);
      for (end = uniform ? limit : first; end < limit && samples[end] == value;) ++end;
      put_varint(runs, 2 * (end - first) + (value != previous ? 1 : 0));
      if (value != previous) {
        put(runs, value);
        ++changes;
      }
      previous = value;
    }
  }
  return changes;
}

/// Calls `write(value, first, length)` for each run.
template <class Word, class Write>
void read_runs(ByteReader runs, std::uint64_t count, const Write& write) {
  Word value = 0;
  for (std::uint64_t at = 0; !runs.done();) {
    const std::uint64_t skip = runs.varint();
    const std::uint64_t code = runs.varint();
    const std::uint64_t length = code / 2;
    expect(skip <= count - at && length <= count - at - skip,
           "an exception lies outside its patch");
    if (code % 2 == 1) value = runs.get<Word>();
    write(value, static_cast<std::int64_t>(at + skip), static_cast<std::int64_t>(length));
    at += skip + length;
  }
}

/// The usual case of Destination::fill(), without a search for the row of each of the many runs.
template <class Word>
void fill_rows(ByteReader runs, const Index3& size, const View& out) {
  Index3 row{};
  std::int64_t row_start = 0;
  read_runs<Word>(runs, volume(size), [&](Word value, std::int64_t at, std::int64_t length) {
    while (length > 0) {
      for (; at >= row_start + size[0]; row_start += size[0]) {
        if (++row[1] == size[1]) row = {0, 0, row[2] + 1};
      }
      const std::int64_t count = std::min(length, row_start + size[0] - at);
      std::byte* target = out.at(row) + (at - row_start) * sizeof value;
      for (std::int64_t x = 0; x < count; ++x) {
        std::memcpy(target + x * sizeof value, &value, sizeof value);
      }
      at += count;
      length -= count;
    }
  });
}

}  // namespace

std::int64_t put_exceptions(Bytes& out, const std::byte* samples, const std::uint8_t* flags,
                            std::int64_t count, std::size_t sample_bytes, Scratch& scratch) {
  Bytes runs;
  const std::int64_t changes = with_width(sample_bytes, [&]<class Word>(Word /*zero*/) {
    return flags == nullptr ? 0
                            : list_runs(reinterpret_cast<const Word*>(samples), flags, count, runs);
  });
  put_varint(out, runs.size());
  if (!runs.empty()) scratch.packer.put(out, runs);
  return changes;
}

void apply_exceptions(ByteReader& in, const LevelInput& input, DecodedComponent& decoded,
                      Scratch& scratch) {
  const std::uint64_t size = in.varint();
  if (size == 0) return;
  const std::size_t count = input.shape.samples(input.level);
  const std::size_t width = size_of(input.shape.type);
  expect(size <= count * (width + 2), "there are more exceptions than samples");
  const std::span runs(scratch.coded.reserve(size), size);
  scratch.packer.get(in, runs);

  if (input.level > 0 && !decoded.is_patched && input.destination == nullptr) {
    std::memcpy(decoded.patched.reserve(count * width), decoded.work.data(), count * width);
    decoded.is_patched = true;
  }
  Buffer& target = decoded.is_patched ? decoded.patched : decoded.work;
  const auto rows = input.destination != nullptr ? input.destination->packed_rows() : std::nullopt;
  const Box level{{}, size_at_level(input.shape.size, input.level)};
  with_width(width, [&]<class Word>(Word /*zero*/) {
    if (rows && rows->box == level) return fill_rows<Word>(ByteReader(runs), level.hi, rows->view);
    read_runs<Word>(ByteReader(runs), count, [&](Word value, std::int64_t at, std::int64_t length) {
      if (input.destination != nullptr) return input.destination->fill(value, at, length);
      std::fill_n(target.data<Word>() + at, length, value);
    });
  });
}

}  // namespace wavepatch::detail
