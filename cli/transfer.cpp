#include <iostream>

#include "cli/commands.hpp"
#include "cli/formats/array_sink.hpp"
#include "cli/formats/array_source.hpp"
#include "cli/formats/dataset_sink.hpp"
#include "cli/formats/dataset_source.hpp"
#include "cli/formats/format.hpp"
#include "cli/formats/vtk_sink.hpp"
#include "cli/formats/vtk_source.hpp"
#include "cli/report.hpp"
#include "core/format/manifest.hpp"
#include "core/util/file.hpp"
#include "core/util/stopwatch.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

ReadStatistics total_read(const Ranks& ranks, const std::optional<Dataset>& dataset) {
  const ReadStatistics mine = dataset ? dataset->statistics() : ReadStatistics{};
  std::array counts{mine.bytes_read, mine.reads, mine.files_opened};
  ranks.sum(counts);
  return {counts[0], counts[1], counts[2]};
}

/// Rank 0 decides, since a running simulation may add a step between two ranks' looks.
std::vector<std::int64_t> selected_steps(const Ranks& ranks, const Dataset& dataset,
                                         const Arguments& arguments, bool all) {
  if (arguments.step) return {*arguments.step};
  Bytes numbers;
  ranks.first_does([&] {
    if ((!all && !arguments.steps) || dataset.step_count() == 0) {
      return put(numbers, dataset.last_step().info().step);
    }
    const std::vector<StepEntry> entries = dataset.steps();
    const auto [first, last] =
        arguments.steps.value_or(std::array{entries[0].step, entries.back().step});
    for (const StepEntry& entry : entries) {
      if (first <= entry.step && entry.step <= last) put(numbers, entry.step);
    }
    if (numbers.empty()) {
      fail(ErrorKind::not_found, "no step is within --steps; the dataset has ",
           counted(std::ssize(entries), "step"), ", from ", entries[0].step, " to ",
           entries.back().step);
    }
  });
  ranks.broadcast(numbers);
  std::vector<std::int64_t> steps;
  for (ByteReader in(numbers); !in.done();) steps.push_back(in.get<std::int64_t>());
  return steps;
}

/// Steps are committed one by one, so what would stop a later one has to be found before the first.
void check_series(const Dataset& input, const std::vector<std::int64_t>& steps,
                  const Arguments& arguments) {
  if (arguments.time) reject("--time needs --step, since the input has several steps");
  const bool has_output = path_exists(fs::path(arguments.output) / kManifestName);
  for (const std::int64_t number : steps) {
    const Step step = input.step(number);
    select_grids(step, arguments);
    if (!has_output || arguments.write.mode == Mode::create) continue;
    const std::vector<std::string> damage = step.verify();
    if (!damage.empty()) fail(ErrorKind::damaged, damage[0]);
  }
  if (!has_output || arguments.write.mode != Mode::append ||
      arguments.write.repeat != Repeat::refuse)
    return;
  for (const StepEntry& entry : Dataset(arguments.output).steps()) {
    if (!std::binary_search(steps.begin(), steps.end(), entry.step)) continue;
    fail(ErrorKind::exists, quote(arguments.output), " already has step ", entry.step,
         "; choose other --steps, or give --repeat");
  }
}

class Transfer {
 public:
  Transfer(const Ranks& ranks, Arguments arguments)
      : ranks_(ranks), arguments_(std::move(arguments)) {
    // Launchers that do not bind ranks would give each of them every core.
    if (ranks.size() > 1 && !arguments_.was_given("threads")) arguments_.write.threads = 1;
    if (!reads_dataset(arguments_)) return;
    const auto open = [&] {
      dataset_.emplace(arguments_.input, ReadOptions{arguments_.write.threads});
    };
    ranks.first_does(open);
    ranks.all_do([&] {
      if (!dataset_) open();
    });
    const bool copies_all = (arguments_.command == Command::convert && writes_dataset()) ||
                            format_of(arguments_.output) == Format::pvd;
    steps_ = selected_steps(ranks, *dataset_, arguments_, copies_all);
  }

  void run() {
    const Format input = format_of(arguments_.input);
    if (!dataset_ && (is_vtk_grid(input) || is_volume(input))) return from_vtk();
    if (writes_dataset()) return to_dataset();
    is_array(format_of(arguments_.output)) ? to_array() : to_vtk();
  }

 private:
  [[nodiscard]] bool writes_dataset() const {
    return format_of(arguments_.output) == Format::dataset;
  }
  [[nodiscard]] bool speaks() const { return ranks_.rank() == 0; }

