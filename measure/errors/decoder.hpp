#pragma once

#include "measure/contents/samples.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::measure {

/// Values of any type, side by side, without loss.
struct Decoded {
  /// The nearest double.
  std::vector<double> high;
  /// What a 64-bit integer has more than that. Empty for other types.
  std::vector<double> low;
  /// 1 for the fill value and for a `missing_value`.
  std::vector<std::uint8_t> marked;

  [[nodiscard]] double low_at(std::size_t i) const { return low.empty() ? 0 : low[i]; }
};

class Decoder {
 public:
  explicit Decoder(const FieldInfo& field);

  void decode(const std::byte* values, std::int64_t count, Decoded& out) const;
  [[nodiscard]] std::size_t width() const { return size_of(type_); }
  [[nodiscard]] std::string text_of(const std::byte* value) const;
  /// The fill value comes first.
  [[nodiscard]] const std::vector<detail::SampleBits>& marks() const { return marks_; }

 private:
  Type type_;
  std::vector<detail::SampleBits> marks_;
};

/// Each component of samples that are in one row.
std::vector<Decoded> decode_rows(const Samples& samples);

}  // namespace wavepatch::measure
