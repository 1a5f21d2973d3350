#include "wavepatch/writer.hpp"

#include "core/util/float_environment.hpp"
#include "core/util/stopwatch.hpp"
#include "writer/aggregate.hpp"
#include "writer/commit/store.hpp"
#include "writer/declare.hpp"
#include "writer/encode.hpp"
#include "writer/overview_writer.hpp"
#include "writer/planner.hpp"
#include "writer/ranges.hpp"

namespace wavepatch {

using namespace detail;

namespace {

void count_bytes(const Ranks& ranks, const StepWork& work, StepStatistics& statistics) {
  ranks.sum({&statistics.stored_bytes, 1});
  statistics.stored_bytes += work.metadata.info.stored_bytes;
  for (const FileRecord& file : work.metadata.files) {
    statistics.largest_file_bytes = std::max(statistics.largest_file_bytes, file.size);
  }
  for (const FieldWork& field : work.fields) {
    statistics.raw_bytes += work.patches(field).extent().volume() * work.tuple_bytes(field);
    statistics.moved_bytes += field.plan->assignment.moved_samples * work.tuple_bytes(field);
  }
}

StepStatistics::Seconds slowest(const Ranks& ranks, const StepStatistics::Seconds& mine) {
  std::array all{
      mine.plan,   mine.distribute,
      mine.encode, mine.aggregate,
      mine.commit, mine.plan + mine.distribute + mine.encode + mine.aggregate + mine.commit};
  ranks.max(all);
  return {all[0], all[1], all[2], all[3], all[4], all[5]};
}

}  // namespace

class Writer::Pipeline {
 public:
  Pipeline(MPI_Comm communicator, const fs::path& path, WriteOptions options)
      : communicator_(communicator), options_(std::move(options)) {
    const DefaultFloatEnvironment environment;
    Ranks::with(communicator_, [&](const Ranks& ranks) {
      declare_options(ranks, path, options_);
      ranks.first_does([&] { store_.emplace(path, options_); });
      learn_last_step(ranks);
    });
  }

  StepStatistics write(const OutputStep& step) {
    const DefaultFloatEnvironment environment;
    StepStatistics statistics;
    Ranks::with(communicator_, [&](const Ranks& ranks) {
      Failure failure;
      failure.guard([&] { run_phases(ranks, step, statistics); });
      if (store_) store_->tidy();
      ranks.agree(failure);
    });
    const bool is_last = options_.repeat == Repeat::rewind || step.step > last_step_;
    if (is_last) last_step_ = step.step;
    return statistics;
  }

  [[nodiscard]] std::optional<std::int64_t> last_step() const { return last_step_; }

 private:
  void run_phases(const Ranks& ranks, const OutputStep& step, StepStatistics& statistics) {
    StepStatistics::Seconds seconds;
    Stopwatch stopwatch;

    StepWork work = declare_step(ranks, step, options_);
    statistics.plan_reused = planner_.plan(ranks, work, options_.distribution);
    std::string directory;
    ranks.first_does([&] { directory = store_->begin_step(step.step); });
    ranks.broadcast(directory);
    resolve_tolerances(ranks, work);
    seconds.plan = stopwatch.lap();

    seconds.encode = distribute_and_encode(ranks, work, options_);
    seconds.distribute = stopwatch.lap() - seconds.encode;

    file_plan_.cut(ranks, work, options_);
    aggregate(ranks, work, file_plan_, directory, options_);
    statistics.stored_bytes = write_overview(ranks, work, directory, options_.sync);
    seconds.aggregate = stopwatch.lap();

    summarise_fields(ranks, work);
    ranks.first_does([&] { statistics.stored_bytes += store_->commit(work.metadata); });
    seconds.commit = stopwatch.lap();

    count_bytes(ranks, work, statistics);
    statistics.seconds = slowest(ranks, seconds);
    statistics.info = std::move(work.metadata.info);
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
};

Writer::Writer(MPI_Comm communicator, const std::filesystem::path& path, WriteOptions options) {
  if (communicator == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  pipeline_ = std::make_unique<Pipeline>(communicator, path, std::move(options));
}

Writer::Writer(const std::filesystem::path& path, WriteOptions options)
    : pipeline_(std::make_unique<Pipeline>(MPI_COMM_NULL, path, std::move(options))) {}

Writer::~Writer() = default;
Writer::Writer(Writer&& other) noexcept = default;
Writer& Writer::operator=(Writer&& other) noexcept = default;

StepStatistics Writer::write(const OutputStep& step) {
  return pipeline_->write(step);
}

std::optional<std::int64_t> Writer::last_step() const {
  return pipeline_->last_step();
}

}  // namespace wavepatch
