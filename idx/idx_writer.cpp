#include "wavepatch/idx_writer.hpp"

#include "idx/write/blocks.hpp"
#include "idx/write/describe.hpp"
#include "idx/write/store.hpp"
#include "meshes/describe.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch {

struct detail::IdxWriterState {
  CommunicatorPtr communicator;
  std::filesystem::path path;
  IdxOptions options;
  std::optional<std::int64_t> last_step{};
  /// On rank 0, during write() and while steps wait to overwrite the dataset.
  std::unique_ptr<idx::PendingChange> change{};
};

namespace {

using namespace detail;
using namespace idx;

/// In the order of the header, which an earlier step may have set.
std::vector<OwnSamples> own_samples(const Ranks& ranks, const PartWork& work,
                                    const Header& header) {
  std::vector<const FieldWork*> ordered(work.fields.size());
  for (const FieldWork& field : work.fields) {
    ordered[field_number(header, work.info(field).name)] = &field;
  }
  std::vector<OwnSamples> fields;
  fields.reserve(ordered.size());
  for (const FieldWork* field : ordered) fields.emplace_back(ranks, work, *field);
  return fields;
}

void summarise(const BlockWork& work, IdxStatistics& statistics) {
  const Header& header = work.header;
  for (int field = 0; field < std::ssize(header.names); ++field) {
    statistics.raw_bytes += header.box.volume() * header.tuple_bytes(field);
    const std::string& name = header.grid.fields[field].name;
    if (name != header.names[field]) statistics.renamed[name] = header.names[field];
  }
  statistics.stored_bytes = work.files.stored_bytes();
  statistics.files = work.plan.files.size();
  statistics.writes = work.files.writes();
  work.ranks.sum({&statistics.writes, 1});
  const IdxStatistics::Seconds& mine = work.seconds;
  std::array all{mine.plan, mine.encode, mine.aggregate, mine.write, mine.total};
  work.ranks.max(all);
  statistics.seconds = {all[0], all[1], all[2], all[3], all[4]};
}

IdxStatistics run_phases(const Ranks& ranks, const OutputStep& step, IdxWriterState& state) {
  const IdxOptions& options = state.options;
  IdxStatistics::Seconds seconds;
  Stopwatch stopwatch;

  const StepWork declared = idx::declare_step(ranks, step);
  std::string text;
  std::string staging;
  ranks.first_does([&] {
    if (!state.change) state.change = std::make_unique<PendingChange>(state.path, options);
    text = state.change->begin_step(describe_step(declared.metadata));
    staging = state.change->staging().string();
  });
  ranks.broadcast(text);
  ranks.broadcast(staging);
  Header header;
  std::optional<BlockPlan> plan;
  ranks.all_do([&] {
    header = parse_header(text);
    header.zip = options.compression == IdxCompression::zip;
    plan.emplace(header, options.buffer_bytes);
  });
  std::vector<OwnSamples> fields = own_samples(ranks, declared.own(), header);
  BlockFiles files(ranks, header, *plan, staging, options);
  seconds.plan = stopwatch.lap();

  const BlockWork work{ranks, options, header, *plan, fields, files, seconds};
  options.aggregate ? write_aggregated(work) : write_directly(work);
  const double writing = stopwatch.lap();
  files.close();
  const double closing = stopwatch.lap();
  seconds.write += closing;
  ranks.first_does([&] { state.change->end_step(header); });
  seconds.total = seconds.plan + writing + closing + stopwatch.lap();

  IdxStatistics statistics;
  summarise(work, statistics);
  return statistics;
}

std::unique_ptr<IdxWriterState> open_dataset(IdxWriterState state) {
  Ranks::with(state.communicator, [&](const Ranks& ranks) {
    idx::declare_options(ranks, state.path, state.options);
    std::string last;
    std::string place;
    ranks.first_does([&] {
      const std::optional<Header> header = existing_header(state.path, state.options.mode);
      if (header && !header->steps.empty() && state.options.mode == Mode::append) {
        last = concat(header->steps.rbegin()->first);
      }
      place = fs::absolute(state.path).string();
    });
    ranks.broadcast(last);
    ranks.broadcast(place);
    state.last_step = parse_number<std::int64_t>(last);
    state.path = place;  // A later change of the working directory must not move the dataset.
  });
  return std::make_unique<IdxWriterState>(std::move(state));
}

}  // namespace

IdxWriter::IdxWriter(const CommunicatorPtr& communicator, const std::filesystem::path& path,
                     IdxOptions options)
    : state_(open_dataset({communicator, path, std::move(options)})) {}

IdxWriter::IdxWriter(const std::filesystem::path& path, IdxOptions options)
    : IdxWriter(CommunicatorPtr(), path, std::move(options)) {}

IdxWriter::~IdxWriter() = default;
IdxWriter::IdxWriter(IdxWriter&& other) noexcept = default;
IdxWriter& IdxWriter::operator=(IdxWriter&& other) noexcept = default;

IdxStatistics IdxWriter::write(const OutputStep& step) {
  if (!state_) reject("this writer has been moved from");
  IdxStatistics statistics;
  Ranks::with(state_->communicator, [&](const Ranks& ranks) {
    Failure failure;
    failure.guard([&] { statistics = run_phases(ranks, step, *state_); });
    // Only rank 0 reads the mode. Until steps that wait are committed, it stays as it is.
    if (state_->change && !state_->change->waits()) {
      if (state_->change->committed()) state_->options.mode = Mode::append;
      state_->change.reset();
    }
    // No rank returns before rank 0 has cleaned up.
    ranks.agree(failure);
  });
  state_->last_step = std::max(state_->last_step.value_or(step.step), step.step);
  return statistics;
}

std::optional<std::int64_t> IdxWriter::last_step() const {
  return state_ ? state_->last_step : std::nullopt;
}

}  // namespace wavepatch
