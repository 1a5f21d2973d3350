#include "convert/vtk/appended_arrays.hpp"

#include <zlib.h>

#include <numeric>

#include "wavepatch/support/parallel.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr const char* kCompressionOption = "--vtk-compression";
/// VTK decodes whole blocks, also for a few rows of a grid.
constexpr std::uint64_t kZlibBlockBytes = 64 << 10;
/// What a rank holds of an array at a time.
constexpr std::uint64_t kPortionBytes = 8 << 20;
/// Before the sizes of an array's compressed blocks: their count, and the raw size of each and of
/// the last.
constexpr std::uint64_t kBlockHeaderBytes = 3 * sizeof(std::uint64_t);

/// With Expat 2.6, or its fixes as in Debian 12, older VTK misses this tag: Expat looks again only
/// when its unparsed text has doubled, and VTK gives it too little. It gives enough if the name
/// ends one of VTK's blocks, after which it goes on byte by byte, and if the tag has this length.
std::string appended_tag(std::size_t offset) {
  constexpr std::size_t kBlock = 4096;
  const std::string name = "<AppendedData";
  const std::size_t padding = (kBlock - (offset + name.size()) % kBlock) % kBlock;
  return std::string(padding, ' ') + name + std::string(18, ' ') + "encoding=\"raw\">";
}

/// Of one length for any value, so that the arrays can be written before the text.
std::string offset_attribute(const std::string& value) {
  std::string text = concat(" offset=\"", value, '"');
  text.resize(30, ' ');
  return text;
}

std::uint64_t parts_of(std::uint64_t bytes, std::uint64_t each) {
  return (bytes + each - 1) / each;
}

