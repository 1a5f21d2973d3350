#include "writer/pipeline.hpp"

#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/stopwatch.hpp"
#include "writer/async/await_files.hpp"
#include "writer/async/snapshot.hpp"
#include "writer/chunks/write_chunks.hpp"
#include "writer/declare/declare.hpp"
#include "writer/extend/carry_over.hpp"
#include "writer/patches/aggregate.hpp"
#include "writer/patches/encode.hpp"
#include "writer/patches/overview_writer.hpp"
#include "writer/patches/ranges.hpp"
#include "writer/share/shared_parts.hpp"
#include "writer/step/statistics.hpp"
#include "writer/tables/write_tables.hpp"

namespace wavepatch::detail {

WritePipeline::WritePipeline(const CommunicatorPtr& communicator, const fs::path& path,
                             WriteOptions options, DeclareMeshes declare_meshes)
    : communicator_(communicator),
      options_(std::move(options)),
      declare_meshes_(declare_meshes),
      background_(communicator) {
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
  start_step(step, call, [&](const Ranks& ranks) {
    write_parts(ranks, options_.progress);
    statistics = finish_step(ranks);
  });
  pending_.reset();
  return statistics;
}

void WritePipeline::write_async(const OutputStep& step) {
  start_step(step, Call::write_async, [&](const Ranks& ranks) {
    Phases remaining = [this](const Ranks& all) { write_parts(all, nullptr); };
    // A snapshot would decode what a copy only has to move.
    if (threads_may_communicate(ranks) && !pending_->work.has_copies) {
      ranks.all_do([&] { take_snapshot(pending_->work, snapshot_); });
    } else {
      std::exchange(remaining, nullptr)(ranks);
    }
    background_.start(ranks, std::move(remaining), [this] { flush_and_commit(); });
  });
  pending_->is_detached = true;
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
  const auto with_this_step = std::exchange(last_step_, before_series_);
  Failure failure;
  failure.guard([&] {
    collectively([&](const Ranks& ranks) {
      ranks.first_does([&] { store_->commit_series(); });
      last_step_ = with_this_step;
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

void WritePipeline::start_step(const OutputStep& step, Call call, const Phases& remaining) {
  finish_background(step.step);
  pending_.emplace(PendingStep()).number = step.step;
  pending_->last_committed = last_step_;
  pending_->extends = call == Call::add_to_last_step;
  if (options_.repeat == Repeat::rewind || step.step > last_step_) last_step_ = step.step;
  try {
    collectively([&](const Ranks& ranks) {
      prepare(ranks, step, call == Call::write_async);
      remaining(ranks);
    });
  } catch (const Error& error) {
    abandon(error, std::nullopt);
  }
}

void WritePipeline::prepare(const Ranks& ranks, const OutputStep& step, bool buffer_in_memory) {
  Stopwatch stopwatch;
  StepWork& work = pending_->work;
  StepStatistics& statistics = pending_->statistics;
  work = declare_step(ranks, step, options_, declare_meshes_, mesh_plans_);
  if (pending_->extends && !(written_ && written_->metadata.step == step.step)) {
    reject("step ", step.step, " is not the one that this writer wrote last");
  }
  statistics.plan_reused = planner_.plan(ranks, work.own(), options_.distribution);

  std::string directory;
  const Repeat repeat = pending_->extends ? Repeat::replace : options_.repeat;
  ranks.first_does([&] { directory = path_text(store_->begin_step(step.step, repeat)); });
  ranks.broadcast(directory);
  pending_->written.directory = to_path(directory);
  find_or_place_shared_parts(ranks, store_, work);

  const auto open_files = [&](PartWork& part, const fs::path& folder) {
    const std::uint64_t before = statistics.raw_bytes;
    count_input(part, statistics);
    // Room for a file of the default size, or for this rank's share of data that does not shrink.
    const std::uint64_t share = (statistics.raw_bytes - before) / ranks.size();
    const std::uint64_t most_held =
        std::max(share + share / 8, 2 * static_cast<std::uint64_t>(options_.buffer_bytes));
    part.files.emplace(folder, options_.sync,
                       buffer_in_memory ? std::optional(most_held) : std::nullopt);
  };
  const fs::path dataset = pending_->written.directory.parent_path().parent_path();
  auto part = work.parts.begin();
  for_each_shared(work.metadata, [&](const SharedReference& shared) {
    if (shared.checksum) return;
    Planner().plan(ranks, *part, options_.distribution);
    open_files(*part++, dataset / shared.directory());
  });
  open_files(work.own(), pending_->written.directory);
  statistics.seconds.encode = work.encoding_seconds;
  statistics.seconds.plan = stopwatch.lap() - work.encoding_seconds;
}

void WritePipeline::write_parts(const Ranks& ranks, const std::function<void(double)>& report) {
  StepWork& work = pending_->work;
  StepProgress progress(work, ranks.size(), report);
  for (PartWork& part : work.parts) write_part(ranks, part, progress);
  ranks.all_do([&] { progress.finish(); });
}

void WritePipeline::write_part(const Ranks& ranks, PartWork& work, StepProgress& progress) {
  const WriteOptions& options = options_;
  Stopwatch stopwatch;
  StepFiles& files = work.files.value();
  StepStatistics& statistics = pending_->statistics;
  StepStatistics::Seconds& seconds = statistics.seconds;
  const bool extends = &work == &pending_->work.own() && pending_->extends;

  resolve_tolerances(ranks, work, threads_or_all(options.threads), progress);
  seconds.plan += stopwatch.lap();
  PatchKeeper keeper(files.directory(), ranks.rank(), options.buffer_bytes);
  const double encoding = distribute_and_encode(ranks, work, options, keeper, progress);
  finish_fields(ranks, work, keeper);
  seconds.encode += encoding;
  seconds.distribute += stopwatch.lap() - encoding;

  if (extends) carry_over_arrays(ranks, written_.value(), pending_->work);
  FilePlan file_plan(*work.part);
  file_plan.cut(ranks, work, options);
  aggregate(ranks, work, file_plan, files, options, progress);
  statistics.stored_bytes += write_overview(ranks, work, files);
  work.fields.clear();
  write_chunk_lists(ranks, work, files, options);
  work.chunks.clear();
  if (extends) carry_over_chunks(ranks, written_.value(), pending_->work, options.buffer_bytes);
  seconds.aggregate += stopwatch.lap();

  write_tables(ranks, work, files, options, statistics, progress);
  if (extends) carry_over_tables(ranks, written_.value(), pending_->work, options.buffer_bytes);
}

void WritePipeline::commit() {
  Stopwatch stopwatch;
  pending_->statistics.stored_bytes += store_->commit(pending_->work.metadata);
  pending_->committed = true;
  store_->sync();
  store_->tidy();
  pending_->statistics.seconds.commit = stopwatch.lap();
}

void WritePipeline::flush_and_commit() {
  Stopwatch stopwatch;
  // Even after a failure, since rank 0 waits for each file until it is finished or removed.
  Failure first;
  for (PartWork& work : pending_->work.parts) {
    Failure failure;
    failure.guard([&] { work.files->flush(); });
    if (!first.error()) first = failure;
  }
  if (first.error()) throw Error(*first.error());
  pending_->statistics.seconds.aggregate += stopwatch.lap();
  const auto is_whole = [&](const PartWork& work) {
    return await_files(*work.files, *work.part, background_);
  };
  if (store_ && std::ranges::all_of(pending_->work.parts, is_whole)) commit();
}

StepStatistics WritePipeline::finish_step(const Ranks& ranks) {
  ranks.first_does([&] {
    if (!pending_->committed) commit();
  });
  StepStatistics statistics = sum_up(ranks, pending_->work.metadata, pending_->statistics);
  pending_->written.metadata = std::move(pending_->work.metadata);
  written_ = std::move(pending_->written);
  return statistics;
}

std::optional<StepStatistics> WritePipeline::finish_background(std::optional<std::int64_t> next) {
  if (!pending_) return std::nullopt;
  std::optional<StepStatistics> statistics;
  try {
    collectively([&](const Ranks& ranks) {
      ranks.agree(background_.finish());
      statistics = finish_step(ranks);
    });
  } catch (const Error& error) {
    abandon(error, next);
  }
  pending_.reset();
  return statistics;
}

void WritePipeline::collectively(const Phases& work) const {
  const DefaultFloatEnvironment environment;
  Ranks::with(communicator_, work);
}

void WritePipeline::abandon(const Error& cause, std::optional<std::int64_t> next) {
  background_.finish();
  const std::int64_t number = pending_->number;
  const bool is_detached = pending_->is_detached;
  const auto with_this_step = std::exchange(last_step_, pending_->last_committed);
  std::array<std::uint64_t, 2> facts{pending_->committed ? 1U : 0U, 0};
  pending_.reset();
  if (store_ && !store_->tidy()) facts[1] = 1;
  collectively([&](const Ranks& ranks) { ranks.sum(facts); });
  const auto [committed, lost_lock] = facts;

  const std::string consequence = next ? concat(", and step ", *next, " was not begun") : "";
  if (committed > 0) {
    last_step_ = with_this_step;
    written_.reset();
    fail(cause.kind(), "step ", number, " is committed", consequence,
         ", but then this failed: ", cause.what());
  }
  // Having lost the lock, the writer may have failed in any way, since its files were taken away.
  fail(lost_lock > 0 ? ErrorKind::busy : cause.kind(),
       is_detached ? concat("step ", number, " was not written", consequence, ": ") : "",
       lost_lock > 0 ? "another writer has taken over the dataset" : cause.what());
}

}  // namespace wavepatch::detail
