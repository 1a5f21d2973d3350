#include "cli/input.hpp"

#include "cli/commands.hpp"
#include "cli/formats/array_source.hpp"
#include "cli/formats/dataset_source.hpp"
#include "cli/formats/idx_source.hpp"
#include "cli/particles/folder.hpp"
#include "cli/report.hpp"

namespace wavepatch::cli {

using namespace detail;

namespace {

constexpr std::array<std::int64_t, 2> kEveryStep{0, INT64_MAX};

/// Throws if the log has lost the line of a step that may be within `wanted`.
std::vector<std::int64_t> listed_steps(const Dataset& dataset, std::array<std::int64_t, 2> wanted) {
  const std::vector<StepEntry> entries = dataset.steps();
  std::vector<std::int64_t> numbers;
  std::optional<std::int64_t> suspect;
  for (std::int64_t i = 0; i < std::ssize(entries); ++i) {
    if (entries[i].step >= 0) {
      numbers.push_back(entries[i].step);
      if (entries[i].step <= wanted[0]) suspect.reset();
    } else if (!suspect && (numbers.empty() || numbers.back() < wanted[1])) {
      suspect = i;
    }
  }
  if (suspect) std::ignore = dataset.step_at(*suspect);
  return numbers;
}

}  // namespace

Input::Input(const Ranks& ranks, const Arguments& arguments, Format format)
    : ranks_(ranks), arguments_(arguments), format_(format) {
  if (!holds_steps(format_)) return;
  const bool dataset = format_ == Format::dataset;
  const auto open = [&] {
    if (dataset_ || idx_) return;
    if (dataset) dataset_.emplace(arguments.input, ReadOptions{arguments.write.threads});
    if (!dataset) idx_ = std::make_shared<idx::Reader>(arguments.input);
  };
  ranks.first_does(open);
  ranks.all_do(open);
  select_steps();
}

// Rank 0 decides, since a running simulation may add a step between two ranks' looks.
void Input::select_steps() {
  Bytes numbers;
  ranks_.first_does([&] {
    for (const std::int64_t step : choose_steps()) put(numbers, step);
  });
  ranks_.broadcast(numbers);
  for (ByteReader in(numbers); !in.done();) steps_.push_back(in.get<std::int64_t>());
}

std::vector<std::int64_t> Input::choose_steps() const {
  if (arguments_.step) return {*arguments_.step};
  const Format output = format_of(arguments_.output);
  const bool all =
      (arguments_.command == Command::convert && holds_steps(output)) || output == Format::pvd;
  if (dataset_ && ((!all && !arguments_.steps) || dataset_->step_count() == 0)) {
    return {dataset_->last_step().info().step};
  }
  std::vector<std::int64_t> present;
  if (dataset_) {
    present = listed_steps(*dataset_, arguments_.steps.value_or(kEveryStep));
  } else {
    for (const auto& [step, notes] : idx_->header().steps) present.push_back(step);
  }
  const std::array range = arguments_.steps.value_or(std::array{present[0], present.back()});
  std::vector<std::int64_t> chosen = present;
  std::erase_if(chosen, [&](std::int64_t step) { return step < range[0] || step > range[1]; });
  if (chosen.empty()) {
    fail(ErrorKind::not_found, "no step is within --steps; the dataset has ",
         counted(std::ssize(present), "step"), ", from ", present[0], " to ", present.back());
  }
  return chosen;
}

Attributes Input::attributes() const {
  if (dataset_) return dataset_->attributes();
  return idx_ ? idx_->header().attributes : Attributes{};
}

Source Input::describe(std::size_t index) const {
  if (dataset_) return select_from_step(dataset_->step(steps_[index]), arguments_);
  if (idx_) return select_from_idx(idx_, steps_[index], arguments_);
  if (format_ == Format::folder) return open_particle_folder(arguments_);
  return open_array_file(arguments_, ranks_.rank(), ranks_.size());
}

Source Input::open(std::size_t index) {
  Source source;
  ranks_.all_do([&] { source = describe(index); });
  if (ranks_.rank() == 0) files_ = {.bytes_read = source.bytes, .files_opened = source.files};
  return source;
}

void Input::check_samples(std::int64_t step) const {
  if (idx_) return check_idx_step(*idx_, step, arguments_);
  const std::vector<std::string> damage = dataset_->step(step).verify();
  if (!damage.empty()) fail(ErrorKind::damaged, damage[0]);
}

ReadStatistics Input::total_read() const {
  ReadStatistics mine = dataset_ ? dataset_->statistics() : files_;
  if (idx_) mine = {idx_->bytes_read(), idx_->reads(), idx_->files_opened()};
  std::array counts{mine.bytes_read, mine.reads, mine.files_opened};
  ranks_.sum(counts);
  return {counts[0], counts[1], counts[2]};
}

}  // namespace wavepatch::cli
