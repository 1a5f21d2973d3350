#include "wavepatch/writer.hpp"

#include "core/util/float_environment.hpp"
#include "core/util/stopwatch.hpp"
#include "writer/aggregate.hpp"
#include "writer/async/background.hpp"
#include "writer/async/snapshot.hpp"
#include "writer/commit/store.hpp"
#include "writer/declare.hpp"
#include "writer/encode.hpp"
#include "writer/overview_writer.hpp"
#include "writer/particles/write_particles.hpp"
#include "writer/planner.hpp"
#include "writer/ranges.hpp"
#include "writer/statistics.hpp"

namespace wavepatch {

using namespace detail;

namespace {

using namespace std::chrono_literals;

/// What is kept of a step from its start to its commit.
struct Flight {
  StepWork work;
  std::optional<StepFiles> files;
  /// With this rank's seconds and its share of the stored bytes, until the end.
  StepStatistics statistics;
  bool committed = false;
};

}  // namespace

class detail::WritePipeline {
 public:
  WritePipeline(MPI_Comm communicator, const fs::path& path, WriteOptions options)
      : communicator_(communicator),
        options_(std::move(options)),
        background_(communicator != MPI_COMM_NULL) {
    collectively([&](const Ranks& ranks) {
      declare_options(ranks, path, options_);
      ranks.first_does([&] { store_.emplace(path, options_); });
      learn_last_step(ranks);
    });
  }

  StepStatistics write(const OutputStep& step) {
    StepStatistics statistics;
    collectively([&](const Ranks& ranks) {
      finish_background(ranks, concat(", and step ", step.step, " was not begun"));
      or_abandon(ranks, [&] {
        prepare(ranks, step, false);
        compress(ranks, options_);
        statistics = conclude(ranks);
      });
    });
    count_as_written(step.step);
    return statistics;
  }

