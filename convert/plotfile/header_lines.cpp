#include "convert/plotfile/header_lines.hpp"

#include "convert/arrays/text_header.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/inner_path.hpp"

namespace wavepatch::convert {

using namespace detail;

namespace {

constexpr std::uint64_t kLargestPlotfileHeader = std::uint64_t{1} << 32;

}  // namespace

HeaderLines::HeaderLines(fs::path path)
    : path_(std::move(path)),
      text_(text_of(read_file(path_, kLargestPlotfileHeader))),
      rest_(text_) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

std::string_view HeaderLines::line(std::string_view what) {
  ++line_number_;
  if (done()) refuse("the file ends before ", what);
  const std::size_t end = std::min(rest_.find('\n'), rest_.size());
  const std::string_view found = rest_.substr(0, end);
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  return trimmed(found);
}

template <class T>
std::vector<T> HeaderLines::numbers(std::string_view what, std::size_t count) {
  const std::string_view text = line(what);
  std::vector<T> found;
  for (const std::string& word : words_of(text, " \t(),")) {
    const std::optional<T> number = parse_number<T>(word);
    if (!number) break;
    found.push_back(*number);
  }
  if (found.size() < count) refuse(what, " should be there, not ", quote(text.substr(0, 80)));
  return found;
}

std::vector<std::int64_t> HeaderLines::integers(std::string_view what, std::size_t count) {
  return numbers<std::int64_t>(what, count);
}

std::vector<double> HeaderLines::reals(std::string_view what, std::size_t count) {
  return numbers<double>(what, count);
}

std::int64_t HeaderLines::integer(std::string_view what, std::int64_t lowest,
                                  std::int64_t highest) {
  const std::int64_t number = integers(what, 1)[0];
  if (number < lowest || number > highest)
    refuse(what, " is ", number, ", and not from ", lowest, " to ", highest);
  return number;
}

std::vector<TypedBox> HeaderLines::boxes(std::string_view what, int dimensions, std::size_t count) {
  const std::size_t each = std::size_t{3} * dimensions;
  const std::vector<std::int64_t> all = integers(what, count * each);
  std::vector<TypedBox> found;
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<TypedBox> box =
        typed_box(std::span(all).subspan(i * each, each), dimensions);
    if (!box) refuse(what, " is empty, or has an index beyond ", kLargestAmrIndex);
    found.push_back(*box);
  }
  return found;
}

fs::path HeaderLines::path_of(std::string_view name) const {
  if (name.empty() || !stays_inside(std::string(name)))
    refuse(quote(name), " is not a file in the plotfile");
  return path_.parent_path() / name;
}

std::vector<std::int64_t> integers_in(std::string_view text) {
  std::vector<std::int64_t> found;
  for (const std::string& word : words_of(text, " \t\r(),")) {
    if (const auto number = parse_number<std::int64_t>(word)) found.push_back(*number);
  }
  return found;
}

std::optional<TypedBox> typed_box(std::span<const std::int64_t> numbers, int dimensions) {
  TypedBox typed{{{}, {1, 1, 1}}};
  for (int axis = 0; axis < dimensions; ++axis) {
    const std::int64_t first = numbers[axis];
    const std::int64_t last = numbers[dimensions + axis];
    if (first < -kLargestAmrIndex || last > kLargestAmrIndex || last < first) return std::nullopt;
    typed.box.lo[axis] = first;
    typed.box.hi[axis] = last + 1;
    typed.nodal[axis] = numbers[2 * dimensions + axis] != 0;
  }
  return typed;
}

}  // namespace wavepatch::convert
