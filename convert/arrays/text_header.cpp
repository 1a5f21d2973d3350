#include "convert/arrays/text_header.hpp"

#include <cmath>

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/inner_path.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::uint64_t kLongestTextHeader = 1 << 20;

std::string plain_key(std::string_view key) {
  std::string plain = lower_case(std::string(trimmed(key)));
  std::erase(plain, ' ');
  return plain;
}

}  // namespace

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;
       at = text.find_first_not_of(separators, at + words.back().size())) {
    words.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  }
  return words;
}

fs::path data_file_named(const fs::path& header, const std::string& name) {
  // Programs that are given a full path write it out, even if the files lie side by side.
  const fs::path folder = fs::absolute(header).parent_path().lexically_normal();
  const std::string inner =
      fs::path(name).is_absolute() ? fs::path(name).lexically_relative(folder).string() : name;
  if (!stays_inside(inner)) {
    reject("its data file ", quote(name), " may lie outside the header's folder; link to it ",
           "from there, and use a relative path without '..'");
  }
  fs::path path = header.parent_path() / inner;
  if (!path_exists(path) && (name.starts_with("LIST") || name.find('%') != std::string::npos)) {
    fail(ErrorKind::unsupported, "its samples are in several files (", quote(name),
         "); join them, or open it in ParaView and use Save Data");
  }
  return path;
}

TextHeader::TextHeader(const fs::path& path, Syntax syntax) {
  const File file(path, File::Access::read);
  Bytes bytes(std::min(file.size(), kLongestTextHeader));
  file.read(0, bytes);
  const std::string_view all = text_of(bytes);
  if (all.starts_with("\xff\xfe") || all.starts_with("\xfe\xff")) {
    reject("its header is UTF-16 text; save it as UTF-8");
  }
  if (all.starts_with("\xef\xbb\xbf")) size_ = 3;
  // Only the first line can tell, since binary samples may follow the last.
  const std::size_t after_first = all.find_first_not_of('\r', all.find_first_of("\r\n"));
  const char line_end = after_first < all.size() && all[after_first] == '\n' ? '\n' : '\r';
  while (size_ < all.size()) {
    const std::size_t end = std::min(all.find(line_end, size_), all.size() - 1) + 1;
    const std::string_view line = trimmed(all.substr(size_, end - size_));
    size_ = end;
    if (size_ == kLongestTextHeader && file.size() > size_) {
      reject("its header does not end within the limit of ", kLongestTextHeader, " bytes");
    }
    if (line.empty() && syntax == Syntax::nrrd && !first_line_.empty()) break;
    const bool is_magic = syntax == Syntax::nrrd && first_line_.empty();
    if (first_line_.empty()) first_line_ = line;
    if (is_magic && !line.empty() && !line.starts_with("NRRD")) break;
    if (is_magic || line.empty() || line[0] == '#') continue;
    add_line(line, syntax);
    const std::string data_file = lower_case(text({"ElementDataFile"}).value_or(""));
    if (syntax == Syntax::meta_image && data_file == "local") break;
  }
}

void TextHeader::add_line(std::string_view line, Syntax syntax) {
  const std::size_t mark = line.find_first_of(syntax == Syntax::nrrd ? ":" : "=:");
  // In NRRD, "key:=value" is the user's own and says nothing about the samples.
  const std::size_t own_mark = line.find(":=");
  if (syntax == Syntax::nrrd && own_mark < line.find(": ")) return;
  const std::string key = mark == std::string_view::npos ? "" : plain_key(line.substr(0, mark));
  if (own_mark == std::string_view::npos) lines_.emplace_back(key, line);
  if (key.empty()) return;
  const std::string_view value = trimmed(line.substr(mark + 1));
  if (values_.emplace(key, value).first->second != value && key != "comment") {
    reject("its header has two values for ", quote(trimmed(line.substr(0, mark))));
  }
}

void TextHeader::refuse_other_lines(const std::vector<std::string>& known) const {
  for (const auto& entry : lines_) {
    const auto is_its = [&](std::string_view key) { return plain_key(key) == entry.first; };
    if (!entry.first.empty() && (known.empty() || std::ranges::any_of(known, is_its))) continue;
    reject("the line ", quote(entry.second.substr(0, 80)), " of its header is no field of the ",
           "format; correct it, or put # in front if it is a comment");
  }
}

std::optional<std::string> TextHeader::text(Key key) const {
  for (const std::string_view spelling : key) {
    const auto found = values_.find(plain_key(spelling));
    if (found != values_.end()) return found->second;
  }
  return std::nullopt;
}

std::string TextHeader::required(Key key) const {
  const std::optional<std::string> value = text(key);
  if (!value) reject("its header has no ", quote(*key.begin()));
  return *value;
}

std::vector<double> TextHeader::numbers(Key key, std::size_t count) const {
  const std::optional<std::string> value = text(key);
  if (!value) return {};
  std::vector<double> found;
  bool valid = true;
  for (const std::string& word : words_of(*value)) {
    const std::optional<double> number = parse_number<double>(word);
    valid = valid && number;
    found.push_back(number.value_or(0));
  }
  if (!valid || found.size() != count) {
    reject(quote(*key.begin()), " must be ", count, count == 1 ? " number" : " numbers", ", not ",
           quote(*value), comma_advice(*value));
  }
  return found;
}

std::vector<std::int64_t> TextHeader::counts(Key key, std::size_t count, int lowest) const {
  const std::string value = required(key);
  std::vector<std::int64_t> whole;
  for (const double number : numbers(key, count)) {
    if (number != std::trunc(number) || number < lowest || number > 0x1p53) {
      reject(quote(*key.begin()), " must be whole and ", lowest, " or more, not ", quote(value));
    }
    whole.push_back(static_cast<std::int64_t>(number));
  }
  return whole;
}

std::int64_t TextHeader::count_or(Key key, std::int64_t otherwise, int lowest) const {
  return text(key) ? counts(key, 1, lowest)[0] : otherwise;
}

}  // namespace wavepatch::convert
