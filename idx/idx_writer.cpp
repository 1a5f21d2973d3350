#include "wavepatch/idx_writer.hpp"

#include "core/util/stopwatch.hpp"
#include "idx/write/blocks.hpp"
#include "idx/write/describe.hpp"
#include "idx/write/store.hpp"

namespace wavepatch {
namespace {

using namespace detail;
using namespace idx;

/// In the order of the header, which an earlier step may have set.
std::vector<OwnSamples> own_samples(const Ranks& ranks, const StepWork& work,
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

IdxStatistics run_phases(const Ranks& ranks, const OutputStep& step, const fs::path& path,
                         const IdxOptions& options) {
  IdxStatistics::Seconds seconds;
  Stopwatch stopwatch;

  const StepWork declared = idx::declare_step(ranks, step);
  PendingStep pending(path, options);
  std::string text;
  ranks.first_does([&] { text = pending.begin(declared.metadata.info); });
  ranks.broadcast(text);
  Header header;
  std::optional<BlockPlan> plan;
  ranks.all_do([&] {
    header = parse_header(text);
    header.zip = options.compression == IdxCompression::zip;
    plan.emplace(header, options.buffer_bytes);
  });
  std::vector<OwnSamples> fields = own_samples(ranks, declared, header);
  StepFiles files(ranks, header, *plan, staging_folder(path), options.sync);
  seconds.plan = stopwatch.lap();

  const BlockWork work{ranks, options, header, *plan, fields, files, seconds};
  options.aggregate ? write_aggregated(work) : write_directly(work);
  ranks.first_does([&] { pending.commit(header); });
  seconds.total = seconds.plan + stopwatch.lap();

  IdxStatistics statistics;
  summarise(work, statistics);
  return statistics;
}

}  // namespace

IdxWriter::IdxWriter(MPI_Comm communicator, const std::filesystem::path& path, IdxOptions options)
    : communicator_(communicator), path_(path), options_(std::move(options)) {
  if (communicator == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  open();
}

IdxWriter::IdxWriter(const std::filesystem::path& path, IdxOptions options)
    : path_(path), options_(std::move(options)) {
  open();
}

void IdxWriter::open() {
  Ranks::with(communicator_, [&](const Ranks& ranks) {
    idx::declare_options(ranks, path_, options_);
    std::string last;
    std::string place;
    ranks.first_does([&] {
      const std::optional<Header> header = existing_header(path_, options_.mode);
      if (header && !header->steps.empty() && options_.mode == Mode::append) {
        last = concat(header->steps.rbegin()->first);
      }
      place = fs::absolute(path_).string();
    });
    ranks.broadcast(last);
    ranks.broadcast(place);
    last_step_ = parse_number<std::int64_t>(last);
    path_ = place;  // A later change of the working directory must not move the dataset.
  });
}

IdxStatistics IdxWriter::write(const OutputStep& step) {
  IdxStatistics statistics;
  Ranks::with(communicator_, [&](const Ranks& ranks) {
    Failure failure;
    failure.guard([&] { statistics = run_phases(ranks, step, path_, options_); });
    // No rank returns before rank 0 has cleaned up.
    ranks.agree(failure);
  });
  options_.mode = Mode::append;
  last_step_ = std::max(last_step_.value_or(step.step), step.step);
  return statistics;
}

}  // namespace wavepatch