Bytes deflated(ByteSpan values) {
  uLongf size = compressBound(values.size());
  Bytes block(size);
  if (compress2(reinterpret_cast<Bytef*>(block.data()), &size,
                reinterpret_cast<const Bytef*>(values.data()), values.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  block.resize(size);
  return block;
}

std::uint64_t size_of_blocks(const std::vector<Bytes>& blocks) {
  std::uint64_t size = 0;
  for (const Bytes& block : blocks) size += block.size();
  return size;
}

}  // namespace

Option vtk_compression_option() {
  return {kCompressionOption, "zlib|none", "How its arrays are stored (default: zlib)",
          [](const std::string& text) {
            if (text != "zlib" && text != "none") reject(quote(text), " is neither zlib nor none");
          }};
}

VtkFrame::VtkFrame(const Request& request)
    : is_compressed_(!request.format_options.contains(kCompressionOption) ||
                     request.format_options.at(kCompressionOption) == "zlib"),
      threads_(threads_or_all(request.write.threads)) {}

std::string VtkFrame::add(std::int64_t tuples, int components, Type type) {
  const std::uint64_t tuple_bytes = size_of(type) * components;
  arrays_.push_back({tuples * tuple_bytes, parts_of(kZlibBlockBytes, tuple_bytes) * tuple_bytes});
  return " format=\"appended\"" + offset_attribute(concat('#', arrays_.size() - 1));
}

void VtkFrame::set_text(std::string elements) {
  head_ = std::move(elements);
  if (is_compressed_)
    head_.insert(head_.find('>', head_.find("<VTKFile")), " compressor=\"vtkZLibDataCompressor\"");
  head_ += appended_tag(head_.size()) + "\n_";
}

VtkFileWriter::VtkFileWriter(VtkFrame frame, SharedFiles& files, int file)
    : frame_(std::move(frame)), files_(files), file_(file), end_(frame_.head_.size()) {}

void VtkFileWriter::write(std::uint64_t offset, ByteSpan bytes) {
  files_.write(file_, offset, bytes, own_);
}

const VtkFrame::Array& VtkFileWriter::start_array() {
  const VtkFrame::Array& array = frame_.arrays_.at(starts_.size());
  starts_.push_back(end_);
  end_ += frame_.is_compressed_
              ? kBlockHeaderBytes + sizeof(std::uint64_t) * parts_of(array.bytes, array.block_bytes)
              : sizeof(std::uint64_t);
  return array;
}

std::uint64_t VtkFileWriter::leave_room() {
  const std::uint64_t bytes = start_array().bytes;
  end_ += bytes;
  return end_ - bytes;
}

std::vector<Bytes> VtkFileWriter::compressed(ByteSpan values) const {
  const std::uint64_t each = frame_.arrays_[starts_.size() - 1].block_bytes;
  std::vector<Bytes> blocks(parts_of(values.size(), each));
  parallel_for(blocks.size(), frame_.threads_, [&](std::size_t block, int /*worker*/) {
    const ByteSpan rest = values.subspan(block * each);
    blocks[block] = deflated(rest.first(std::min<std::uint64_t>(each, rest.size())));
  });
  return blocks;
}

void VtkFileWriter::write_blocks(const std::vector<Bytes>& blocks, std::uint64_t first,
                                 std::uint64_t offset) {
  Bytes sizes;
  Bytes joined;
  joined.reserve(size_of_blocks(blocks));
  for (const Bytes& block : blocks) {
    put<std::uint64_t>(sizes, block.size());
    put_bytes(joined, block);
  }
  const std::uint64_t place = first / frame_.arrays_[starts_.size() - 1].block_bytes;
  write(starts_.back() + kBlockHeaderBytes + place * sizeof(std::uint64_t), sizes);
  write(offset, joined);
}

void VtkFileWriter::write_alone(ByteSpan values) {
  own_ = {0, UINT64_MAX};
  if (!frame_.is_compressed_) return write(leave_room(), values);
  const std::uint64_t block_bytes = start_array().block_bytes;
  const std::uint64_t portion = parts_of(kPortionBytes, block_bytes) * block_bytes;
  for (std::uint64_t first = 0; first < values.size(); first += portion) {
    const std::vector<Bytes> blocks =
        compressed(values.subspan(first, std::min<std::uint64_t>(portion, values.size() - first)));
    write_blocks(blocks, first, end_);
    end_ += size_of_blocks(blocks);
  }
}

// The place of a compressed portion depends on the sizes of all before it. So the ranks take
// neighbouring portions, in rounds.
void VtkFileWriter::write_together(const Ranks& ranks, const Fill& fill, const Progress& progress) {
  const VtkFrame::Array& array = start_array();
  const std::uint64_t portion =
      parts_of(std::min(kPortionBytes, parts_of(array.bytes, ranks.size())), array.block_bytes) *
      array.block_bytes;
  Bytes values;
  for (std::uint64_t done = 0; done < array.bytes;) {
    const std::uint64_t first = std::min(done + ranks.rank() * portion, array.bytes);
    std::vector<Bytes> blocks;
    std::vector<std::uint64_t> sizes(ranks.size());
    ranks.all_do([&] {
      values.resize(std::min(portion, array.bytes - first));
      if (!values.empty()) fill(first, values);
      if (frame_.is_compressed_) blocks = compressed(values);
      sizes[ranks.rank()] = frame_.is_compressed_ ? size_of_blocks(blocks) : values.size();
    });
    ranks.sum(sizes);
    const std::uint64_t offset = std::reduce(sizes.begin(), sizes.begin() + ranks.rank(), end_);
    end_ = std::reduce(sizes.begin(), sizes.end(), end_);
    done = std::min(done + ranks.size() * portion, array.bytes);
    files_.in_parts(1, [&](std::size_t /*part*/) {
      frame_.is_compressed_ ? write_blocks(blocks, first, offset) : write(offset, values);
      progress(static_cast<double>(done) / static_cast<double>(array.bytes));
    });
  }
}

void VtkFileWriter::finish() {
  std::string head = frame_.head_;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    const std::string blank = offset_attribute(concat('#', i));
    head.replace(head.find(blank), blank.size(),
                 offset_attribute(concat(starts_[i] - head.size())));
    const auto [bytes, block_bytes] = frame_.arrays_[i];
    const std::vector<std::uint64_t> numbers =
        frame_.is_compressed_
            ? std::vector{parts_of(bytes, block_bytes), block_bytes, bytes % block_bytes}
            : std::vector{bytes};
    write(starts_[i], std::as_bytes(std::span(numbers)));
  }
  write(0, bytes_of(head));
  write(end_, bytes_of("\n</AppendedData>\n</VTKFile>\n"));
}

}  // namespace wavepatch::convert
