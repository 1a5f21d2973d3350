#pragma once

#include <map>

#include "measure/compare/findings.hpp"

namespace wavepatch::measure {

/// Which steps of two inputs belong together. A file's steps may have got other numbers in a
/// dataset, so times count first. They are known beforehand only for stored steps, so the steps of
/// the other input *lead*: each is opened, and then finds its partner.
class StepPairs {
 public:
  StepPairs(const Both<const Input*>& inputs, const Selection& selection);

  [[nodiscard]] int lead() const { return lead_; }
  /// The place of the next leading step to open.
  std::optional<std::size_t> next();
  /// The place of its partner. Nothing if it has none, or if neither is selected.
  std::optional<std::size_t> pair(std::size_t index, std::optional<double> time);

  /// About how many pairs there will be.
  [[nodiscard]] std::size_t expected() const {
    return std::max(sides_[0].selected.size(), sides_[1].selected.size());
  }
  /// The places of the selected steps that have no partner.
  [[nodiscard]] std::vector<std::size_t> unpaired(int side) const;

 private:
  struct Side {
    const Input* input = nullptr;
    /// Rising places.
    std::vector<std::size_t> selected{};
    std::vector<bool> is_paired{};

    [[nodiscard]] bool is_selected(std::size_t index) const {
      return std::ranges::binary_search(selected, index);
    }
  };

  [[nodiscard]] std::optional<std::size_t> with_same_number(std::size_t index) const;
  [[nodiscard]] std::optional<std::size_t> with_time(std::size_t index, double time) const;
  [[nodiscard]] std::optional<std::size_t> without_time(std::size_t index, bool has_time) const;

  int lead_;
  Both<Side> sides_;
  std::multimap<double, std::size_t> by_time_;
  /// The selected steps, and then those whose partners may be selected.
  std::vector<std::size_t> order_;
  std::size_t opened_ = 0;
  std::size_t partners_left_ = 0;
};

}  // namespace wavepatch::measure
