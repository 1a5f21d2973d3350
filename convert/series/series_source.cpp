#include "convert/series/series_source.hpp"

#include "convert/series/file_names.hpp"
#include "core/format/step_log.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// One input of a series. A source refers to its job, and that to its request.
struct OpenInput {
  OpenInput(const Job& whole, Request own, const FileFormat& format)
      : request(std::move(own)),
        job{whole.ranks, request, whole.output, whole.progress},
        source(format.open(job)) {}

  Request request;
  Job job;
  std::unique_ptr<InputSource> source;
};

void add_to(ReadStatistics& sum, const ReadStatistics& more) {
  sum.bytes_read += more.bytes_read;
  sum.reads += more.reads;
  sum.files_opened += more.files_opened;
}

class SeriesSource final : public InputSource {
 public:
  SeriesSource(const Job& job, const FileFormat& format) : job_(job), format_(format) {
    const Request& request = job.request;
    // Datasets number their steps themselves, so their order does not matter.
    const bool keeps_numbers = format.is_appendable() && !request.as_given;
    const FileOrder order = request.as_given || keeps_numbers ? FileOrder{request.inputs()}
                                                              : order_by_names(request.inputs());
    paths_ = order.paths;
    name_ = common_name(paths_);
    const bool has_one_step_each = format.steps == FileFormat::Steps::one;
    is_counted_ = !keeps_numbers && (order.numbers.empty() || !has_one_step_each);
    checks_times_ = !keeps_numbers && !request.as_given;
    if (checks_times_ && order.numbers.empty()) {
      warnings_.insert(
          concat("the names have no step numbers, so the files are taken as given, from ",
                 quote(paths_[0]), " to ", quote(paths_.back())));
    }
    for (std::size_t file = 0; file < paths_.size(); ++file) {
      if (has_one_step_each) {
        add_step(order.numbers.empty() ? 0 : order.numbers[file], {file, std::nullopt});
      } else {
        add_steps_of(file);
      }
    }
    std::vector<std::int64_t> present;
    present.reserve(places_.size());
    for (const auto& [number, place] : places_) present.push_back(number);
    if (request.step && !places_.contains(*request.step)) {
      fail(ErrorKind::not_found, "the inputs have no step ", *request.step, "; theirs go from ",
           present[0], " to ", present.back());
    }
    choose_steps(job, [&] { return steps_within(present, request); });
  }

  [[nodiscard]] OpenStep open(std::size_t index) override {
    const std::int64_t number = steps()[index];
    const Place& place = places_.at(number);
    step_ = nullptr;
    InputSource& source = switch_to(place.file);
    const auto own =
        place.step ? std::ranges::find(source.steps(), *place.step) : source.steps().begin();
    if (place.step && own == source.steps().end())
      fail(ErrorKind::not_found, quote(paths_[place.file]), " no longer has step ", *place.step);
    step_ = source.open(own - source.steps().begin());
    return [this, index, number](std::optional<std::int64_t> last_written,
                                 const std::function<void(const OutputStep&)>& write) {
      if (index == 0) follows_others_ = is_counted_ && last_written;
      const std::int64_t given = follows_others_ ? number_after(last_written) : number;
      // A file's one step takes the number after the last, also as its time if it has none.
      step_(given > 0 ? std::optional(given - 1) : std::nullopt,
            [&](const OutputStep& step) { pass_on(with_own_attributes(step), given, write); });
    };
  }

  [[nodiscard]] bool has_own_numbers() const override { return !is_counted_; }
  [[nodiscard]] Attributes attributes() const override { return attributes_; }

  [[nodiscard]] ReadStatistics statistics() const override {
    ReadStatistics all = read_;
    if (input_) add_to(all, input_->source->statistics());
    return all;
  }

  [[nodiscard]] std::set<std::string> warnings() const override {
    std::set<std::string> all = warnings_;
    if (input_) all.merge(input_->source->warnings());
    return all;
  }

