#pragma once

#include "measure/errors/decoder.hpp"
#include "measure/errors/rules.hpp"
#include "measure/errors/slope_meter.hpp"

namespace wavepatch::measure {

/// Why a sample does not count. An absent one lies in none of its layer's boxes.
enum Flag : std::uint8_t { kCounts = 0, kHidden = 1, kAbsent = 2 };

/// A flag for each sample of the box, or none if all count. `mask` may be null.
std::vector<std::uint8_t> flags_of(const Samples& field, const Samples* mask, int layer,
                                   const Box& box);

/// Sets the values of a field beside those of its original, a box at a time.
class Meter {
 public:
  /// `bounds` has the error that each component may have.
  Meter(const Samples& original, const FieldInfo& other, std::vector<double> bounds,
        const Rules& rules = {});

  /// The values are as Samples::read_values() gives them. The boxes of a layer come in row order,
  /// and each stands for `weight` like it.
  void add(int layer, const Box& box, const std::byte* original, const std::byte* other,
           std::span<const std::uint8_t> flags, double weight = 1);

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  /// One plane of one component.
  struct Stretch {
    Box box;
    int component;
    std::array<const std::byte*, 2> values;
    std::span<const std::uint8_t> flags;
  };

  void take_differences(const Stretch& stretch, Plane& plane);
  /// For a pair that is not simply two numbers within the bound. Returns whether it counts.
  bool judge(const Stretch& stretch, std::int64_t i, double difference);
  [[nodiscard]] double bound_at(double original, double largest) const {
    return rules_.pointwise > 0 ? std::min(largest, rules_.pointwise * std::abs(original))
                                : largest;
  }
  [[nodiscard]] bool is_invalid(int side, std::int64_t i) const;
  [[nodiscard]] Offence offence_at(const Stretch& stretch, std::int64_t i) const;
  [[nodiscard]] ValueSums sum_values() const;

  const Samples& original_;
  std::array<Decoder, 2> decoders_;
  std::vector<double> bounds_;
  Rules rules_;
  int parts_;
  int layer_ = 0;
  std::optional<SlopeMeter> slopes_;
  std::array<Decoded, 2> decoded_;
  /// By the part of a complex number.
  std::array<Plane, 2> planes_;
  Tally tally_;
};

}  // namespace wavepatch::measure