  void to_array() {
    std::optional<Step> step;
    std::optional<Field> field;
    Box box;
    ranks_.all_do([&] {
      step = dataset_->step(steps_[0]);
      field = step->field(arguments_.fields.empty() ? "" : arguments_.fields[0],
                          arguments_.grid.value_or(""));
      box = selected_box(*field, arguments_);
    });
    {
      Progress progress("Extracting", speaks(), arguments_.progress);
      write_array_file(ranks_, *field, box, arguments_, progress);
    }
    const ReadStatistics read = total_read(ranks_, dataset_);
    if (!speaks()) return;
    report_array(arguments_, step->info(), field->info(), box.at_level(arguments_.level).size(),
                 read, stopwatch_.lap());
  }

  void to_vtk() {
    VtkOutput output;
    {
      Progress progress("Extracting", speaks(), arguments_.progress);
      output = write_vtk_files(ranks_, *dataset_, steps_, arguments_, progress);
    }
    const ReadStatistics read = total_read(ranks_, dataset_);
    if (speaks()) report_vtk(arguments_, steps_, output, read, stopwatch_.lap());
  }

  void from_vtk() {
    VtkConversion result;
    {
      Progress progress("Writing", speaks(), arguments_.progress);
      Arguments arguments = arguments_;
      arguments.write.progress = [&](double fraction) { progress.show(fraction); };
      result = convert_with_vtk(ranks_, arguments);
    }
    std::array counts{result.bytes_read, result.files_opened};
    ranks_.sum(counts);
    if (!speaks()) return;
    for (const std::string& warning : result.warnings) {
      std::cerr << concat("wavepatch: warning: ", warning, '\n');
    }
    report_dataset(arguments_, {result.statistics},
                   {.bytes_read = counts[0], .files_opened = counts[1]}, stopwatch_.lap());
  }

  [[nodiscard]] Source open_source(std::size_t index) const {
    Source source;
    ranks_.all_do([&] {
      source = dataset_ ? select_from_step(dataset_->step(steps_[index]), arguments_)
                        : open_array_file(arguments_);
    });
    return source;
  }

  [[nodiscard]] Writer open_writer(std::function<void(double)> progress) const {
    ranks_.first_does([&] {
      std::error_code ignored;
      if (dataset_ && fs::equivalent(arguments_.input, arguments_.output, ignored)) {
        reject(quote(arguments_.output), " is the input; write to another dataset");
      }
    });
    WriteOptions options = arguments_.write;
    options.progress = std::move(progress);
    if (dataset_) options.attributes = dataset_->attributes();
    return ranks_.size() > 1 ? Writer(ranks_.communicator(), arguments_.output, options)
                             : Writer(arguments_.output, options);
  }

  void to_dataset() {
    const std::size_t count = std::max<std::size_t>(steps_.size(), 1);
    if (count > 1) ranks_.first_does([&] { check_series(*dataset_, steps_, arguments_); });
    std::vector<StepStatistics> written;
    {
      Source source = open_source(0);
      Progress progress("Writing", speaks(), arguments_.progress);
      Writer writer = open_writer([&](double fraction) {
        progress.show((static_cast<double>(written.size()) + fraction) /
                      static_cast<double>(count));
      });
      if (!dataset_) {
        source.info.step = arguments_.step.value_or(writer.last_step().value_or(-1) + 1);
        source.info.time = static_cast<double>(source.info.step);
      }
      source.info.time = arguments_.time.value_or(source.info.time);
      while (written.size() < count) {
        try {
          if (!written.empty()) source = open_source(written.size());
          written.push_back(write_source(ranks_, writer, source, arguments_));
        } catch (const Error& error) {
          if (written.empty()) throw;
          fail(error.kind(), error.what(), "; the steps up to ", written.back().info.step,
               " were written");
        }
      }
    }
    ReadStatistics read = total_read(ranks_, dataset_);
    if (!dataset_) read = {.bytes_read = written[0].raw_bytes, .files_opened = 1};
    if (speaks()) report_dataset(arguments_, written, read, stopwatch_.lap());
  }

  const Ranks& ranks_;
  Arguments arguments_;
  Stopwatch stopwatch_;
  std::optional<Dataset> dataset_;
  std::vector<std::int64_t> steps_;
};

}  // namespace

void transfer(const Ranks& ranks, Arguments arguments) {
  Transfer(ranks, std::move(arguments)).run();
}

}  // namespace wavepatch::cli
