#include "measure/errors/meter.hpp"

#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::measure {

using namespace detail;

std::vector<std::uint8_t> flags_of(const Samples& field, const Samples* mask, int layer,
                                   const Box& box) {
  std::vector<std::uint8_t> flags;
  if (mask != nullptr) {
    flags.resize(box.volume());
    mask->layers[layer].read(box, reinterpret_cast<std::byte*>(flags.data()));
    const std::uint8_t bit = hiding_bit(field.info().centering);
    for (std::uint8_t& flag : flags) flag = (flag & bit) != 0 ? kHidden : kCounts;
  }
  for (const Box& gap : cover_of(box, field.layers[layer].boxes.within(box)).uncovered) {
    flags.resize(box.volume());
    fill_box(kAbsent, packed_view(reinterpret_cast<std::byte*>(flags.data()), box, 1), gap, 1);
  }
  return flags;
}

Meter::Meter(const Samples& original, const FieldInfo& other, std::vector<double> bounds,
             const Rules& rules)
    : original_(original),
      decoders_{Decoder(original.info()), Decoder(other)},
      bounds_(std::move(bounds)),
      rules_(rules),
      parts_(original.info().meaning == Meaning::complex ? 2 : 1) {
  tally_.ranges.resize(bounds_.size());
}

void Meter::add(int layer, const Box& box, const std::byte* original, const std::byte* other,
                std::span<const std::uint8_t> flags, double weight) {
  if (!slopes_ || layer != layer_) slopes_.emplace(original_.layers[layer]);
  layer_ = layer;
  slopes_->begin_box(box);
  const std::int64_t area = box.size()[0] * box.size()[1];
  SlopeSums slopes;
  for (int first = 0; first < std::ssize(bounds_); first += parts_) {
    for (std::int64_t z = box.lo[2], start = 0; z < box.hi[2]; ++z, start += area) {
      for (int c = first; c < first + parts_; ++c) {
        const std::int64_t offset = c * box.volume() + start;
        const Stretch stretch{
            {{box.lo[0], box.lo[1], z}, {box.hi[0], box.hi[1], z + 1}},
            c,
            {original + offset * decoders_[0].width(), other + offset * decoders_[1].width()},
            flags.empty() ? flags : flags.subspan(start, area)};
        take_differences(stretch, planes_[c - first]);
        slopes_->add_plane(c, z, planes_[c - first], slopes);
      }
      tally_.values.add(sum_values(), weight);
    }
  }
  tally_.slopes.add(slopes, weight);
}

void Meter::take_differences(const Stretch& stretch, Plane& plane) {
  const std::int64_t count = stretch.box.volume();
  for (int side = 0; side < 2; ++side)
    decoders_[side].decode(stretch.values[side], count, decoded_[side]);
  const auto& [a, b] = decoded_;
  plane.errors.resize(count);
  double* errors = plane.errors.data();
  for (std::int64_t i = 0; i < count; ++i) errors[i] = b.high[i] - a.high[i];
  for (std::int64_t i = 0; i < count && a.low.size() + b.low.size() > 0; ++i)
    errors[i] += b.low_at(i) - a.low_at(i);

  const double bound = bounds_[stretch.component];
  const Interval valid{std::max(rules_.valid[0].min, rules_.valid[1].min),
                       std::min(rules_.valid[0].max, rules_.valid[1].max)};
  const bool has_limits = valid != kAllNumbers;
  Interval range;
  for (std::int64_t i = 0; i < count; ++i) {
    const bool is_plain = std::abs(errors[i]) <= bound_at(a.high[i], bound) &&
                          (a.marked[i] | b.marked[i]) == 0 &&
                          (stretch.flags.empty() || stretch.flags[i] == kCounts) &&
                          (!has_limits || (std::min(a.high[i], b.high[i]) >= valid.min &&
                                           std::max(a.high[i], b.high[i]) <= valid.max));
    if (is_plain || judge(stretch, i, errors[i])) {
      range.include({a.high[i], a.high[i]});
    } else {
      errors[i] = NAN;
    }
  }
  tally_.ranges[stretch.component].include(range);
  std::swap(plane.values, decoded_[0].high);
}

bool Meter::is_invalid(int side, std::int64_t i) const {
  const double value = decoded_[side].high[i];
  const double slack = rules_.rounding.at(value);
  return value < rules_.valid[side].min - slack || value > rules_.valid[side].max + slack;
}

Offence Meter::offence_at(const Stretch& stretch, std::int64_t i) const {
  const auto text_of = [&](int side) {
    return decoders_[side].text_of(stretch.values[side] + i * decoders_[side].width()) +
           (decoded_[side].marked[i] != 0 ? " (marked as missing)"
            : is_invalid(side, i)         ? " (outside the valid range)"
                                          : "");
  };
  const Box& box = stretch.box;
  return {layer_,
          {box.lo[0] + i % box.size()[0], box.lo[1] + i / box.size()[0], box.lo[2]},
          stretch.component,
          text_of(0),
          text_of(1)};
}

bool Meter::judge(const Stretch& stretch, std::int64_t i, double difference) {
  const std::uint8_t flag = stretch.flags.empty() ? std::uint8_t{kCounts} : stretch.flags[i];
  if (flag == kAbsent) return false;
  const auto record = [&](std::int64_t& count, std::optional<Offence>& first) {
    if (count++ == 0) first = offence_at(stretch, i);
  };
  const auto& [a, b] = decoded_;
  const bool lacks_first = a.marked[i] != 0 || std::isnan(a.high[i]);
  const bool lacks_second = b.marked[i] != 0 || std::isnan(b.high[i]);
  if (lacks_first || lacks_second || std::isinf(a.high[i]) || std::isinf(b.high[i])) {
    // Any two ways to be missing are alike.
    const bool are_same = a.high[i] == b.high[i] && a.low_at(i) == b.low_at(i);
    const int unmarked = lacks_first ? 1 : 0;
    const bool is_taken_as_number = lacks_first != lacks_second &&
                                    rules_.declares_markers[unmarked] && !is_invalid(unmarked, i);
    if ((are_same && !is_taken_as_number) || (lacks_first && lacks_second)) {
      ++tally_.missing;
    } else {
      record(tally_.mismatched, tally_.first_mismatched);
    }
    return false;
  }
  if (is_invalid(0, i) != is_invalid(1, i)) record(tally_.mismatched, tally_.first_mismatched);
  const double bound = bound_at(a.high[i], bounds_[stretch.component]);
  if (std::abs(difference) > bound + rules_.rounding.at(a.high[i])) {
    record(tally_.beyond_bound, tally_.first_beyond_bound);
  } else if (std::abs(difference) > bound) {
    ++tally_.rounded;
  }
  tally_.hidden += flag == kHidden ? 1 : 0;
  return flag == kCounts;
}

ValueSums Meter::sum_values() const {
  const auto& [real, imaginary] = planes_;
  ValueSums sums;
  for (std::size_t i = 0; i < real.errors.size() && parts_ == 1; ++i)
    sums.add(std::abs(real.values[i]), std::abs(real.errors[i]));
  for (std::size_t i = 0; i < real.errors.size() && parts_ == 2; ++i) {
    sums.add(std::hypot(real.values[i], imaginary.values[i]),
             std::hypot(real.errors[i], imaginary.errors[i]));
  }
  return sums;
}

}  // namespace wavepatch::measure
