#include "wavepatch/support/attributes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "wavepatch/support/sample.hpp"

namespace wavepatch {

using namespace detail;

bool operator==(const Numbers& first, const Numbers& second) {
  return first.type == second.type && first.shape == second.shape &&
         std::ranges::equal(first.values, second.values, {}, to_text, to_text);
}

std::vector<double> numbers_of(const Attribute& attribute) {
  if (const auto* real = std::get_if<double>(&attribute)) return {*real};
  if (const auto* whole = std::get_if<std::int64_t>(&attribute))
    return {static_cast<double>(*whole)};
  std::vector<double> reals;
  if (const auto* numbers = std::get_if<Numbers>(&attribute)) {
    for (const Number& number : numbers->values)
      reals.push_back(std::visit([](auto held) { return static_cast<double>(held); }, number));
  }
  return reals;
}

namespace detail {

Attribute attribute_from_samples(Type type, const void* samples, std::vector<std::int64_t> shape) {
  if (shape.empty() && type == Type::float64) return load<double>(samples);
  if (shape.empty() && type == Type::int64) return load<std::int64_t>(samples);
  Numbers numbers;
  numbers.type = type;
  const auto count = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
  numbers.shape = std::move(shape);
  with_type(type, [&]<class T>(T /*zero*/) {
    for (std::int64_t i = 0; i < count; ++i)
      numbers.values.push_back(as_number(load<T>(static_cast<const T*>(samples) + i)));
  });
  return numbers;
}

std::vector<std::byte> samples_of(const Numbers& numbers) {
  const std::size_t width = size_of(numbers.type);
  std::vector<std::byte> bytes(numbers.values.size() * width);
  for (std::size_t i = 0; i < numbers.values.size(); ++i) {
    const SampleBits bits = to_sample(numbers.values[i], numbers.type);
    std::memcpy(&bytes[i * width], &bits, width);
  }
  return bytes;
}

std::string attribute_text(const Attribute& attribute, std::string_view separator) {
  if (const auto* text = std::get_if<std::string>(&attribute)) return *text;
  if (const auto* real = std::get_if<double>(&attribute)) return concat(*real);
  if (const auto* whole = std::get_if<std::int64_t>(&attribute)) return concat(*whole);
  std::string text;
  std::string_view before;
  const auto add = [&](const std::string& item) {
    text += concat(std::exchange(before, separator), item);
  };
  if (const auto* numbers = std::get_if<Numbers>(&attribute)) {
    for (const Number& number : numbers->values) {
      add(numbers->type == Type::float32
              ? concat(from_bits<float>(to_sample(number, Type::float32)))
              : to_text(number));
    }
  } else {
    std::ranges::for_each(std::get<std::vector<std::string>>(attribute), add);
  }
  return text;
}

const std::string* text_attribute(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? nullptr : std::get_if<std::string>(&found->second);
}

}  // namespace detail
}  // namespace wavepatch