 private:
  struct Place {
    std::size_t file = 0;
    /// Its number there, if the file has several.
    std::optional<std::int64_t> step;
  };

  void add_step(std::int64_t own_number, const Place& place) {
    const auto [known, is_new] =
        places_.emplace(is_counted_ ? std::ssize(places_) : own_number, place);
    if (is_new) return;
    reject(quote(paths_[known->second.file]), " and ", quote(paths_[place.file]),
           " both have step ", own_number,
           "; leave one out, or give --as-given to number all steps from 0");
  }

  void add_steps_of(std::size_t file) {
    const InputSource& source = switch_to(file);
    job_.ranks.first_does([&] { source.check_series(false); });
    if (source.steps().empty()) add_step(0, {file, std::nullopt});
    for (const std::int64_t step : source.steps()) add_step(step, {file, step});
    attributes_.merge(source.attributes());
  }

  /// The dataset has the first value of each attribute. An input's other values go to its steps.
  [[nodiscard]] OutputStep with_own_attributes(OutputStep step) const {
    for (const auto& [name, value] : input_->source->attributes()) {
      const auto first = attributes_.find(name);
      if (first != attributes_.end() && first->second != value)
        step.attributes.emplace(name, value);
    }
    return step;
  }

  InputSource& switch_to(std::size_t file) {
    if (input_ && file == open_file_) return *input_->source;
    read_ = statistics();
    warnings_ = warnings();
    input_.reset();
    Request one = job_.request;
    one.input = paths_[file];
    one.further_inputs = {};
    one.step.reset();
    one.steps = format_.steps == FileFormat::Steps::one ? std::nullopt : std::optional(StepRange());
    if (format_.holds_one_field && one.fields.empty() && !name_.empty()) one.fields = {name_};
    input_ = std::make_unique<OpenInput>(job_, std::move(one), format_);
    open_file_ = file;
    return *input_->source;
  }

  /// The files' own times show when their names have misled.
  void check_time(const OutputStep& step) {
    if (checks_times_ && last_time_ && step.time && *step.time < *last_time_ &&
        last_file_ != open_file_) {
      reject(quote(paths_[open_file_]), " has the time ", *step.time, ", and would follow ",
             quote(paths_[last_file_]), ", which has ", *last_time_,
             "; list the files in the order of their steps, and give --as-given");
    }
    last_time_ = step.time;
    last_file_ = open_file_;
  }

  void pass_on(const OutputStep& step, std::int64_t number,
               const std::function<void(const OutputStep&)>& write) {
    check_time(step);
    // Particles without a name get that of their file.
    const std::string stem = fs::path(paths_[open_file_]).stem().string();
    const auto is_named_after_file = [&](const OutputParticles& set) {
      return set.name == stem && !name_.empty() && !job_.request.particles &&
             !format_.is_appendable();
    };
    if (step.step == number && std::ranges::none_of(step.particles, is_named_after_file))
      return write(step);
    OutputStep changed = step;
    changed.step = number;
    for (OutputParticles& set : changed.particles) {
      if (is_named_after_file(set)) set.name = name_;
    }
    write(changed);
  }

  const Job& job_;
  const FileFormat& format_;
  std::vector<std::string> paths_;
  /// In place of one that would come from each file's name.
  std::string name_;
  /// By the numbers of the series.
  std::map<std::int64_t, Place> places_;
  /// Those numbers only count from 0.
  bool is_counted_ = false;
  /// So they go on after the steps that the output has.
  bool follows_others_ = false;
  bool checks_times_ = false;
  std::optional<double> last_time_;
  std::size_t last_file_ = 0;

  std::size_t open_file_ = 0;
  std::unique_ptr<OpenInput> input_;
  OpenStep step_;

  Attributes attributes_;
  /// Of the inputs that are closed.
  ReadStatistics read_;
  std::set<std::string> warnings_;
};

}  // namespace

std::unique_ptr<InputSource> open_series(const Job& job, const FileFormat& format) {
  return std::make_unique<SeriesSource>(job, format);
}

}  // namespace wavepatch::convert
