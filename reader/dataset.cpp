#include "reader/catalogue/catalogue.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch {

using namespace detail;

namespace {

std::shared_ptr<const StoredStep> open_step(const std::shared_ptr<ReadContext>& context,
                                            const Catalogue& catalogue, const StepRecord& record) {
  const DefaultFloatEnvironment environment;
  try {
    return std::make_shared<StoredStep>(context, record);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    // The log may be the stranger of the two.
    fail(error.kind(), error.what(), "; it describes step ", record.step, " of ",
         quote(context->storage.locate(log_name(catalogue.manifest.log))));
  }
}

bool has_last_line(const StepLog& log) {
  try {
    if (log.size() > 0) std::ignore = log.at(log.size() - 1);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

const StepInfo& Step::info() const& {
  return stored_->info();
}

std::uint64_t Step::token() const {
  return stored_->record().token;
}

Dataset::Dataset(const std::string& path, const ReadOptions& options) {
  if (options.threads < 0) reject("the number of threads is 0 or more, not ", options.threads);
  context_ = std::make_shared<ReadContext>(path, options);
  context_->threads = threads_or_all(options.threads);
  context_->cache.set_limit(options.cache_bytes);
  catalogue_ = std::make_shared<Catalogue>(read_catalogue(context_->storage.source()));
}

const Attributes& Dataset::attributes() const& {
  return catalogue_->manifest.attributes;
}

std::int64_t Dataset::step_count() const {
  return catalogue_->log.size();
}

std::vector<StepEntry> Dataset::steps() const {
  const StepLog& log = catalogue_->log;
  std::vector<StepEntry> entries;
  const auto add = [&](const auto& read) {
    try {
      for (const StepRecord& record : read()) entries.push_back({record.step, record.time});
      return true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged) throw;
      return false;
    }
  };
  if (add([&] { return log.all(); })) return entries;
  for (std::int64_t index = 0; index < log.size(); ++index) {
    if (add([&] { return std::array{log.at(index)}; })) continue;
    entries.push_back({-1, std::numeric_limits<double>::quiet_NaN()});
  }
  return entries;
}

Step Dataset::step(std::int64_t number) const {
  const StepLog& log = catalogue_->log;
  if (const auto record = log.find(number)) return Step(open_step(context_, *catalogue_, *record));
  std::string held = "it has none";
  if (log.size() == 1) held = concat("it has only step ", log.at(0).step);
  if (log.size() > 1) {
    held = concat("its ", log.size(), " steps go from ", log.at(0).step, " to ",
                  log.at(log.size() - 1).step);
  }
  fail(ErrorKind::not_found, quote(context_->storage.locate("")), " has no step ", number, "; ",
       held);
}

Step Dataset::step_at(std::int64_t index) const {
  if (index < 0 || index >= step_count()) {
    fail(ErrorKind::not_found, quote(context_->storage.locate("")), " has ",
         step_count() == 0 ? "no steps yet"
                           : concat(step_count(), " steps, and none at index ", index));
  }
  return Step(open_step(context_, *catalogue_, catalogue_->log.at(index)));
}

Step Dataset::last_step() const {
  return step_at(step_count() - 1);
}

bool Dataset::refresh() {
  auto now = std::make_shared<Catalogue>(read_catalogue(context_->storage.source()));
  const bool same_steps =
      now->manifest.log == catalogue_->manifest.log && now->log.size() == step_count();
  // A copy's log may have caught up with its manifest.
  if (same_steps && (has_last_line(catalogue_->log) || !has_last_line(now->log))) return false;
  catalogue_ = std::move(now);
  return true;
}

void Dataset::set_cache_bytes(std::size_t bytes) {
  context_->cache.set_limit(bytes);
}

ReadStatistics Dataset::statistics() const {
  const Source& source = context_->storage.source();
  return {source.bytes_read, source.reads, context_->files_opened, context_->chunks_decoded,
          context_->cache.bytes()};
}

}  // namespace wavepatch
