#include "wavepatch/adapt/field_data.hpp"

#include <cmath>

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// A quarter of what all attributes of a step may have.
constexpr std::size_t kLongestText = 1 << 22;

Attribute of_all_pieces(const std::vector<Attribute>& values) {
  if (std::count(values.begin(), values.end(), values[0]) == std::ssize(values)) return values[0];
  std::string lines;
  for (const Attribute& value : values) lines += attribute_text(value) + '\n';
  lines.pop_back();
  return lines;
}

}  // namespace

Attribute attribute_of(const Number& number) {
  // NaN would differ from itself when pieces are compared.
  if (const auto* real = std::get_if<double>(&number)) {
    return std::isfinite(*real) ? Attribute(*real) : concat(*real);
  }
  if (const auto* whole = std::get_if<std::uint64_t>(&number)) {
    return *whole <= INT64_MAX ? Attribute(static_cast<std::int64_t>(*whole)) : concat(*whole);
  }
  return std::get<std::int64_t>(number);
}

void add_field_data(const std::string& block, const std::string& name, std::int64_t count,
                    const std::function<Attribute(std::int64_t)>& value_at, char separator,
                    Input& input) {
  if (count == 0) return;
  std::string text;
  for (std::int64_t i = 0; i < count && text.size() <= kLongestText; ++i) {
    if (i > 0) text += separator;
    text += attribute_text(value_at(i));
  }
  const bool fits = text.size() <= kLongestText;
  if (fits && is_utf8(text) && is_utf8(name)) {
    input.field_data.push_back({block, name, count == 1 ? value_at(0) : text});
    input.annotations.add_attribute(name, input.field_data.back().value);
    return;
  }
  input.annotations.unstorable.insert(
      {name, concat("the field data ", quote(name), " cannot be stored: ",
                    fits ? "it is not UTF-8"
                         : concat("as text it has more than ", kLongestText, " bytes"))});
}

Attributes merge_field_data(const Ranks& ranks, const Input& mine, const Annotations& all) {
  Attributes attributes = all.attributes;
  if (all.varying.empty()) return attributes;
  Bytes bytes;
  ranks.all_do([&] {
    for (const FieldDatum& datum : mine.field_data) {
      if (!all.varying.contains(datum.name)) continue;
      put_text(bytes, datum.block.empty() ? datum.name : concat(datum.block, '/', datum.name));
      put_attribute(bytes, datum.value);
    }
  });
  bytes = ranks.concatenate(bytes, true);
  ranks.all_do([&] {
    for (const std::string& name : all.varying) attributes.erase(name);
    std::map<std::string, std::vector<Attribute>> by_name;
    for (const auto& [name, value] : attributes) by_name[name].push_back(value);
    for (ByteReader in(bytes); !in.done();) {
      std::vector<Attribute>& values = by_name[get_text(in)];
      values.push_back(get_attribute(in));
    }
    for (const auto& [name, values] : by_name) attributes[name] = of_all_pieces(values);
  });
  return attributes;
}

}  // namespace wavepatch::adapt
