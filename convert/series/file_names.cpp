#include "convert/series/file_names.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr const char* kDigits = "0123456789";
constexpr const char* kSeparators = "_-. ";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// The runs of digits in a path, and the texts around them.
struct NumberedName {
  explicit NumberedName(std::string whole) : path(std::move(whole)), texts(1) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (is_digit(path[i]) && (i == 0 || !is_digit(path[i - 1]))) {
        numbers.emplace_back();
        texts.emplace_back();
      }
      (is_digit(path[i]) ? numbers : texts).back() += path[i];
    }
  }

  /// These sort as the numbers do, however long they are.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::string>> values() const {
    std::vector<std::pair<std::size_t, std::string>> all;
    for (const std::string& digits : numbers) {
      const std::string rest =
          digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
      all.emplace_back(rest.size(), rest);
    }
    return all;
  }

  std::string path;
  std::vector<std::string> texts;
  std::vector<std::string> numbers;
};

[[noreturn]] void refuse_order(const std::string& first, const std::string& second) {
  reject("the names do not show whether ", quote(first), " or ", quote(second),
         " comes first; list the files in the order of their steps, and give --as-given");
}

std::string common_start(const std::vector<std::string>& texts) {
  std::string start = texts[0];
  for (const std::string& text : texts)
    start.erase(std::ranges::mismatch(start, text).in1, start.end());
  return start;
}

std::string without_end(std::string text, const char* characters) {
  text.erase(text.find_last_not_of(characters) + 1);
  return text;
}

/// The place of the one number in which names of one form differ. A folder may repeat it.
std::optional<std::size_t> counter_of(const std::vector<NumberedName>& names) {
  const auto first = names[0].values();
  std::set<std::size_t> varying;
  for (const NumberedName& name : names) {
    if (name.texts != names[0].texts) return std::nullopt;
    const auto values = name.values();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] != first[i]) varying.insert(i);
    }
  }
  if (varying.empty()) return std::nullopt;
  for (const NumberedName& name : names) {
    const auto values = name.values();
    const auto differs = [&](std::size_t i) { return values[i] != values[*varying.begin()]; };
    if (std::ranges::any_of(varying, differs)) return std::nullopt;
  }
  return *varying.begin();
}

/// In T_0.25, T_-2 and T_1e-2, the digits that vary count no steps. The names are sorted by them.
void refuse_other_readings(const std::vector<NumberedName>& names, std::size_t counter) {
  const std::string before = lower_case(names[0].texts[counter]);
  const bool follows_number = counter > 0;
  if (before.ends_with("_-") || before.ends_with("=-") || (follows_number && before == "e-"))
    refuse_order(names[0].path, names[1].path);
  if (!follows_number || before != ".") return;
  std::vector<std::string> fractions;
  fractions.reserve(names.size());
  for (const NumberedName& name : names)
    fractions.push_back(without_end(name.numbers[counter], "0"));
  // No series has the times 1.1 and 1.10.
  if (std::set(fractions.begin(), fractions.end()).size() < fractions.size()) return;
  const auto place = std::ranges::is_sorted_until(fractions) - fractions.begin();
  if (place < std::ssize(names)) refuse_order(names[place - 1].path, names[place].path);
}

void check_given_order(const std::vector<NumberedName>& names,
                       const std::vector<std::string>& paths) {
  std::map<std::vector<std::string>, const NumberedName*> last_of_form;
  for (const NumberedName& name : names) {
    const NumberedName*& last = last_of_form[name.texts];
    if (last != nullptr && last->path == name.path) reject(quote(name.path), " is given twice");
    if (last != nullptr && last->values() == name.values())
      reject(quote(last->path), " and ", quote(name.path), " have the same numbers; leave one out");
    if (last != nullptr && last->values() > name.values()) refuse_order(last->path, name.path);
    last = &name;
  }
  // As T_1 and T_1.5 are numbers of two forms.
  const std::size_t start = without_end(common_start(paths), "0123456789.-").size();
  const auto goes_on_with_number = [&](const std::string& path) {
    const std::size_t next = path.find_first_not_of(".-", start);
    return next != std::string::npos && is_digit(path[next]);
  };
  if (last_of_form.size() > 1 && std::ranges::all_of(paths, goes_on_with_number))
    refuse_order(last_of_form.begin()->second->path, last_of_form.rbegin()->second->path);
}

/// Without the "_64x64x32_float32" of a raw file.
std::string without_layout(const std::string& stem) {
  for (std::size_t at = stem.find('_', 1); at != std::string::npos; at = stem.find('_', at + 1)) {
    const std::size_t end = stem.find_first_not_of(kDigits, at + 1);
    if (end > at + 1 && end < stem.size() - 1 && stem[end] == 'x' && is_digit(stem[end + 1]))
      return stem.substr(0, at);
  }
  return stem;
}

}  // namespace

FileOrder order_by_names(const std::vector<std::string>& paths) {
  std::vector<NumberedName> names(paths.begin(), paths.end());
  const std::optional<std::size_t> counter = counter_of(names);
  if (!counter) {
    check_given_order(names, paths);
    return {paths};
  }
  std::ranges::stable_sort(names, {}, &NumberedName::values);
  refuse_other_readings(names, *counter);
  FileOrder order;
  for (const NumberedName& name : names) {
    const auto number = parse_number<std::int64_t>(name.numbers[*counter]);
    if (number && !order.numbers.empty() && number == order.numbers.back()) {
      reject(quote(order.paths.back()), " and ", quote(name.path), " are both step ", *number,
             "; leave one out");
    }
    order.paths.push_back(name.path);
    if (number) order.numbers.push_back(*number);
  }
  if (order.numbers.size() < order.paths.size()) order.numbers.clear();
  return order;
}

bool are_named_alike(const std::string& first, const std::string& second) {
  return NumberedName(first).texts == NumberedName(second).texts;
}

std::string common_name(const std::vector<std::string>& paths) {
  std::vector<std::string> stems;
  stems.reserve(paths.size());
  for (const std::filesystem::path path : paths) stems.push_back(path.stem().string());
  const std::string& first = stems[0];
  if (std::ranges::count(stems, first) == std::ssize(stems)) return {};
  std::string start = without_end(common_start(stems), kDigits);
  const auto goes_on_with_word = [&](const std::string& stem) {
    return stem.find_first_of("0123456789_-. ", start.size()) != start.size() && stem != start;
  };
  // "al" is no name for alpha and also.
  if (std::ranges::any_of(stems, goes_on_with_word))
    start.erase(start.find_last_of(kSeparators) + 1);
  start = without_end(start, kSeparators);
  if (!start.empty()) return without_layout(start);
  const std::string whole = without_layout(first);
  const std::size_t word = whole.find_first_not_of("0123456789_-. ");
  return word == std::string::npos ? "values" : whole.substr(word);
}

}  // namespace wavepatch::convert