  void write_async(const OutputStep& step) {
    collectively([&](const Ranks& ranks) {
      finish_background(ranks, concat(", and step ", step.step, " was not begun"));
      or_abandon(ranks, [&] {
        prepare(ranks, step, true);
        std::function<void(const Ranks&)> rest = [this](const Ranks& all) {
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
    });
    count_as_written(step.step);
  }

  std::optional<StepStatistics> wait() {
    std::optional<StepStatistics> statistics;
    if (flight_) collectively([&](const Ranks& ranks) { statistics = finish_background(ranks); });
    return statistics;
  }

  [[nodiscard]] std::optional<std::int64_t> last_step() const { return last_step_; }

 private:
  void prepare(const Ranks& ranks, const OutputStep& step, bool hold_back) {
    Stopwatch stopwatch;
    auto& [work, files, statistics, committed] = flight_.emplace();
    work = declare_step(ranks, step, options_);
    statistics.plan_reused = planner_.plan(ranks, work, options_.distribution);
    count_input(work, statistics);
    std::string directory;
    ranks.first_does([&] { directory = store_->begin_step(step.step); });
    ranks.broadcast(directory);
    // Room for a file of the default size, or for this rank's share of a step that does not shrink.
    const std::uint64_t share = statistics.raw_bytes / ranks.size();
    const std::uint64_t most_held =
        std::max(share + share / 8, 2 * static_cast<std::uint64_t>(options_.buffer_bytes));
    files.emplace(directory, options_.sync, hold_back ? std::optional(most_held) : std::nullopt);
    statistics.seconds.plan = stopwatch.lap();
  }

  void compress(const Ranks& ranks, const WriteOptions& options) {
    Stopwatch stopwatch;
    auto& [work, files, statistics, committed] = *flight_;
    StepStatistics::Seconds& seconds = statistics.seconds;
    resolve_tolerances(ranks, work);
    seconds.plan += stopwatch.lap();

    seconds.encode = distribute_and_encode(ranks, work, options);
    seconds.distribute = stopwatch.lap() - seconds.encode;

    file_plan_.cut(ranks, work, options);
    aggregate(ranks, work, file_plan_, *files, options);
    statistics.stored_bytes = write_overview(ranks, work, *files);
    summarise_fields(ranks, work);
    work.fields.clear();
    seconds.aggregate = stopwatch.lap();

    write_particles(ranks, work, *files, options, statistics);
  }

  void commit() {
    Stopwatch stopwatch;
    flight_->statistics.stored_bytes += store_->commit(flight_->work.metadata);
    flight_->committed = true;
    store_->tidy();
    flight_->statistics.seconds.commit = stopwatch.lap();
  }

  /// Without MPI: rank 0 learns from the names of the files that they are whole.
  void flush_and_commit() {
    // Ends the wait for a rank that can neither finish nor remove its file.
    constexpr auto kPatience = 30min;
    Stopwatch stopwatch;
    flight_->files->flush();
    flight_->statistics.seconds.aggregate += stopwatch.lap();
    if (!store_) return;
    for (const auto& [name, size] : list_files(flight_->work.metadata)) {
      for (auto waited = 0ms;;) {
        const StepFiles::State state = flight_->files->state_of(name);
        if (state == StepFiles::State::whole) break;
        const auto pause = std::clamp(waited / 8, 1ms, 500ms);
        waited += pause;
        const bool hopeless = state == StepFiles::State::abandoned || waited > kPatience;
        if (hopeless || !background_.pause(pause)) return;
      }
    }
    commit();
  }

  /// Once all files are whole.
  StepStatistics conclude(const Ranks& ranks) {
    ranks.first_does([&] {
      if (!flight_->committed) commit();
    });
    StepStatistics statistics = sum_up(ranks, flight_->work.metadata, flight_->statistics);
    flight_.reset();
    return statistics;
  }

  std::optional<StepStatistics> finish_background(const Ranks& ranks,
                                                  std::string_view consequence = {}) {
    if (!flight_) return std::nullopt;
    const Failure outcome = background_.finish();
    const std::int64_t number = flight_->work.metadata.info.step;
    std::optional<StepStatistics> statistics;
    try {
      or_abandon(ranks, [&] {
        ranks.agree(outcome);
        statistics = conclude(ranks);
      });
    } catch (const Error& error) {
      last_step_ = last_committed_;
      fail(error.kind(), "step ", number, " was not written", consequence, ": ", error.what());
    }
    return statistics;
  }

  void collectively(const std::function<void(const Ranks&)>& work) const {
    const DefaultFloatEnvironment environment;
    Ranks::with(communicator_, work);
  }

  /// If `phases` fail, takes away what they left.
  void or_abandon(const Ranks& ranks, const std::function<void()>& phases) {
    Failure failure;
    failure.guard(phases);
    if (failure.error()) {
      flight_.reset();
      if (store_) store_->tidy();
    }
    ranks.agree(failure);
  }

  void count_as_written(std::int64_t step) {
    last_committed_ = last_step_;
    if (options_.repeat == Repeat::rewind || step > last_step_) last_step_ = step;
  }

  void learn_last_step(const Ranks& ranks) {
    std::string number;
    ranks.first_does([&] {
      if (const auto last = store_->last_step()) number = concat(*last);
    });
    ranks.broadcast(number);
    last_step_ = parse_number<std::int64_t>(number);
  }

  MPI_Comm communicator_;
  WriteOptions options_;
  /// On rank 0.
  std::optional<Store> store_;
  Planner planner_;
  FilePlan file_plan_;
  std::optional<std::int64_t> last_step_;
  /// What last_step_ was before the step in flight.
  std::optional<std::int64_t> last_committed_;
  std::optional<Flight> flight_;
  /// Kept from step to step, since touching fresh memory takes longer than the copy.
  Buffer snapshot_;
  /// Last, since its thread uses the others.
  Background background_;
};

Writer::Writer(MPI_Comm communicator, const std::filesystem::path& path, WriteOptions options) {
  if (communicator == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  pipeline_ = std::make_unique<WritePipeline>(communicator, path, std::move(options));
}

Writer::Writer(const std::filesystem::path& path, WriteOptions options)
    : pipeline_(std::make_unique<WritePipeline>(MPI_COMM_NULL, path, std::move(options))) {}

Writer::~Writer() = default;
Writer::Writer(Writer&& other) noexcept = default;
Writer& Writer::operator=(Writer&& other) noexcept = default;

StepStatistics Writer::write(const OutputStep& step) {
  return pipeline_->write(step);
}

void Writer::write_async(const OutputStep& step) {
  pipeline_->write_async(step);
}

std::optional<StepStatistics> Writer::wait() {
  return pipeline_->wait();
}

std::optional<std::int64_t> Writer::last_step() const {
  return pipeline_->last_step();
}

}  // namespace wavepatch
