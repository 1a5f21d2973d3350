#include "idx/format/header.hpp"
#include "idx/format/words.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

/// They end at each + that is outside brackets.
std::vector<std::string_view> entries_of(std::string_view text) {
  std::vector<std::string_view> entries;
  int depth = 0;
  for (std::size_t start = 0, i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == '+' && depth == 0)) {
      const std::string_view entry = trimmed(text.substr(start, i - start));
      if (!entry.empty()) entries.push_back(entry);
      start = i + 1;
    } else if (std::string_view("([{").find(text[i]) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(")]}").find(text[i]) != std::string_view::npos) {
      --depth;
    }
  }
  return entries;
}

/// Such as float32, float32[3] or 3*float32.
void parse_type(std::string_view text, FieldInfo& field) {
  std::string_view components = "1";
  if (const std::size_t star = text.find('*'); star != std::string_view::npos) {
    components = text.substr(0, star);
    text.remove_prefix(star + 1);
  } else if (const std::size_t open = text.find('['); text.ends_with(']') && open < text.size()) {
    components = text.substr(open + 1, text.size() - open - 2);
    text = text.substr(0, open);
  }
  field.type = parse_enum<Type>(text, ErrorKind::unsupported);
  field.components = static_cast<int>(integer_in(components, 1, kMostComponents));
  field.tolerance.resize(field.components);
}

}  // namespace

void check_all_components(std::int64_t components) {
  constexpr std::int64_t kMostInAll = 1 << 16;
  if (components <= kMostInAll) return;
  fail(ErrorKind::unsupported, "the fields pass the limit of ", kMostInAll, " components in all");
}

void parse_fields(std::string_view text, Header& header) {
  std::int64_t components = 0;
  for (const std::string_view entry : entries_of(text)) {
    const std::vector<std::string_view> words = words_of(entry);
    FieldInfo& field = header.grid.fields.emplace_back();
    field.name = header.names.emplace_back(words[0]);
    in_context([&] { return describe_field("", field.name); },
               [&] {
                 if (words.size() < 2) reject("it has no type");
                 parse_type(words[1], field);
                 for (const std::string_view word : words) {
                   if (!word.starts_with("filter(") || word == "filter()") continue;
                   fail(ErrorKind::unsupported, "fields stored through a filter, here ",
                        quote(word), ", are not supported");
                 }
               });
    check_all_components(components += field.components);
  }
  if (header.names.empty()) reject("there are none");
}

}  // namespace wavepatch::idx
