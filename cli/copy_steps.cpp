#include "cli/commands.hpp"
#include "cli/formats/format.hpp"
#include "cli/formats/step_sink.hpp"
#include "cli/input.hpp"
#include "cli/report.hpp"
#include "core/format/manifest.hpp"
#include "core/format/step_log.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

bool writes_idx(const Arguments& arguments) {
  return format_of(arguments.output) == Format::idx;
}

std::vector<std::int64_t> steps_of_output(const Arguments& arguments) {
  std::vector<std::int64_t> steps;
  if (writes_idx(arguments)) {
    for (const auto& entry : idx::read_header(arguments.output).steps) steps.push_back(entry.first);
  } else {
    for (const StepEntry& entry : Dataset(arguments.output).steps()) steps.push_back(entry.step);
  }
  return steps;
}

void add_fields(const StepInfo& step, std::set<std::string>& names) {
  for (const GridInfo& grid : step.grids) {
    for (const FieldInfo& field : grid.fields) names.insert(field.name);
  }
  for (const ParticleSetInfo& set : step.particles) {
    for (const FieldInfo& field : set.fields) names.insert(field.name);
  }
}

/// A misspelt name would leave its field with the general tolerance.
void check_field_bounds(const Arguments& arguments, const std::set<std::string>& names) {
  for (const auto& [name, bound] : arguments.field_bounds) {
    if (names.contains(name)) continue;
    fail(ErrorKind::not_found, quote(name), " is given a tolerance, but no such field is written");
  }
}

/// Finds what would stop a later step before time is spent on the first. IDX steps are committed
/// one by one, so before they change a dataset their samples are checked too.
void check_series(const Input& input, const Arguments& arguments) {
  if (arguments.time) reject("--time needs --step, since the input has several steps");
  const fs::path output = arguments.output;
  const bool has_output = path_exists(writes_idx(arguments) ? output : output / kManifestName);
  const WriteOptions& options = arguments.write;
  const std::vector<std::int64_t>& steps = input.steps();
  std::set<std::string> names;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    add_fields(input.describe(i).info, names);
    if (has_output && writes_idx(arguments) && options.mode != Mode::create) {
      input.check_samples(steps[i]);
    }
  }
  check_field_bounds(arguments, names);
  if (!has_output || options.mode != Mode::append || options.repeat != Repeat::refuse) return;
  for (const std::int64_t step : steps_of_output(arguments)) {
    if (!std::binary_search(steps.begin(), steps.end(), step)) continue;
    fail(ErrorKind::exists, quote(arguments.output), " already has step ", step,
         "; choose other --steps, or give --repeat");
  }
}

/// Returns the statistics of each step.
template <class AnyWriter, class Options>
auto write_steps(const Ranks& ranks, Input& input, const Arguments& arguments, Options options) {
  const std::size_t count = std::max<std::size_t>(input.steps().size(), 1);
  std::vector<decltype(std::declval<AnyWriter>().write({}))> written;
  Source source = input.open(0);
  ranks.first_does([&] {
    std::set<std::string> names;
    add_fields(source.info, names);
    if (count == 1) check_field_bounds(arguments, names);
  });
  Progress progress("Writing", ranks.rank() == 0, arguments.progress);
  options.attributes = input.attributes();
  options.progress = [&](double fraction) {
    progress.show((static_cast<double>(written.size()) + fraction) / static_cast<double>(count));
  };
  constexpr bool kHasSeries = std::is_same_v<AnyWriter, Writer>;
  const bool all_or_none =
      kHasSeries || (options.mode == Mode::overwrite && path_exists(arguments.output));
  AnyWriter writer = ranks.size() > 1 ? AnyWriter(ranks.communicator(), arguments.output, options)
                                      : AnyWriter(arguments.output, options);
  if (input.steps().empty()) {
    source.info.step = arguments.step ? *arguments.step : number_after(writer.last_step());
    source.info.time = static_cast<double>(source.info.step);
  }
  source.info.time = arguments.time.value_or(source.info.time);
  if constexpr (kHasSeries) {
    if (count > 1) writer.begin_series();
  }
  while (written.size() < count) {
    try {
      if (!written.empty()) source = input.open(written.size());
      with_output_step(ranks, source, arguments,
                       [&](const OutputStep& step) { written.push_back(writer.write(step)); });
    } catch (const Error& error) {
      if (written.empty()) throw;
      if (all_or_none) fail(error.kind(), error.what(), "; none of the steps was written");
      fail(error.kind(), error.what(), "; the steps up to ", input.steps()[written.size() - 1],
           " were written");
    }
  }
  if constexpr (kHasSeries) {
    if (count > 1) writer.commit_series();
  }
  return written;
}

IdxOptions idx_options(const Input& input, const Arguments& arguments) {
  IdxOptions options = arguments.idx;
  options.overwrite_after = std::max<std::int64_t>(std::ssize(input.steps()), 1);
  options.mode = arguments.write.mode;
  options.repeat = arguments.write.repeat;
  options.threads = arguments.write.threads;
  options.sync = arguments.write.sync;
  if (arguments.was_given("buffer-bytes")) options.buffer_bytes = arguments.write.buffer_bytes;
  return options;
}

}  // namespace

void copy_steps(const Ranks& ranks, Input& input, const Arguments& arguments, Report& report) {
  ranks.first_does([&] {
    std::error_code ignored;
    if (fs::equivalent(arguments.input, arguments.output, ignored)) {
      reject(quote(arguments.output), " is the input; write to another dataset");
    }
    if (input.steps().size() > 1) check_series(input, arguments);
  });
  if (writes_idx(arguments)) {
    const auto steps =
        write_steps<IdxWriter>(ranks, input, arguments, idx_options(input, arguments));
    report.idx(steps, input.total_read());
  } else {
    const auto steps = write_steps<Writer>(ranks, input, arguments, arguments.write);
    report.dataset(steps, input.total_read());
  }
}

}  // namespace wavepatch::cli
