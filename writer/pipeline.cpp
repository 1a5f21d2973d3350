#include "writer/pipeline.hpp"

#include "core/util/float_environment.hpp"
#include "core/util/stopwatch.hpp"
#include "writer/async/await_files.hpp"
#include "writer/async/snapshot.hpp"
#include "writer/declare/declare.hpp"
#include "writer/extend/carry_over.hpp"
#include "writer/particles/write_particles.hpp"
#include "writer/patches/aggregate.hpp"
#include "writer/patches/encode.hpp"
#include "writer/patches/overview_writer.hpp"
#include "writer/patches/ranges.hpp"
#include "writer/step/statistics.hpp"

namespace wavepatch::detail {

WritePipeline::WritePipeline(MPI_Comm communicator, const fs::path& path, WriteOptions options)
    : communicator_(communicator),
      options_(std::move(options)),
      background_(communicator != MPI_COMM_NULL) {
  collectively([&](const Ranks& ranks) {
    declare_options(ranks, path, options_);
    std::string last;
    ranks.first_does([&] {
      if (const auto step = store_.emplace(path, options_).last_step()) last = concat(*step);
    });
    ranks.broadcast(last);
    last_step_ = parse_number<std::int64_t>(last);
  });
}

StepStatistics WritePipeline::write(const OutputStep& step) {
  return write_now(step, Call::write);
}

StepStatistics WritePipeline::add_to_last_step(const OutputStep& step) {
  if (in_series_) reject("a step cannot be added to during a series");
  return write_now(step, Call::add_to_last_step);
}

StepStatistics WritePipeline::write_now(const OutputStep& step, Call call) {
  StepStatistics statistics;
  begin(step, call, [&](const Ranks& ranks) {
    compress(ranks, options_);
    statistics = conclude(ranks);
  });
  flight_.reset();
  return statistics;
}

void WritePipeline::write_async(const OutputStep& step) {
  begin(step, Call::write_async, [&](const Ranks& ranks) {
    Phases rest = [this](const Ranks& all) {
      WriteOptions silent = options_;
      silent.progress = nullptr;
      compress(all, silent);
    };
    if (threads_may_communicate(ranks)) {
      ranks.all_do([&] { take_snapshot(flight_->work, snapshot_); });
    } else {
      std::exchange(rest, nullptr)(ranks);
    }
    background_.start(ranks, std::move(rest), [this] { flush_and_commit(); });
  });
  flight_->left_running = true;
}

std::optional<StepStatistics> WritePipeline::wait() {
  return finish_background(std::nullopt);
}

void WritePipeline::begin_series() {
  if (in_series_) reject("a series has been begun already");
  wait();
  collectively([&](const Ranks& ranks) { ranks.first_does([&] { store_->begin_series(); }); });
  in_series_ = true;
  before_series_ = last_step_;
}

void WritePipeline::commit_series() {
  if (!in_series_) reject("no series has been begun");
  wait();
  in_series_ = false;
  const auto counting_it = std::exchange(last_step_, before_series_);
  Failure failure;
  failure.guard([&] {
    collectively([&](const Ranks& ranks) {
      ranks.first_does([&] { store_->commit_series(); });
      last_step_ = counting_it;
      ranks.first_does([&] {
        in_context([] { return "the series is committed, but then this failed"; },
                   [&] { store_->sync(); });
      });
    });
  });
  if (store_) store_->tidy();
  if (failure.error()) throw Error(*failure.error());
}

void WritePipeline::abandon_series() {
  if (!std::exchange(in_series_, false)) return;
  Failure().guard([&] { wait(); });
  last_step_ = before_series_;
  written_.reset();
  if (store_) store_->abandon_series();
}

void WritePipeline::begin(const OutputStep& step, Call call, const Phases& rest) {
  finish_background(step.step);
  flight_.emplace(Flight()).number = step.step;
  flight_->last_committed = last_step_;
  flight_->extends = call == Call::add_to_last_step;
  if (options_.repeat == Repeat::rewind || step.step > last_step_) last_step_ = step.step;
  try {
    collectively([&](const Ranks& ranks) {
      prepare(ranks, step, call == Call::write_async);
      rest(ranks);
    });
  } catch (const Error& error) {
    abandon(error, std::nullopt);
  }
}

void WritePipeline::prepare(const Ranks& ranks, const OutputStep& step, bool hold_back) {
  Stopwatch stopwatch;
  StepWork& work = flight_->work;
  StepStatistics& statistics = flight_->statistics;
  work = declare_step(ranks, step, options_);
  if (flight_->extends && !(written_ && written_->metadata.info.step == step.step)) {
    reject("step ", step.step, " is not the one that this writer wrote last");
  }
  statistics.plan_reused = planner_.plan(ranks, work, options_.distribution);
  count_input(work, statistics);
  std::string directory;
  const Repeat repeat = flight_->extends ? Repeat::replace : options_.repeat;
  ranks.first_does([&] { directory = store_->begin_step(step.step, repeat); });
  ranks.broadcast(directory);
  flight_->written.directory = directory;
  // Room for a file of the default size, or for this rank's share of a step that does not shrink.
  const std::uint64_t share = statistics.raw_bytes / ranks.size();
  const std::uint64_t most_held =
      std::max(share + share / 8, 2 * static_cast<std::uint64_t>(options_.buffer_bytes));
  flight_->files.emplace(directory, options_.sync,
                         hold_back ? std::optional(most_held) : std::nullopt);
  statistics.seconds.plan = stopwatch.lap();
}

void WritePipeline::compress(const Ranks& ranks, const WriteOptions& options) {
  Stopwatch stopwatch;
  StepWork& work = flight_->work;
  StepFiles& files = *flight_->files;
  StepStatistics& statistics = flight_->statistics;
  StepStatistics::Seconds& seconds = statistics.seconds;
  resolve_tolerances(ranks, work);
  seconds.plan += stopwatch.lap();

  seconds.encode = distribute_and_encode(ranks, work, options);
  finish_fields(ranks, work);
  seconds.distribute = stopwatch.lap() - seconds.encode;

  if (flight_->extends) carry_over_grids(ranks, written_.value(), work);
  file_plan_.cut(ranks, work, options);
  aggregate(ranks, work, file_plan_, files, options);
  statistics.stored_bytes = write_overview(ranks, work, files);
  for (const FieldWork& field : work.fields) flight_->written.plans.push_back(field.plan);
  work.fields.clear();
  seconds.aggregate = stopwatch.lap();

  write_particles(ranks, work, files, options, statistics);
  if (flight_->extends) {
    carry_over_particles(ranks, written_.value(), work.metadata, files, options.buffer_bytes);
  }
}

void WritePipeline::commit() {
  Stopwatch stopwatch;
  flight_->statistics.stored_bytes += store_->commit(flight_->work.metadata);
  flight_->committed = true;
  store_->sync();
  store_->tidy();
  flight_->statistics.seconds.commit = stopwatch.lap();
}

void WritePipeline::flush_and_commit() {
  Stopwatch stopwatch;
  flight_->files->flush();
  flight_->statistics.seconds.aggregate += stopwatch.lap();
  if (store_ && await_files(*flight_->files, flight_->work.metadata, background_)) commit();
}

StepStatistics WritePipeline::conclude(const Ranks& ranks) {
  ranks.first_does([&] {
    if (!flight_->committed) commit();
  });
  StepStatistics statistics = sum_up(ranks, flight_->work.metadata, flight_->statistics);
  flight_->written.metadata = std::move(flight_->work.metadata);
  written_ = std::move(flight_->written);
  return statistics;
}

std::optional<StepStatistics> WritePipeline::finish_background(std::optional<std::int64_t> next) {
  if (!flight_) return std::nullopt;
  std::optional<StepStatistics> statistics;
  try {
    collectively([&](const Ranks& ranks) {
      ranks.agree(background_.finish());
      statistics = conclude(ranks);
    });
  } catch (const Error& error) {
    abandon(error, next);
  }
  flight_.reset();
  return statistics;
}

void WritePipeline::collectively(const Phases& work) const {
  const DefaultFloatEnvironment environment;
  Ranks::with(communicator_, work);
}

void WritePipeline::abandon(const Error& cause, std::optional<std::int64_t> next) {
  background_.finish();
  const std::int64_t number = flight_->number;
  const bool left_running = flight_->left_running;
  const auto counting_it = std::exchange(last_step_, flight_->last_committed);
  std::array<std::uint64_t, 2> facts{flight_->committed ? 1U : 0U, 0};
  flight_.reset();
  if (store_ && !store_->tidy()) facts[1] = 1;
  collectively([&](const Ranks& ranks) { ranks.sum(facts); });
  const auto [committed, ousted] = facts;

  const std::string consequence = next ? concat(", and step ", *next, " was not begun") : "";
  if (committed > 0) {
    last_step_ = counting_it;
    written_.reset();
    fail(cause.kind(), "step ", number, " is committed", consequence,
         ", but then this failed: ", cause.what());
  }
  // Having lost the lock, the writer may have failed in any way, since its files were taken away.
  fail(ousted > 0 ? ErrorKind::busy : cause.kind(),
       left_running ? concat("step ", number, " was not written", consequence, ": ") : "",
       ousted > 0 ? "another writer has taken over the dataset" : cause.what());
}

}  // namespace wavepatch::detail
