#include "idx/format/block_file.hpp"

#include "wavepatch/support/inner_path.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

constexpr std::size_t kFirstWord = 8;

/// Takes that many digits off the low end of `number`.
std::string take_hex(std::int64_t& number, int digits) {
  std::string text(digits, '0');
  for (int i = digits - 1; i >= 0; --i, number >>= 4) text[i] = "0123456789abcdef"[number & 15];
  return text;
}

}  // namespace

// The words are big-endian, yet the offset's low word comes first.
void store_entry(const BlockEntry& entry, std::byte* out) {
  const std::array<std::uint64_t, 4> words{entry.offset, entry.offset >> 32, entry.size,
                                           entry.flags};
  for (std::size_t i = 0; i < 16; ++i) {
    out[kFirstWord + i] = static_cast<std::byte>(words[i / 4] >> (24 - i % 4 * 8));
  }
}

BlockEntry load_entry(const std::byte* in) {
  std::array<std::uint32_t, 4> words{};
  for (std::size_t i = 0; i < 16; ++i) {
    words[i / 4] = words[i / 4] << 8 | static_cast<std::uint32_t>(in[kFirstWord + i]);
  }
  return {std::uint64_t{words[1]} << 32 | words[0], words[2], words[3]};
}

void check_block_size(const Header& header) {
  for (int field = 0; field < std::ssize(header.grid.fields); ++field) {
    if (header.tuple_bytes(field) <= kMostBlockBytes >> header.block_bits) continue;
    fail(ErrorKind::unsupported, "blocks of 2^", header.block_bits, " samples of ",
         describe_field("", header.grid.fields[field].name), " pass the limit of 1 GiB");
  }
}

// The template comes from a file, so it is never handed to printf.
std::string step_prefix(const Header& header, std::int64_t step) {
  const std::string& text = header.time_template;
  if (text.empty()) return text;
  const std::size_t mark = text.find('%');
  const std::size_t letter = text.find_first_not_of("0123456789", mark + 1);
  if (mark == std::string::npos || letter == std::string::npos || letter > mark + 4 ||
      (text[letter] != 'd' && text[letter] != 'i') || text.find('%', letter) != std::string::npos) {
    reject("the time template ", quote(text), " needs one number such as %04d");
  }
  const auto width = parse_number<std::size_t>(text.substr(mark + 1, letter - mark - 1));
  std::string digits = concat(step);
  digits.insert(0, std::max(width.value_or(0), digits.size()) - digits.size(),
                text[mark + 1] == '0' ? '0' : ' ');
  return text.substr(0, mark) + digits + text.substr(letter + 1);
}

namespace {

std::string fill_in_templates(const Header& header, std::int64_t step, std::int64_t block) {
  constexpr std::string_view kOwnFolder = "$(CurrentFileDirectory)";
  std::string name = header.file_template;
  if (name.starts_with(kOwnFolder)) name.replace(0, kOwnFolder.size(), ".");
  if (name.starts_with("./")) name.erase(0, name.find_first_not_of('/', 1));
  const std::size_t first_mark = name.find('%');
  std::int64_t number = first_in_file(header, block);
  if (first_mark == std::string::npos) {
    if (number == 0) return name;
    reject("the file name template ", quote(header.file_template), " names one file, but block ",
           block, " belongs in another");
  }
  int digits = 0;
  for (std::size_t mark = name.rfind('%'); mark != std::string::npos; mark = name.rfind('%')) {
    digits = mark + 3 < name.size() ? name[mark + 2] - '0' : 0;
    if (digits < 1 || digits > 9 || name[mark + 1] != '0' || name[mark + 3] != 'x') {
      reject("each % in the file name template ", quote(header.file_template),
             " has to be of the form %04x");
    }
    name.replace(mark, 4, take_hex(number, digits));
  }
  while (number > 0) name.insert(first_mark, take_hex(number, digits) + '/');
  return name.insert(first_mark, step_prefix(header, step));
}

}  // namespace

std::string block_file_name(const Header& header, std::int64_t step, std::int64_t block) {
  if (std::max(header.file_template.size(), header.time_template.size()) > kLongestName) {
    fail(ErrorKind::unsupported, "a template passes the limit of ", kLongestName, " bytes");
  }
  std::string name = fill_in_templates(header, step, block);
  if (!stays_inside(name)) {
    reject("its templates give ", quote(name), ", which may lie outside the folder of the .idx ",
           "file; link to the blocks from there, and use a relative path without '..'");
  }
  return name;
}

}  // namespace wavepatch::idx
