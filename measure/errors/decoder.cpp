#include "measure/errors/decoder.hpp"

#include <cmath>

namespace wavepatch::measure {

using namespace detail;

Decoder::Decoder(const FieldInfo& field) : type_(field.type) {
  if (field.fill) marks_.push_back(to_sample(*field.fill, type_));
  const auto further = field.attributes.find("missing_value");
  if (further == field.attributes.end()) return;
  for (const double number : numbers_of(further->second)) {
    try {
      marks_.push_back(to_sample(number, type_));
    } catch (const Error&) {
      continue;  // No sample can have a value that its type lacks.
    }
  }
}

void Decoder::decode(const std::byte* values, std::int64_t count, Decoded& out) const {
  out.high.resize(count);
  out.marked.assign(count, 0);
  with_type(type_, [&]<class T>(T /*zero*/) {
    const auto* typed = reinterpret_cast<const T*>(values);
    std::ranges::transform(typed, typed + count, out.high.begin(),
                           [](T value) { return static_cast<double>(value); });
    std::uint8_t* marked = out.marked.data();
    for (const SampleBits bits : marks_) {
      const T mark = from_bits<T>(bits);
      for (std::int64_t i = 0; i < count; ++i) marked[i] |= typed[i] == mark ? 1 : 0;
    }
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      out.low.resize(count);
      for (std::int64_t i = 0; i < count; ++i) {
        // Both halves are exact as doubles, and so is each step here.
        const T lower = typed[i] & T{0xffffffff};
        out.low[i] =
            (static_cast<double>(typed[i] - lower) - out.high[i]) + static_cast<double>(lower);
      }
    }
  });
}

std::string Decoder::text_of(const std::byte* value) const {
  return with_type(type_, [&]<class T>(T /*zero*/) { return concat(+load<T>(value)); });
}

std::vector<Decoded> decode_rows(const Samples& samples) {
  const Decoder decoder(samples.info());
  Buffer buffer;
  const std::byte* values = samples.read_values(0, row_of(samples.rows()), buffer);
  std::vector<Decoded> components(samples.info().components);
  for (Decoded& component : components) {
    decoder.decode(values, samples.rows(), component);
    values += samples.rows() * decoder.width();
  }
  return components;
}

}  // namespace wavepatch::measure
