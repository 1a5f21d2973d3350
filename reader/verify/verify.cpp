#include "reader/verify/verify.hpp"

#include "core/format/limits.hpp"
#include "core/util/file.hpp"
#include "core/util/float_environment.hpp"
#include "core/util/parallel.hpp"
#include "reader/patches/batch_reader.hpp"
#include "reader/verify/verify_particles.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch {
namespace detail {
namespace {

void check_size(Storage& storage, const std::string& name, std::uint64_t size, Findings& findings) {
  std::uint64_t found = size;
  // A file that is missing is reported with what it held.
  std::ignore = fault_of([&] { found = storage.size_of(name); });
  if (found == size) return;
  findings.add({name},
               concat(quote(storage.locate(name)), " has ", found, " bytes instead of ", size));
}

/// By file, whether it can be opened.
std::vector<bool> check_data_files(const StoredStep& step, Findings& findings) {
  std::vector<bool> opens;
  for (const FileRecord& record : step.metadata().files) {
    DataFile& file = step.file(static_cast<int>(opens.size()));
    const std::optional<std::string> fault = fault_of([&] { file.open(); });
    opens.push_back(!fault);
    check_size(step.context().storage, file.name(), record.size, findings);
    if (!fault) continue;
    for (const Run& run : record.runs) {
      const GridInfo& grid = step.metadata().info.grids[run.grid];
      findings.add(
          {.file = file.name(), .grid = grid.name, .box = run.box, .level = grid.max_level()},
          *fault);
    }
  }
  return opens;
}

class FieldCheck {
 public:
  FieldCheck(StoredField field, Findings& findings)
      : field_(std::move(field)), findings_(findings) {}

  void run(const std::vector<bool>& opens, const std::function<void(double)>& progress) {
    const StoredStep& step = field_.step();
    if (field_.storage().overviews[field_.number()]) {
      findings_.check(aid(concat(step.record().directory(), '/', kOverviewName), "overview"), [&] {
        std::ignore = step.stored_overview(field_.grid_number(), field_.number());
      });
    }
    std::map<int, int> finest_indexed;
    for (const PatchMap::Place& start : field_.patch_map().runs()) {
      if (opens[start.file]) finest_indexed[start.file] = check_index(start);
    }
    const Region all{field_.patches().extent()};
    const auto batches =
        plan_batches({&all, 1}, field_.patches(), field_.patch_map(), field_.tuple_bytes());
    parallel_for(batches.size(), step.context().threads, [&](std::size_t i, int worker) {
      if (opens[batches[i].file]) check_batch(batches[i], finest_indexed.at(batches[i].file));
      if (worker == 0) progress(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
    });
  }

 private:
  [[nodiscard]] int base_level() const { return field_.storage().base_level; }

  [[nodiscard]] Finding aid(const std::string& file, std::string_view which) const {
    return {.file = file, .grid = field_.grid().name, .field = field_.info().name, .aid = which};
  }

  /// Goes from the base level to `finest`, until `work(level)` fails. Returns the last good level.
  template <class Work>
  int check_levels(int file, const Box& box, int finest, const Work& work) {
    Finding loss = aid(field_.step().file(file).name(), {});
    loss.box = box.intersection(field_.patches().extent());
    for (int level = base_level(); level >= finest; --level) {
      loss.level = level == base_level() ? field_.grid().max_level() : level;
      if (!findings_.check(loss, [&] { work(level); })) return level + 1;
    }
    return finest;
  }

  int check_index(const PatchMap::Place& start) {
    DataFile& file = field_.step().file(start.file);
    findings_.check(aid(file.name(), "ranges"), [&] { file.ranges(*start.run, field_.number()); });
    const auto load = [&](int level) { file.places(*start.run, field_.number(), level); };
    return fault_of([&] { load(0); }) ? check_levels(start.file, start.run->box, 0, load) : 0;
  }

  /// Goes through a damaged batch again, patch by patch, to say which regions are lost.
  void check_batch(const Batch& batch, int finest) {
    const auto decode = [&](std::vector<PatchRequest> patches, int level) {
      for (PatchRequest& request : patches) request.levels = 1U << level;
      read_batch(field_, {batch.file, batch.run, std::move(patches)}, nullptr,
                 [](const PatchRequest&, const DecodedLevel&) {});
    };
    if (finest > base_level() || !fault_of([&] { decode(batch.patches, finest); })) return;
    for (const PatchRequest& request : batch.patches) {
      check_levels(batch.file, field_.patches().box(request.patch), finest,
                   [&](int level) { decode({request}, level); });
    }
  }

  StoredField field_;
  Findings& findings_;
};

}  // namespace

std::string Finding::message() const {
  if (!grid && !set) return cause;
  std::string what = field ? describe_field(grid.value_or(""), *field) : "every field";
  if (!field && grid && !grid->empty()) what += " of grid " + quote(*grid);
  if (set) what += " of " + describe_set(*set);
  if (!aid.empty()) return concat(cause, " (lost: the ", aid, " of ", what, ", but no values)");
  if (box) {
    return concat(cause, " (lost: ", what, level > 0 ? ", levels 0 to " : ", level ", level,
                  ", box ", *box, ')');
  }
  std::string where;
  for (const Interval& range : bounds) {
    where += concat(where.empty() ? "" : ",", range.min, ':', range.max);
  }
  return concat(cause, " (lost: ", what, ", ", particles, " among the places ", places.first, ':',
                places.end, ", bounds ", where, ')');
}

bool is_finding(const Error& error) {
  return dynamic_cast<const Outage*>(&error) == nullptr &&
         dynamic_cast<const Refusal*>(&error) == nullptr &&
         (error.kind() == ErrorKind::damaged || error.kind() == ErrorKind::io ||
          error.kind() == ErrorKind::unsupported);
}

std::vector<Finding> find_damage(const std::shared_ptr<const StoredStep>& step,
                                 const std::function<void(double)>& progress) {
  const StepInfo& info = step->metadata().info;
  Findings findings;
  const std::vector<bool> opens = check_data_files(*step, findings);
  auto parts = static_cast<double>(info.particles.size());
  for (const GridInfo& grid : info.grids) parts += static_cast<double>(grid.fields.size());
  double done = 0;
  const auto show = [&](double fraction) {
    if (progress) progress((done + fraction) / parts);
  };
  for (int g = 0; g < std::ssize(info.grids); ++g) {
    for (int f = 0; f < std::ssize(info.grids[g].fields); ++f, ++done) {
      FieldCheck(StoredField(step, g, f), findings).run(opens, show);
    }
  }
  for (int s = 0; s < std::ssize(info.particles); ++s, ++done) {
    const std::vector<ParticleFileInfo>& files = info.particles[s].files;
    parallel_for(files.size(), step->context().threads, [&](std::size_t f, int worker) {
      ParticleFileCheck(*step, s, f, findings).run();
      check_size(step->context().storage, step->particle_file(s, f).name(), files[f].stored_bytes,
                 findings);
      if (worker == 0) show(static_cast<double>(f + 1) / static_cast<double>(files.size()));
    });
  }
  return findings.all();
}

}  // namespace detail

std::vector<std::string> Step::verify(const std::function<void(double)>& progress) const {
  const detail::DefaultFloatEnvironment environment;
  std::vector<std::string> messages;
  for (const detail::Finding& finding : detail::find_damage(stored_, progress)) {
    messages.push_back(finding.message());
  }
  return messages;
}

}  // namespace wavepatch
