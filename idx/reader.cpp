#include "idx/reader.hpp"

#include <zlib.h>

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

constexpr std::size_t kLargestZipRatio = 1032;

[[noreturn]] void refuse_codec(std::uint32_t codec) {
  constexpr std::array kNames{"", "", "", "", " (jpg)", "", " (png)", " (lz4)", " (zfp)"};
  fail(ErrorKind::unsupported, "it has codec ", codec, codec < kNames.size() ? kNames[codec] : "",
       "; only raw and zip blocks are supported");
}

void unzip(ByteSpan payload, std::span<std::byte> samples) {
  uLongf size = samples.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(samples.data()), &size,
                                reinterpret_cast<const Bytef*>(payload.data()), payload.size());
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  expect(status == Z_OK && size == samples.size(), "it does not unzip to the size of a block");
}

void copy_row_major(const Lattice& lattice, const std::byte* samples, std::size_t tuple_bytes,
                    const Box& box, const View& to) {
  Index3 size{};
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = (lattice.last[axis] - lattice.first[axis]) / lattice.stride[axis] + 1;
  }
  const ConstView from = packed_view(samples, {{}, size}, tuple_bytes);
  for_each_index(lattice.within(box), [&](const Index3& at) {
    Index3 point = lattice.first;
    for (int axis = 0; axis < 3; ++axis) point[axis] += at[axis] * lattice.stride[axis];
    std::memcpy(to.at(point), from.at(at), tuple_bytes);
  });
}

}  // namespace

Reader::Reader(const fs::path& path) : folder_(path.parent_path()), header_(read_header(path)) {
  if (header_.steps.empty()) find_steps();
  if (header_.steps.empty()) {
    fail(ErrorKind::not_found, quote_path(path), " lists no steps, and none is on disk");
  }
}

void Reader::find_steps() {
  // The names of two steps part where their numbers start, apart from zeros in front.
  const std::string zeroth = block_file_name(header_, 0, 0);
  const std::string first = block_file_name(header_, 1, 0);
  const auto parting = std::mismatch(zeroth.begin(), zeroth.end(), first.begin()).first;
  const fs::path start = fs::current_path() / folder_ / std::string(zeroth.begin(), parting);
  const std::string lead = start.filename().string();
  const std::size_t letters = lead.find_last_not_of("0 ") + 1;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(start.parent_path(), ignored)) {
    const std::string name = entry.path().filename().string();
    std::int64_t step = 0;
    std::from_chars(name.data() + std::min(letters, name.size()), name.data() + name.size(), step);
    if (step >= 0 && path_exists(folder_ / block_file_name(header_, step, 0))) {
      header_.steps[step].time = static_cast<double>(step);
    }
  }
}

void Reader::read_bytes(const fs::path& path, std::uint64_t offset, std::span<std::byte> out) {
  if (!open_file_ || path != open_path_) {
    open_file_.emplace(path, File::Access::read);
    open_path_ = *opened_.insert(path).first;
  }
  open_file_->read(offset, out);
  bytes_read_ += out.size();
  ++reads_;
}

std::uint32_t Reader::load_block(std::int64_t step, int field, std::int64_t block) {
  const fs::path path = folder_ / block_file_name(header_, step, block);
  const auto describe = [&] {
    return concat("block ", block, " of ", describe_field("", header_.names[field]), " in ",
                  quote_path(path));
  };
  return in_context(describe, [&] {
    std::array<std::byte, kEntryBytes> stored{};
    read_bytes(path, entry_offset(header_, field, slot_of(header_, block)), stored);
    const BlockEntry entry = load_entry(stored.data());
    expect(!entry.absent(), "it is missing from the file's table");
    const std::uint32_t codec = entry.flags & kCodecFlags;
    if (codec != 0 && codec != kZipCodec) refuse_codec(codec);
    const auto size = static_cast<std::size_t>(header_.block_bytes(field));
    const auto table_end =
        static_cast<std::uint64_t>(entry_offset(header_, std::ssize(header_.names), 0));
    expect(entry.offset >= table_end, "the table places it inside the table");
    expect(codec == 0 ? entry.size == size : entry.size <= 2 * size + 4096,
           "its size is not that of a block");
    // The sizes are only claims until the file bears them out.
    expect(size / kLargestZipRatio <= entry.size, "it is too small to unzip to a block");
    const std::uint64_t file_size = open_file_->size();
    expect(entry.offset <= file_size && entry.size <= file_size - entry.offset,
           "the file is cut short");
    const std::span samples(samples_.reserve(size), size);
    const std::span payload =
        codec == 0 ? samples : std::span(payload_.reserve(entry.size), entry.size);
    read_bytes(path, entry.offset, payload);
    if (codec != 0) unzip(payload, samples);
    return entry.flags;
  });
}

void Reader::check(std::int64_t step, int field) {
  header_.order.for_each_block(header_.block_bits, header_.box, [&](const Span& block) {
    load_block(step, field, block.address >> block.bits);
  });
}

void Reader::read(std::int64_t step, int field, const Box& box, std::byte* out) {
  Box wanted = box;
  for (int axis = 0; axis < 3; ++axis) {
    wanted.lo[axis] += header_.box.lo[axis];
    wanted.hi[axis] += header_.box.lo[axis];
  }
  const std::int64_t tuple_bytes = header_.tuple_bytes(field);
  const View to = packed_view(out, wanted, tuple_bytes);
  const HzOrder& order = header_.order;
  order.for_each_block(header_.block_bits, wanted, [&](const Span& block) {
    const std::uint32_t flags = load_block(step, field, block.address >> block.bits);
    if ((flags & kRowMajorFlag) != 0) {
      return copy_row_major(order.lattice(block), samples_.data(), tuple_bytes, wanted, to);
    }
    order.for_each_span(block.address, block.address + block.count(), wanted, [&](const Span& run) {
      order.scatter(run, samples_.data() + (run.address - block.address) * tuple_bytes, tuple_bytes,
                    to);
    });
  });
}

}  // namespace wavepatch::idx
