#include "convert/arrays/encoded_samples.hpp"

#include <zlib.h>

#include <memory>

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/buffer.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::uint64_t kDecodingBytes = 1 << 20;

bool starts_gzip_member(const File& file, std::uint64_t offset) {
  std::array<std::byte, 2> magic{};
  if (file.size() - offset < magic.size()) return false;
  file.read(offset, magic);
  return text_of(magic) == "\x1f\x8b";
}

/// The words of a file, up to its end or an XML tag.
class WordReader {
 public:
  WordReader(const File& file, std::uint64_t offset)
      : file_(file), offset_(offset), end_(file.size()) {}

  /// Empty after the last.
  std::string_view next() {
    constexpr std::size_t kLongestWord = 2048;
    word_.clear();
    while (word_.size() < kLongestWord && (at_ < block_.size() || refill())) {
      const auto c = static_cast<char>(block_[at_]);
      if (c == '<') break;
      ++at_;
      const bool blank = c == ' ' || (c >= '\t' && c <= '\r');
      if (blank && !word_.empty()) break;
      if (!blank) word_ += c;
    }
    if (word_.size() == kLongestWord) word_ += "...";
    return word_;
  }

 private:
  bool refill() {
    constexpr std::uint64_t kBlockBytes = 1 << 16;
    if (offset_ >= end_) return false;
    block_.resize(std::min(kBlockBytes, end_ - offset_));
    file_.read(offset_, block_);
    offset_ += block_.size();
    at_ = 0;
    return true;
  }

  const File& file_;
  std::uint64_t offset_;
  std::uint64_t end_;
  Bytes block_;
  std::size_t at_ = 0;
  std::string word_;
};

template <class T>
std::optional<T> parse_sample(std::string_view word) {
  const std::optional<T> value = parse_number<T>(word);
  if constexpr (std::is_same_v<T, float>) {
    // A program that prints doubles may print one that is too small for a float.
    const double wide = value ? 1 : parse_number<double>(word).value_or(1);
    if (std::abs(wide) < 1) return static_cast<float>(wide);
  }
  return value;
}

}  // namespace

std::uint64_t inflate_samples(const File& file, std::uint64_t offset, const ByteSink& sink) {
  z_stream stream{};
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  const std::uint64_t size = file.size();
  Buffer in;
  Buffer out;
  for (std::uint64_t total = 0;;) {
    if (stream.avail_in == 0 && offset < size) {
      stream.avail_in = std::min(kDecodingBytes, size - offset);
      stream.next_in = in.reserve<Bytef>(stream.avail_in);
      file.read(offset, {in.data(), stream.avail_in});
      offset += stream.avail_in;
    }
    stream.avail_out = kDecodingBytes;
    stream.next_out = out.reserve<Bytef>(kDecodingBytes);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    expect(status == Z_OK || status == Z_STREAM_END, "its compressed data is damaged or cut short");
    sink(total, {out.data(), kDecodingBytes - stream.avail_out});
    total += kDecodingBytes - stream.avail_out;
    if (status != Z_STREAM_END) continue;
    if (!starts_gzip_member(file, offset - stream.avail_in)) return total;
    inflateReset(&stream);
  }
}

std::uint64_t parse_text_samples(const File& file, std::uint64_t offset, Type type,
                                 std::uint64_t expected, const ByteSink& sink) {
  return with_type(type, [&]<class T>(T /*zero*/) {
    std::uint64_t count = 0;
    std::vector<T> values;
    const auto flush = [&] {
      sink((count - values.size()) * sizeof(T), std::as_bytes(std::span(values)));
      values.clear();
    };
    WordReader words(file, offset);
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      if (count == 0 && word.starts_with("\xef\xbb\xbf")) word.remove_prefix(3);
      // A comma beside white space separates. One between digits may be a decimal comma.
      if (word.starts_with(',')) word.remove_prefix(1);
      if (word.ends_with(',')) word.remove_suffix(1);
      if (word.empty()) continue;
      const std::optional<T> value = parse_sample<T>(word);
      if (!value && count == expected && word.find_first_of("+-.0123456789") != 0) break;
      if (!value) {
        reject("value ", count + 1, " is ", quote(word.substr(0, 40)), ", which is no ", type,
               comma_advice(word));
      }
      values.push_back(*value);
      ++count;
      if (values.size() * sizeof(T) == kDecodingBytes) flush();
    }
    flush();
    return count;
  });
}

}  // namespace wavepatch::convert
