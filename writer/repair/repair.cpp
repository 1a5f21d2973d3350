#include "writer/repair/repair.hpp"

#include "writer/commit/folder.hpp"
#include "writer/commit/shared_folders.hpp"
#include "writer/commit/side_files.hpp"

namespace wavepatch::detail {
namespace {

RepairPlan make_plan(const fs::path& dataset, bool adopt) {
  fs::path kept;
  for (int number = 1; kept.empty() || path_exists(dataset / kept); ++number) {
    kept = fs::path(kAsideName) / concat("repair-", number);
  }
  RepairPlan plan = plan_repair(survey_dataset(dataset), kept, adopt);
  if (!plan.faults.empty() && plan.steps.empty()) {
    fail(ErrorKind::damaged, quote_path(dataset), " has no whole step, so it is left alone (",
         plan.faults.back(), ")");
  }
  return plan;
}

/// The original stays where it is until the new manifest is there.
void keep_copy(const fs::path& file, const fs::path& folder) {
  if (path_exists(file)) copy_to_new_file(file, folder / file.filename(), true);
}

void move_unused(const WriterLock& lock, const fs::path& dataset, const RepairPlan& plan) {
  const Attributes attributes = plan.attributes.value_or(Attributes());
  for (const Journal& journal : plan.rewinds) {
    set_aside(lock, dataset, journal.aside(), journal.rewound, {journal.old_log, 0, attributes},
              true, IfStuck::leave);
  }
  std::map<fs::path, std::vector<StepRecord>> datasets;
  for (const UnusedStep& unused : plan.unused) {
    const std::string directory = unused.found.record.directory();
    if (unused.place.parent_path() == plan.kept) {
      datasets[unused.place].push_back(unused.found.record);
    } else if (unused.place == plan.kept) {
      make_directories(dataset / plan.kept / "steps");
      move_step(dataset, directory, dataset / plan.kept);
      sync_directory(dataset / plan.kept / "steps");
    }
  }
  for (const auto& [place, records] : datasets) {
    set_aside(lock, dataset, place, records, {random_token(), 0, attributes}, true, IfStuck::leave);
  }
}

/// In an order after any part of which a new plan has the same steps.
void carry_out(const WriterLock& lock, const fs::path& dataset, const RepairPlan& plan) {
  const fs::path kept = dataset / plan.kept;
  lock.confirm();
  make_directories(kept);
  keep_copy(dataset / kManifestName, kept);
  if (plan.log) keep_copy(dataset / log_name(*plan.log), kept);
  std::vector<std::string> attribute_copies = names_in(dataset);
  std::erase_if(attribute_copies, [](const auto& name) { return !attributes_copy_token(name); });
  for (const std::string& name : attribute_copies) keep_copy(dataset / name, kept);
  move_unused(lock, dataset, plan);
  for (const std::string& name : names_in(dataset)) {
    if (!log_token(name) || log_token(name) == plan.log) continue;
    lock.confirm();
    rename_file(dataset / name, kept / name);
  }
  for (const fs::path& staging : lock.fenced_folders()) {
    if (!path_exists(staging / kJournalName)) continue;
    rename_file(staging / kJournalName,
                kept / concat(path_text(staging.filename()), '-', kJournalName));
  }
  for (const fs::path& folder : {kept, kept.parent_path(), dataset / "steps"}) {
    sync_directory(folder);
  }

  const Manifest manifest{.log = random_token(),
                          .steps = std::ssize(plan.steps),
                          .attributes = plan.attributes.value_or(Attributes()),
                          .version = plan.version};
  write_journal(lock, {plan.log.value_or(0), manifest.log, manifest.steps});
  copy_attributes(lock, dataset, manifest, true);
  write_log(dataset, manifest.log, 0, plan.steps, true);
  publish_manifest(lock, dataset, manifest, true);
  settle_journal(lock, dataset, lock.staging_folder(), true, IfStuck::leave);
  for (const std::string& name : attribute_copies) remove_file(dataset / name);
  move_unused_shared_folders(dataset, plan.steps, kept);
  mark_closed(dataset, manifest, true);
  lock.remove_fenced_folders();
}

}  // namespace

RepairPlan repair_dataset(const fs::path& dataset, const RepairOptions& options) {
  const std::string shown_path = quote_path(dataset);
  if (!path_exists(dataset)) fail(ErrorKind::not_found, shown_path, " does not exist");
  if (!path_exists(dataset / kManifestName) && !path_exists(dataset / "steps")) {
    fail(ErrorKind::not_found, shown_path, " is not a wavepatch dataset");
  }
  // A healthy dataset is not even locked, so it may be read-only.
  if (RepairPlan plan = make_plan(dataset, options.adopt); options.dry_run || plan.faults.empty())
    return plan;
  const WriterLock lock(dataset, shown_path);
  RepairPlan plan = make_plan(dataset, options.adopt);
  if (!plan.faults.empty()) carry_out(lock, dataset, plan);
  return plan;
}

}  // namespace wavepatch::detail

wavepatch::Repair::Repair(const std::filesystem::path& path, const RepairOptions& options)
    : dataset(path) {
  using namespace detail;
  if (path.filename() == kManifestName) dataset = path.has_parent_path() ? path.parent_path() : ".";
  const RepairPlan plan = repair_dataset(dataset, options);
  faults = plan.faults;
  for (const StepRecord& record : plan.steps) steps.push_back({record.step, record.time});
  lost_steps = plan.lost;
  unnamed_lost_steps = plan.unnamed_lost;
  attributes_lost = !plan.attributes;
  if (faults.empty()) {
    unlisted_steps = plan.unlisted;
    return;
  }
  for (const UnusedStep& unused : plan.unused) {
    const StepRecord& record = unused.found.record;
    set_aside.push_back({record.step, record.directory(), unused.reason, dataset / unused.place});
  }
  kept_in = dataset / plan.kept;
}
