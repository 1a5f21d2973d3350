#include "writer/repair/repair_plan.hpp"

#include <algorithm>
#include <set>

#include "core/format/json.hpp"

namespace wavepatch::detail {
namespace {

class RepairPlanner {
 public:
  RepairPlanner(const Survey& survey, const fs::path& kept, bool adopt)
      : survey_(survey), adopt_(adopt), open_(survey.folders) {
    plan_.manifest = survey.manifest;
    plan_.kept = kept;
    if (!survey.manifest) plan_.faults.push_back(survey.manifest_flaw);
  }

  RepairPlan run() {
    for (const Journal& journal : survey_.journals) follow_journal(journal);
    choose_log();
    follow_log();
    for (const auto& [directory, found] : open_) place_unlisted(found);
    for (const auto& [number, found] : chosen_) {
      plan_.steps.push_back(found.record);
      plan_.version = std::max(plan_.version, found.version);
    }
    if (plan_.faults.empty() && plan_.manifest && std::ssize(chosen_) != plan_.manifest->steps) {
      plan_.faults.push_back(concat(kManifestName, " leaves out steps that are whole"));
    }
    count_unnamed_lost_steps();
    choose_attributes();
    place_unused();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool is_whole(const StepRecord& record) const {
    const auto found = open_.find(record.directory());
    return found != open_.end() && found->second.flaw.empty();
  }

  void rule_out(const std::vector<StepRecord>& records, const std::string& reason,
                const fs::path& place = {}) {
    for (const StepRecord& record : records) {
      if (const auto node = open_.extract(record.directory())) {
        plan_.unused.push_back({node.mapped(), reason, place});
      }
    }
  }

  /// Without a manifest, a step that is whole counts as committed, and so does a removal. The
  /// opposite guess could bring back what they took out.
  [[nodiscard]] bool has_happened(const Journal& journal) const {
    // A copy's manifest may be older than its journal, or than its folders.
    const bool may_lag =
        survey_.is_copy && (journal.old_log == journal.new_log ||
                            !std::ranges::all_of(journal.deleted_old_steps(),
                                                 [&](const auto& old) { return is_whole(old); }));
    if (survey_.manifest && journal.is_about(*survey_.manifest)) {
      const bool by_manifest = journal.has_happened(*survey_.manifest);
      if (!may_lag || (by_manifest && journal.old_log != journal.new_log)) return by_manifest;
    }
    return journal.added.empty() || (journal.steps > 0 && is_whole(journal.added.front()));
  }

  /// The dataset has gone on to another log since.
  [[nodiscard]] bool is_void(const Journal& journal) const {
    const std::optional<Manifest>& manifest = survey_.manifest;
    return manifest && !journal.is_about(*manifest) && survey_.logs.contains(manifest->log);
  }

  void follow_journal(const Journal& journal) {
    if (journal.added.empty() && (journal.replaced.empty() || is_void(journal))) return;
    const bool happened = has_happened(journal);
    if (journal.old_log != journal.new_log) {
      outdated_logs_.insert(happened ? journal.old_log : journal.new_log);
      if (happened) promised_lines_[journal.new_log] = journal.steps;
    }
    if (!happened) return rule_out(journal.added, "it was not committed");
    rule_out(journal.replaced, "it was replaced or removed");
    if (journal.rewound.empty()) return;
    rule_out(journal.rewound, "it was rewound", journal.aside());
    plan_.rewinds.push_back(journal);
  }

  /// As in a copy that was brought up to date without deleting anything. The earlier log may name
  /// steps that were removed.
  [[nodiscard]] bool is_older_than_a_closed_log(std::uint64_t log) const {
    return std::ranges::any_of(survey_.closed_logs, [&](std::uint64_t closed) {
      return survey_.log_times.at(closed) > survey_.log_times.at(log) &&
             !outdated_logs_.contains(closed) && folders_named_in(closed) > 0;
    });
  }

  [[nodiscard]] std::int64_t folders_named_in(std::uint64_t log) const {
    return std::ranges::count_if(survey_.logs.at(log), [&](const auto& line) {
      return line && open_.contains(line->directory());
    });
  }

  /// The manifest's, else the one that names most folders. One that names none is a stranger.
  void choose_log() {
    std::int64_t most = 0;
    for (const auto& [token, lines] : survey_.logs) {
      const bool is_the_manifests = survey_.manifest && token == survey_.manifest->log;
      if (outdated_logs_.contains(token)) continue;
      if (!is_the_manifests && is_older_than_a_closed_log(token)) continue;
      std::int64_t named = folders_named_in(token);
      if (named > 0 && is_the_manifests) named = INT64_MAX;
      if (named > most) plan_.log = token;
      most = std::max(most, named);
    }
    if (plan_.log && promised_lines_.contains(*plan_.log)) counted_ = promised_lines_[*plan_.log];
    if (!survey_.manifest || survey_.manifest->steps == 0) return;
    if (plan_.log == survey_.manifest->log) {
      counted_ = survey_.manifest->steps;
    } else if (outdated_logs_.contains(survey_.manifest->log)) {
      plan_.faults.push_back(concat(kManifestName, " is older than the last commit"));
    } else {
      const bool there = survey_.logs.contains(survey_.manifest->log);
      plan_.faults.push_back(log_name(survey_.manifest->log) +
                             (there ? " names none of the steps" : " is missing"));
    }
  }

  void follow_log() {
    if (!plan_.log) return;
    const FoundLog& lines = survey_.logs.at(*plan_.log);
    std::int64_t damaged = counted_.value_or(0);
    for (std::int64_t index = 0; index < std::ssize(lines); ++index) {
      const std::optional<StepRecord>& line = lines[index];
      // Past the manifest's count are failed commits, or later ones if it is an old copy.
      const bool past = counted_ && index >= *counted_;
      if (!line || (past && !is_whole(*line))) continue;
      if (!past) --damaged;
      line_of_[line->step] = index;
      take_listed(*line);
    }
    if (damaged > 0) {
      plan_.faults.push_back(concat(log_name(*plan_.log), " has lost ", damaged, " of its lines"));
    }
  }

  void take_listed(const StepRecord& line) {
    const auto node = open_.extract(line.directory());
    std::string flaw = node ? node.mapped().flaw : "its folder is missing";
    if (flaw.empty() && node.mapped().record.metadata_checksum != line.metadata_checksum) {
      flaw = "step.json is not the one that was committed";
    }
    if (flaw.empty()) {
      chosen_[line.step] = node.mapped();
      last_listed_ = std::max(last_listed_, node.mapped().written);
      return;
    }
    plan_.faults.push_back(concat("step ", line.step, " is not whole: ", flaw));
    if (node) {
      plan_.unused.push_back({node.mapped(), flaw});
    } else {
      plan_.lost.push_back(line.step);
    }
  }

  /// True if a line of this step could be among those that are lost.
  [[nodiscard]] bool log_has_room_for(const FoundStep& found) const {
    const std::int64_t step = found.record.step;
    const auto next = line_of_.lower_bound(step);
    const std::int64_t first = next == line_of_.begin() ? 0 : std::prev(next)->second + 1;
    if (next != line_of_.end()) return next->first != step && first < next->second;
    if (counted_) return first < *counted_;
    // A log that ends well can lack steps that were added later, but has dropped the earlier ones.
    if (!plan_.log || first < std::ssize(survey_.logs.at(*plan_.log))) return true;
    const bool was_removed = survey_.closed_logs.contains(*plan_.log) &&
                             found.written <= survey_.log_times.at(*plan_.log);
    return !was_removed && found.written >= last_listed_;
  }

  void place_unlisted(FoundStep found) {
    if (!found.flaw.empty()) return plan_.unused.push_back({found, found.flaw});
    const bool adoptable =
        !chosen_.contains(found.record.step) || !line_of_.contains(found.record.step);
    if (!log_has_room_for(found) && !(adopt_ && adoptable)) {
      if (adoptable) plan_.unlisted.push_back(found.record.step);
      return plan_.unused.push_back({found, "the log does not have it"});
    }
    const auto [rival, alone] = chosen_.try_emplace(found.record.step, found);
    if (alone) return;
    if (found.written > rival->second.written) std::swap(found, rival->second);
    plan_.unused.push_back({found, "another folder of this step was written later"});
  }

  /// A manifest from before another log may count steps that were removed since.
  void count_unnamed_lost_steps() {
    const std::optional<Manifest>& manifest = survey_.manifest;
    if (!manifest || outdated_logs_.contains(manifest->log)) return;
    if (plan_.log.value_or(manifest->log) != manifest->log) return;
    const std::int64_t found =
        std::ssize(plan_.steps) + std::ssize(plan_.lost) + std::ssize(plan_.unused);
    plan_.unnamed_lost = std::max<std::int64_t>(manifest->steps - found, 0);
  }

  void choose_attributes() {
    const std::optional<Manifest>& manifest = survey_.manifest;
    const auto& copies = survey_.attribute_copies;
    if (manifest) plan_.attributes = manifest->attributes;
    if (const auto copy = plan_.log ? copies.find(*plan_.log) : copies.end();
        copy != copies.end()) {
      const bool is_current =
          manifest && manifest->log == plan_.log && manifest->steps >= std::ssize(plan_.steps);
      if (!copy->second) {
        plan_.faults.push_back(attributes_copy_name(copy->first) + " is damaged");
      } else if (!is_current) {
        plan_.attributes = copy->second;
      }
    }
    if (manifest || plan_.log) return;
    // With no log to tell which copy counts, they have to agree.
    for (const auto& [log, attributes] : copies) {
      if (!attributes || outdated_logs_.contains(log)) continue;
      if (plan_.attributes &&
          attributes_to_json(*plan_.attributes) != attributes_to_json(*attributes)) {
        return plan_.attributes.reset();
      }
      plan_.attributes = attributes;
    }
  }

  /// As few datasets as can hold them, since each has a number only once.
  void place_unused() {
    std::stable_sort(plan_.unused.begin(), plan_.unused.end(), [](const auto& a, const auto& b) {
      return a.found.record.step < b.found.record.step;
    });
    std::map<std::int64_t, int> seen;
    for (UnusedStep& unused : plan_.unused) {
      if (!unused.place.empty()) continue;
      unused.place = plan_.kept;
      if (!unused.found.described) continue;
      unused.place /= concat("unused-", ++seen[unused.found.record.step], ".wvp");
    }
  }

  const Survey& survey_;
  bool adopt_;
  /// The folders that are still to be decided.
  std::map<std::string, FoundStep> open_;
  std::set<std::uint64_t> outdated_logs_;
  /// By log, the lines that a journal's commit gave it.
  std::map<std::uint64_t, std::int64_t> promised_lines_;
  /// The lines that the log should have, if the manifest or a journal tells.
  std::optional<std::int64_t> counted_;
  /// When the latest of the log's steps was written.
  fs::file_time_type last_listed_ = fs::file_time_type::min();
  /// By step number.
  std::map<std::int64_t, std::int64_t> line_of_;
  std::map<std::int64_t, FoundStep> chosen_;
  RepairPlan plan_;
};

}  // namespace

RepairPlan plan_repair(const Survey& survey, const fs::path& kept, bool adopt) {
  return RepairPlanner(survey, kept, adopt).run();
}

}  // namespace wavepatch::detail
