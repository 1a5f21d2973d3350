#pragma once

#include <map>

#include "measure/compare/findings.hpp"
#include "measure/contents/contents.hpp"

namespace wavepatch::measure {

/// Which steps of two inputs belong together. A file's steps may have got other numbers in a
/// dataset, so instants or times count first. Those of a dataset, or else of the shorter input, are
/// listed, and the steps of the other input *lead*: each is opened, and then finds its partner.
class StepPairs {
 public:
  StepPairs(const Both<const Input*>& inputs, const Selection& selection);

  [[nodiscard]] int lead() const { return lead_; }
  /// The place of the next leading step to open.
  std::optional<std::size_t> next();
  /// The place of its partner. Nothing if it has none, or if neither is selected.
  std::optional<std::size_t> pair(std::size_t index, const Contents& step);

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

    void select_all();
    [[nodiscard]] bool is_selected(std::size_t index) const {
      return std::ranges::binary_search(selected, index);
    }
  };

  /// In the terms that the leading input, which has that step, shares with the other.
  void list_times(const Contents& step);
  [[nodiscard]] std::optional<double> time_of(const Contents& step) const;
  [[nodiscard]] std::optional<std::size_t> with_same_number(std::size_t index) const;
  [[nodiscard]] std::optional<std::size_t> with_time(std::size_t index, double time) const;
  [[nodiscard]] std::optional<std::size_t> without_time(std::size_t index, bool has_time) const;

  int lead_;
  Both<Side> sides_;
  bool are_times_listed_ = false;
  bool goes_by_instants_ = false;
  /// Of the input that does not lead. Empty if they are unknown.
  std::vector<double> times_;
  std::multimap<double, std::size_t> by_time_;
  /// The selected steps, and then those whose partners may be selected.
  std::vector<std::size_t> order_;
  std::size_t opened_ = 0;
  std::size_t partners_left_ = 0;
};

}  // namespace wavepatch::measure
