#include "measure/compare/step_pairs.hpp"

#include <numeric>

#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {

using namespace detail;

StepPairs::StepPairs(const Both<const Input*>& inputs, const Selection& selection)
    : lead_(inputs[1]->times.empty() && !inputs[0]->times.empty() ? 1 : 0) {
  std::vector<std::int64_t> numbers;
  std::ranges::set_union(inputs[0]->numbers, inputs[1]->numbers, std::back_inserter(numbers));
  if (selection.steps && !numbers.empty()) {
    numbers = selection.steps(numbers);
    if (numbers.empty()) fail(ErrorKind::not_found, "neither input has any of the chosen steps");
  }
  for (int s = 0; s < 2; ++s) {
    const Input& input = *inputs[s];
    Side& side = sides_[s] = {&input, {}, std::vector<bool>(input.count())};
    for (std::size_t i = 0; i < input.count(); ++i) {
      if (input.numbers.empty() || std::ranges::binary_search(numbers, input.numbers[i]))
        side.selected.push_back(i);
    }
    // The numbers of a series of arrays only count its files.
    if (side.selected.empty() && input.is_one_array) {
      side.selected.resize(input.count());
      std::iota(side.selected.begin(), side.selected.end(), 0);
    }
  }
  const Side& other = sides_[1 - lead_];
  for (std::size_t i = 0; i < other.input->times.size(); ++i) {
    if (!std::isnan(other.input->times[i])) by_time_.emplace(other.input->times[i], i);
  }
  partners_left_ = other.selected.size();
  order_ = sides_[lead_].selected;
  for (std::size_t i = 0; i < inputs[lead_]->count() && !by_time_.empty(); ++i) {
    if (!sides_[lead_].is_selected(i)) order_.push_back(i);
  }
}

std::optional<std::size_t> StepPairs::next() {
  const bool has_selected = opened_ < sides_[lead_].selected.size();
  if (opened_ == order_.size() || (!has_selected && partners_left_ == 0)) return {};
  return order_[opened_++];
}

std::optional<std::size_t> StepPairs::with_same_number(std::size_t index) const {
  const std::vector<std::int64_t>& own = sides_[lead_].input->numbers;
  const Side& other = sides_[1 - lead_];
  const std::vector<std::int64_t>& numbers = other.input->numbers;
  if (own.empty()) return {};
  const std::size_t place = std::ranges::lower_bound(numbers, own[index]) - numbers.begin();
  if (place == numbers.size() || numbers[place] != own[index] || other.is_paired[place]) return {};
  return place;
}

std::optional<std::size_t> StepPairs::with_time(std::size_t index, double time) const {
  const Side& other = sides_[1 - lead_];
  if (by_time_.empty() || std::isnan(time)) return {};
  const std::optional<std::size_t> same = with_same_number(index);
  if (same && other.input->times[*same] == time) return same;
  std::optional<std::size_t> unselected;
  for (auto [entry, end] = by_time_.equal_range(time); entry != end; ++entry) {
    if (other.is_paired[entry->second]) continue;
    if (other.is_selected(entry->second)) return entry->second;
    unselected = entry->second;
  }
  return unselected;
}

std::optional<std::size_t> StepPairs::without_time(std::size_t index, bool has_time) const {
  const Side& own = sides_[lead_];
  const Side& other = sides_[1 - lead_];
  if (!own.is_selected(index)) return {};
  // Where both have times, steps that differ in them and in their numbers are not the same.
  const bool goes_by_order = own.selected.size() == other.selected.size() &&
                             (own.selected.size() == 1 || !has_time || by_time_.empty());
  if (!goes_by_order) return with_same_number(index);
  const std::size_t place =
      other.selected[std::ranges::lower_bound(own.selected, index) - own.selected.begin()];
  return other.is_paired[place] ? std::optional<std::size_t>() : place;
}

std::optional<std::size_t> StepPairs::pair(std::size_t index, std::optional<double> time) {
  std::optional<std::size_t> partner = time ? with_time(index, *time) : std::nullopt;
  if (!partner) partner = without_time(index, time.has_value());
  Side& other = sides_[1 - lead_];
  if (!partner || (!sides_[lead_].is_selected(index) && !other.is_selected(*partner))) return {};
  sides_[lead_].is_paired[index] = true;
  other.is_paired[*partner] = true;
  partners_left_ -= other.is_selected(*partner) ? 1 : 0;
  return partner;
}

std::vector<std::size_t> StepPairs::unpaired(int side) const {
  std::vector<std::size_t> places = sides_[side].selected;
  std::erase_if(places, [&](std::size_t place) { return sides_[side].is_paired[place]; });
  return places;
}

}  // namespace wavepatch::measure
