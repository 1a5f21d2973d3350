// The part of Store that holds back a series of steps, and commits them at once.
#include <algorithm>
#include <utility>

#include "writer/commit/folder.hpp"
#include "writer/commit/store.hpp"

namespace wavepatch::detail {
namespace {

/// `steps` rise by number.
bool is_among(const StepRecord& record, const std::vector<StepRecord>& steps) {
  const auto found = std::ranges::lower_bound(steps, record.step, {}, &StepRecord::step);
  return found != steps.end() && found->token == record.token;
}

}  // namespace

void Store::begin_series() {
  settle_journal(*lock_, path_, lock_->staging_folder(), options_.sync, IfStuck::leave);
  change_.reset();
  record_.reset();
  const std::uint64_t log = random_token();
  try {
    write_journal(*lock_, {read_manifest_of(path_).log, log});
  } catch (const Error&) {
    tidy();
    throw;
  }
  series_ = Series{log};
}

void Store::add_to_series(const StepRecord& record) {
  lock_->confirm();
  Series& series = series_.value();
  series.whole.push_back(record);
  if (!series.first) series.first = record.step;
  if (!exceeds_keep(std::ssize(series.whole))) return;
  series.dropped.push_back(series.whole.front());
  series.whole.erase(series.whole.begin());
}

/// Now and not after the commit, so that a long series needs no more room than a short one.
void Store::delete_dropped_steps() {
  Series& series = series_.value();
  if (series.dropped.empty()) return;
  std::set<std::string> unused = series.shared_folders;
  if (erase_folders_used_by(path_, series.whole, unused)) {
    delete_unused_shared_folders(path_, unused, {});
    for (const std::string& name : unused) series.shared_folders.erase(name);
  }
  for (const StepRecord& record : series.dropped) delete_step(path_ / record.directory());

  Journal journal{read_manifest_of(path_).log, series.log, 0, series.begun};
  std::erase_if(journal.added,
                [&](const StepRecord& record) { return is_among(record, series.dropped); });
  replace_journal(*lock_, journal);
  series.begun = std::move(journal.added);
  series.dropped.clear();
}

void Store::abandon_series() noexcept {
  series_.reset();
  tidy();
}

void Store::commit_series() {
  const Series series = std::exchange(series_, std::nullopt).value();
  if (!series.first) return;
  Journal& journal =
      change_
          .emplace(plan(Committed(path_), series.whole, *series.first, options_.repeat, series.log))
          .journal;
  const std::vector<StepRecord> listed = journal.added;
  // What is left of steps that failed or were dropped goes either way.
  for (const StepRecord& begun : series.begun) {
    if (is_among(begun, listed)) continue;
    journal.added.push_back(begun);
    journal.replaced.push_back(begun);
  }
  replace_journal(*lock_, journal);
  publish(listed);
}

}  // namespace wavepatch::detail
