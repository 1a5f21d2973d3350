#pragma once

#include "core/codec/patch_codec.hpp"
#include "measure/sweep/patch_survey.hpp"

namespace wavepatch::measure {

/// Encodes a field's patches as a writer does at one tolerance, and decodes them again.
class RoundTrip {
 public:
  RoundTrip(const Samples& field, const Survey& survey, const ErrorBound& tolerance, Codec codec,
            int base_level);

  /// By component.
  [[nodiscard]] const std::vector<double>& tolerances() const { return tolerances_; }

  struct Result {
    /// Of the chunks, and of their entries in the index.
    std::size_t bytes = 0;
    /// As Samples::read_values() gives them. They last until the next run.
    const std::byte* values = nullptr;
  };
  /// Packed numbers stay packed if they get no tolerance, so it takes both forms.
  Result run(const Box& box, const std::byte* numbers, const std::byte* values);

 private:
  const Samples& field_;
  Codec codec_;
  bool is_lossy_;
  double pointwise_ = 0;
  detail::PatchShape shape_;
  std::vector<double> tolerances_;
  std::vector<Interval> valid_ranges_;
  detail::Scratch scratch_;
  std::array<detail::DecodedLevel, 2> levels_;
  detail::Buffer decoded_;
  detail::Buffer unpacked_;
};

}  // namespace wavepatch::measure
