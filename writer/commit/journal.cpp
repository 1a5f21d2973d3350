#include "writer/commit/journal.hpp"

#include "core/format/limits.hpp"
#include "core/format/step_metadata.hpp"
#include "writer/step_files.hpp"

namespace wavepatch::detail {
namespace {

constexpr const char* kJournalName = "pending.txt";
constexpr std::size_t kHeadSize = 34;
// A journal's lines are log lines, with one of these in place of the index.
constexpr int kDoubtful = 0;
constexpr int kRewound = 1;

/// A journal that was cut short yields what is whole; nothing else had been touched by then.
Journal parse_journal(std::string_view text) {
  Journal journal;
  if (text.size() < kHeadSize) return journal;
  journal.old_log = parse_hex(text.substr(0, 16)).value_or(0);
  journal.new_log = parse_hex(text.substr(17, 16)).value_or(0);
  for (std::size_t at = kHeadSize; at < text.size(); at += kLogLineSize) {
    const std::string_view line = text.substr(at, kLogLineSize);
    if (const auto record = parse_line(line, kDoubtful)) journal.doubtful.push_back(*record);
    if (const auto record = parse_line(line, kRewound)) journal.rewound.push_back(*record);
  }
  return journal;
}

bool is_step_file(std::string_view name) {
  if (name.ends_with(kPartSuffix)) name.remove_suffix(kPartSuffix.size());
  if (name == kStepMetadataName || name == kOverviewName) return true;
  const std::size_t first = name.find('-') + 1;
  const std::size_t last = name.rfind('-') + 1;
  const auto number = [&](std::size_t start) {
    const std::string_view digits = name.substr(start, name.find_first_of("-.", start) - start);
    return parse_number<std::int64_t>(digits).value_or(0);
  };
  return name == data_file_name(number(last)) ||
         name == particle_file_name(number(first), number(last));
}

/// Whatever else someone has put into the step's directory stays.
void delete_step(const fs::path& directory) {
  if (!path_exists(directory)) return;
  bool foreign = false;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (is_step_file(entry.path().filename().string())) {
      remove_file(entry.path());
    } else {
      foreign = true;
    }
  }
  std::error_code ignored;  // NFS keeps a hidden file for as long as a reader has a step open.
  if (!foreign) fs::remove(directory, ignored);
}

void set_aside(const fs::path& dataset, const std::vector<StepRecord>& records, Manifest manifest,
               bool sync) {
  const fs::path aside =
      dataset / "set-aside" / concat(records[0].step, '-', hex(manifest.log), ".wvp");
  make_directories(aside / "steps");
  manifest.steps = std::ssize(records);
  write_log(aside, manifest.log, 0, records, sync);
  for (const StepRecord& record : records) {
    if (path_exists(dataset / record.directory())) {
      rename_file(dataset / record.directory(), aside / record.directory());
    }
  }
  publish_manifest(aside, manifest, sync);
}

}  // namespace

void write_journal(const fs::path& dataset, const Journal& journal) {
  std::string text = concat(hex(journal.old_log), ' ', hex(journal.new_log), '\n');
  for (const StepRecord& record : journal.doubtful) text += format_line(record, kDoubtful);
  for (const StepRecord& record : journal.rewound) text += format_line(record, kRewound);
  // Losing it in a power cut leaves unused files behind, and nothing worse.
  write_new_file(dataset / kJournalName, bytes_of(text), false);
}

void settle_journal(const fs::path& dataset, bool sync) {
  if (!path_exists(dataset / kJournalName)) return;
  Journal journal = parse_journal(text_of(read_file(dataset / kJournalName, kMostMetadataBytes)));
  const Committed committed = read_committed(dataset);
  const auto is_committed = [&](const StepRecord& record) {
    const std::optional<StepRecord> found = committed.log.find(record.step);
    return found && found->token == record.token;
  };
  std::erase_if(journal.doubtful, is_committed);
  std::erase_if(journal.rewound, is_committed);
  for (const StepRecord& record : journal.doubtful) delete_step(dataset / record.directory());
  if (!journal.rewound.empty()) {
    set_aside(dataset, journal.rewound, {journal.old_log, 0, committed.manifest.attributes}, sync);
  }
  for (const std::uint64_t log : {journal.old_log, journal.new_log}) {
    if (log != committed.manifest.log) remove_file(dataset / log_name(log));
  }
  remove_file(dataset / kNextManifestName);
  remove_file(dataset / kJournalName);
}

}  // namespace wavepatch::detail
