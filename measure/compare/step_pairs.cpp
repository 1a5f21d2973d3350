#include "measure/compare/step_pairs.hpp"

#include <numeric>

#include "measure/compare/instants.hpp"
#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {

using namespace detail;

StepPairs::StepPairs(const Both<const Input*>& inputs, const Selection& selection)
    : lead_(inputs[1]->times.empty() &&
                    (!inputs[0]->times.empty() || inputs[1]->count() > inputs[0]->count())
                ? 1
                : 0) {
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
    if (side.selected.empty() && input.is_one_array) side.select_all();
  }
  Side& other = sides_[1 - lead_];
  // A file that was made of chosen steps has lost their numbers.
  if (other.input->times.empty() && other.input->count() == sides_[lead_].selected.size())
    other.select_all();
  partners_left_ = other.selected.size();
  order_ = sides_[lead_].selected;
  for (std::size_t i = 0; i < inputs[lead_]->count(); ++i) {
    if (!sides_[lead_].is_selected(i)) order_.push_back(i);
  }
}

void StepPairs::Side::select_all() {
  selected.resize(input->count());
  std::iota(selected.begin(), selected.end(), 0);
}

void StepPairs::list_times(const Contents& step) {
  are_times_listed_ = true;
  const Side& other = sides_[1 - lead_];
  times_ = other.input->times;
  bool must_open_all = false;
  if (!clocks_of(step).empty()) {
    visit_step(*other.input, other.selected.empty() ? 0 : other.selected[0],
               [&](const Contents& first) {
                 goes_by_instants_ = instant_of(step) && instant_of(first);
                 must_open_all = goes_by_instants_ || (times_.empty() && !clocks_of(first).empty());
               });
  }
  if (must_open_all) times_.assign(other.input->count(), NAN);
  for (std::size_t i = 0; i < times_.size() && must_open_all; ++i) {
    check_interruption();
    try {
      visit_step(*other.input, i,
                 [&](const Contents& one) { times_[i] = time_of(one).value_or(NAN); });
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged || other.is_selected(i)) throw;
    }
  }
  for (std::size_t i = 0; i < times_.size(); ++i) {
    if (!std::isnan(times_[i])) by_time_.emplace(times_[i], i);
  }
}

std::optional<double> StepPairs::time_of(const Contents& step) const {
  return goes_by_instants_ ? instant_of(step) : step.time;
}

std::optional<std::size_t> StepPairs::next() {
  const bool has_selected = opened_ < sides_[lead_].selected.size();
  const bool may_find_more = partners_left_ > 0 && (!are_times_listed_ || !by_time_.empty());
  if (opened_ == order_.size() || (!has_selected && !may_find_more)) return {};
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
  if (same && times_[*same] == time) return same;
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
  // Steps of other dates are paired only to show how two inputs of one length differ.
  if (goes_by_instants_ && has_time && own.selected.size() != other.selected.size()) return {};
  if (!goes_by_order) return with_same_number(index);
  const std::size_t place =
      other.selected[std::ranges::lower_bound(own.selected, index) - own.selected.begin()];
  return other.is_paired[place] ? std::optional<std::size_t>() : place;
}

std::optional<std::size_t> StepPairs::pair(std::size_t index, const Contents& step) {
  if (!are_times_listed_) list_times(step);
  const std::optional<double> time = time_of(step);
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
