#include "convert/pipeline/write_steps.hpp"

#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Finds what would stop a later step before time is spent on the first. Steps that are committed
/// one by one have their samples checked too, before they change an output that exists.
void check_series(const Request& request, const InputSource& source, const OutputSink& sink) {
  if (request.time) reject("--time needs --step, since the input has several steps");
  const WriteOptions& options = request.write;
  source.check_series(!sink.commits_steps_together() && path_exists(request.output) &&
                      options.mode != Mode::create);
  if (options.mode != Mode::append || options.repeat != Repeat::refuse || !source.has_own_numbers())
    return;
  for (const std::int64_t step : sink.existing_steps()) {
    if (!std::ranges::binary_search(source.steps(), step)) continue;
    fail(ErrorKind::exists, quote(request.output), " already has step ", step,
         "; choose other --steps, or give --repeat");
  }
}

void check_particles_exist(const Request& request, const InputSource& source) {
  if (!request.selects_particles() || request.particles) return;
  const auto has_particles = [&](std::int64_t step) {
    return source.dataset() != nullptr && !source.dataset()->step(step).info().particles.empty();
  };
  if (std::ranges::any_of(source.steps(), has_particles)) return;
  reject("--fraction, --count and --where select particles, and no chosen step has any");
}

}  // namespace

void write_steps(const Job& job, InputSource& source, OutputSink& sink) {
  const Request& request = job.request;
  job.ranks.first_does([&] {
    check_particles_exist(request, source);
    std::error_code ignored;
    for (const std::string& input : request.inputs()) {
      if (fs::equivalent(input, request.output, ignored))
        reject(quote(request.output), " is the input; write to another dataset");
    }
    if (source.steps().size() > 1) check_series(request, source, sink);
  });
  const bool all_or_none = sink.commits_steps_together() ||
                           (request.write.mode == Mode::overwrite && path_exists(request.output));
  std::size_t done = 0;
  sink.attributes = source.attributes();
  sink.progress = [&](double fraction) {
    job.progress((static_cast<double>(done) + fraction) / static_cast<double>(source.count()));
  };
  try {
    copy_steps(source, sink, [&](std::size_t written) { done = written; });
  } catch (const Error& error) {
    if (done == 0 || done == source.count()) throw;
    if (all_or_none) fail(error.kind(), error.what(), "; none of the steps was written");
    if (!source.has_own_numbers())
      fail(error.kind(), error.what(), "; the first ", done, " of the steps were written");
    fail(error.kind(), error.what(), "; the steps up to ", source.steps()[done - 1],
         " were written");
  }
}

}  // namespace wavepatch::convert
