#include <cmath>

#include "idx/format/block_file.hpp"
#include "idx/format/words.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

/// What the limits on blocks let a writer reach.
constexpr std::int64_t kMostFieldBytes = std::int64_t{1} << 56;

class Keys {
 public:
  explicit Keys(std::string_view text) {
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (trimmed(text).starts_with('<')) {
      fail(ErrorKind::unsupported, "the XML form of IDX is not supported");
    }
    std::string* value = &values_[""];
    for (std::string_view line : words_of(text, "\r\n")) {
      line = trimmed(line.substr(0, line.find('#')));
      if (line.starts_with('(')) {
        (value = &values_[std::string(line)])->clear();
      } else if (!line.empty()) {
        *value += concat(value->empty() ? "" : " ", line);
      }
    }
    if (!values_.contains("(version)")) reject("it is no IDX file, since it has no (version)");
  }

  /// Calls `parse(value)` if the key is there, and says whether it is.
  template <class Parse>
  bool optional(const char* key, const Parse& parse) const {
    const auto found = values_.find(key);
    if (found == values_.end()) return false;
    in_context([&] { return key; }, [&] { parse(std::string_view(found->second)); });
    return true;
  }
  template <class Parse>
  void required(const char* key, const Parse& parse) const {
    if (!optional(key, parse)) reject("it has no ", key);
  }

 private:
  std::map<std::string, std::string> values_;
};

void refuse_variants(const Keys& keys) {
  const auto only = [&](const char* key, std::string_view usual, const char* others) {
    keys.optional(key, [&](std::string_view value) {
      if (value != usual)
        fail(ErrorKind::unsupported, quote(value), ": ", others, " not supported");
    });
  };
  keys.required("(version)", [](std::string_view value) {
    if (value.substr(0, value.find('.')) == "6") return;
    fail(ErrorKind::unsupported, "only version 6 is supported, not ", quote(value));
  });
  only("(arco)", "0", "the ARCO layout, with a file per block, is");
  only("(io mode)", "idx", "PIDX's partitioned, raw and particle modes are");
  only("(compression type)", "0", "PIDX's chunked and zfp blocks are");
  only("(endian)", "little", "big-endian samples are");
}

void parse_box(std::string_view text, Header& header) {
  const std::vector<std::string_view> words = words_of(text);
  const int dimensions = header.order.dimensions();
  if (std::ssize(words) < 2 * dimensions) reject("it needs ", 2 * dimensions, " numbers");
  header.box = {{}, {1, 1, 1}};
  for (int axis = 0; axis < dimensions; ++axis) {
    const std::int64_t last = std::min(header.order.padded().hi[axis], kMostPointsPerAxis) - 1;
    header.box.lo[axis] = integer_in(words[2 * axis], 0, last);
    header.box.hi[axis] = integer_in(words[2 * axis + 1], header.box.lo[axis], last) + 1;
  }
  Geometry& geometry = header.grid.geometry;
  geometry = {.points = header.box.size(), .dimensions = std::max(dimensions, 2)};
  std::copy(header.box.lo.begin(), header.box.lo.end(), geometry.origin.begin());
}

std::vector<double> numbers_of(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(text)) {
    numbers.push_back(parse_number<double>(word).value_or(NAN));
    if (!std::isfinite(numbers.back())) reject(quote(word), " is not a finite number");
  }
  return numbers;
}

void parse_physic_box(std::string_view text, Geometry& geometry) {
  const std::vector<double> ends = numbers_of(text);
  if (ends.size() % 2 != 0) reject("it needs two numbers for each axis");
  for (int axis = 0; axis < geometry.dimensions && 2 * axis < std::ssize(ends); ++axis) {
    geometry.origin[axis] = ends[2 * axis];
    geometry.spacing[axis] =
        (ends[2 * axis + 1] - ends[2 * axis]) / static_cast<double>(geometry.points[axis]);
  }
}

