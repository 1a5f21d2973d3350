// Reading attributes, and making the values that are lists.
#include "bindings/c/boundary.hpp"
#include "wavepatch/support/sample.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

namespace {

using Texts = std::vector<std::string>;

const Attributes& attributes_of(const wavepatch_attributes* attributes) {
  return required(reinterpret_cast<const Attributes*>(attributes), "the list of attributes");
}

const Attribute& attribute_named(const wavepatch_attributes* attributes, const char* name) {
  const Attributes& all = attributes_of(attributes);
  const auto found = all.find(required_text(name, "the attribute's name"));
  if (found == all.end()) fail(ErrorKind::not_found, "there is no attribute ", quote(name));
  return found->second;
}

wavepatch_value attribute_to_c(const Attribute& attribute) {
  if (const auto* text = std::get_if<std::string>(&attribute)) return wavepatch_text(text->c_str());
  if (const auto* real = std::get_if<double>(&attribute)) return wavepatch_real(*real);
  if (const auto* whole = std::get_if<std::int64_t>(&attribute)) return to_c(Number(*whole));
  if (const auto* texts = std::get_if<Texts>(&attribute))
    return wavepatch_text_list(nullptr, std::ssize(*texts));
  const auto& numbers = std::get<Numbers>(attribute);
  if (numbers.shape.empty()) return to_c(numbers.values[0]);
  return {detail::is_float(numbers.type) ? WAVEPATCH_REAL_LIST : WAVEPATCH_INTEGER_LIST, nullptr, 0,
          std::ssize(numbers.values)};
}

}  // namespace

wavepatch_value wavepatch_text_list(const char* const* texts, int64_t count) {
  return {WAVEPATCH_TEXT_LIST, reinterpret_cast<const char*>(texts), 0, count};
}

wavepatch_value wavepatch_real_list(const double* reals, int64_t count) {
  return {WAVEPATCH_REAL_LIST, reinterpret_cast<const char*>(reals), 0, count};
}

wavepatch_value wavepatch_integer_list(const int64_t* integers, int64_t count) {
  return {WAVEPATCH_INTEGER_LIST, reinterpret_cast<const char*>(integers), 0, count};
}

int64_t wavepatch_attribute_count(const wavepatch_attributes* attributes) {
  return attributes != nullptr ? std::ssize(*reinterpret_cast<const Attributes*>(attributes)) : 0;
}

wavepatch_status wavepatch_attribute_at(const wavepatch_attributes* attributes, int64_t index,
                                        const char** name, wavepatch_value* value) {
  return guarded([&] {
    const Attributes& all = attributes_of(attributes);
    if (index < 0 || index >= std::ssize(all)) {
      fail(ErrorKind::not_found, "there is no such attribute; there are ", all.size());
    }
    const auto& [key, held] = *std::next(all.begin(), index);
    required(name, "the place for the name") = key.c_str();
    required(value, "the place for the value") = attribute_to_c(held);
  });
}

wavepatch_status wavepatch_attribute(const wavepatch_attributes* attributes, const char* name,
                                     wavepatch_value* value) {
  return guarded([&] {
    required(value, "the place for the value") = attribute_to_c(attribute_named(attributes, name));
  });
}

wavepatch_status wavepatch_attribute_item(const wavepatch_attributes* attributes, const char* name,
                                          int64_t index, wavepatch_value* value) {
  return guarded([&] {
    const Attribute& attribute = attribute_named(attributes, name);
    wavepatch_value item = attribute_to_c(attribute);
    const std::int64_t count = item.kind >= WAVEPATCH_TEXT_LIST ? item.integer : 1;
    if (index < 0 || index >= count)
      fail(ErrorKind::not_found, "attribute ", quote(name), " has no such item; it has ", count);
    if (const auto* texts = std::get_if<Texts>(&attribute))
      item = wavepatch_text((*texts)[index].c_str());
    if (const auto* numbers = std::get_if<Numbers>(&attribute)) item = to_c(numbers->values[index]);
    required(value, "the place for the value") = item;
  });
}