void parse_matrix(std::string_view text, Geometry& geometry) {
  const std::vector<double> matrix = numbers_of(text);
  const auto size = static_cast<int>(std::lround(std::sqrt(matrix.size())));
  if (size < 2 || size * size != std::ssize(matrix)) reject("it is not a square matrix");
  const int axes = std::min(size - 1, geometry.dimensions);
  for (int column = 0; column < axes; ++column) {
    for (int row = 0; row < size; ++row) {
      if ((row == column || matrix[row * size + column] == 0) && matrix.back() == 1) continue;
      fail(ErrorKind::unsupported, "rotated, sheared and projected grids are not supported");
    }
    geometry.spacing[column] = matrix[column * size + column];
    geometry.origin[column] =
        matrix[column * size + size - 1] + geometry.origin[column] * geometry.spacing[column];
  }
}

void parse_time(std::string_view text, Header& header) {
  const std::vector<std::string_view> words = words_of(text);
  std::int64_t listed = 0;
  const auto add = [&](const std::vector<std::string_view>& range) {
    if (range.empty() || range.size() > 3) reject("a range of steps is (first,last,step)");
    const std::int64_t first = integer_in(range[0], 0, kLastStep);
    const std::int64_t last = range.size() > 1 ? integer_in(range[1], first, kLastStep) : first;
    const std::int64_t stride = range.size() > 2 ? integer_in(range[2], 1, kLastStep) : 1;
    listed += (last - first) / stride + 1;
    if (listed > kMostSteps) {
      fail(ErrorKind::unsupported, "it lists more than the limit of ", kMostSteps, " steps");
    }
    for (std::int64_t step = first; step <= last; step += stride) {
      header.steps[step].time = static_cast<double>(step);
    }
  };
  if (words.size() >= 2 && words[1].starts_with('(')) {
    header.time_template = words[0];
    for (std::size_t i = 1; i < words.size(); ++i) add(words_of(words[i], "(,)"));
  } else if (words.size() == 3) {
    header.time_template = words[2];
    if (words[0] != "*" || words[1] != "*") add({words[0], words[1], "1"});
  } else {
    reject(quote(text), " is not of the form 0 9 time%04d/");
  }
}

void parse_blocks(const Keys& keys, Header& header) {
  const int bits = header.order.bits();
  keys.optional("(bitsperblock)", [&](std::string_view text) {
    header.block_bits = static_cast<int>(integer_in(text, 0, 64));
  });
  header.block_bits = std::min(header.block_bits > 0 ? header.block_bits : 16, bits);
  check_block_size(header);
  for (int field = 0; field < std::ssize(header.names); ++field) {
    if (header.box.volume() <= kMostFieldBytes / header.tuple_bytes(field)) continue;
    fail(ErrorKind::unsupported, describe_field("", header.names[field]),
         " passes the limit of 2^56 bytes");
  }
  keys.required("(blocksperfile)", [&](std::string_view text) {
    const std::string all = concat(std::int64_t{1} << (bits - header.block_bits));
    header.blocks_per_file = integer_in(text == "-1" ? all : text, 1, kMostBlocksPerFile);
  });
  for (const char* key : {"(interleave)", "(interleave block)"}) {
    keys.optional(key, [&](std::string_view text) {
      header.interleave = std::max<std::int64_t>(integer_in(text, 0, kMostBlocksPerFile), 1);
    });
  }
}

}  // namespace

Header parse_header(std::string_view text) {
  const Keys keys(text);
  refuse_variants(keys);
  Header header;
  Geometry& geometry = header.grid.geometry;
  keys.required("(bits)", [&](auto value) { header.order = HzOrder(std::string(value)); });
  keys.required("(box)", [&](auto value) { parse_box(value, header); });
  if (!keys.optional("(physic_box)", [&](auto value) { parse_physic_box(value, geometry); })) {
    keys.optional("(logic_to_physic)", [&](auto value) { parse_matrix(value, geometry); });
  }
  keys.required("(fields)", [&](auto value) { parse_fields(value, header); });
  parse_blocks(keys, header);
  if (!keys.optional("(time)", [&](auto value) { parse_time(value, header); })) header.steps[0];
  keys.required("(filename_template)", [&](auto value) { header.file_template = value; });
  block_file_name(header, 0, 0);  // Throws if a template is not valid.
  keys.optional("(wavepatch)", [&](auto value) { apply_notes(value, header); });
  return header;
}

Header read_header(const fs::path& path) {
  const Bytes text = read_file(path, kMostMetadataBytes);
  return in_context([&] { return concat("cannot read ", quote_path(path)); },
                    [&] { return parse_header(text_of(text)); });
}

}  // namespace wavepatch::idx
