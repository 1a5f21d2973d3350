#include "writer/commit/journal.hpp"

#include <algorithm>
#include <array>

#include "writer/commit/folder.hpp"
#include "writer/commit/side_files.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::size_t kWordSize = 17;
constexpr std::size_t kHeadSize = 3 * kWordSize;
/// After the head come log lines, with their list's place here instead of their index.
constexpr std::array kLists{&Journal::added, &Journal::replaced, &Journal::rewound};

/// False if the folder is to be left.
template <class Work>
bool unless_stuck(IfStuck if_stuck, const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (if_stuck == IfStuck::fail || error.kind() != ErrorKind::io) throw;
    return false;
  }
}

std::string format_journal(const Journal& journal) {
  std::string text =
      concat(hex(journal.old_log), ' ', hex(journal.new_log), ' ', hex(journal.steps), '\n');
  for (int list = 0; list < std::ssize(kLists); ++list) {
    for (const StepRecord& record : journal.*kLists[list]) text += format_line(record, list);
  }
  return text;
}

}  // namespace

fs::path Journal::aside() const {
  return fs::path(kAsideName) / concat(rewound.at(0).step, '-', hex(old_log), ".wvp");
}

void write_journal(const WriterLock& lock, const Journal& journal) {
  // Losing it in a power cut leaves unused files behind, and nothing worse.
  write_new_file(lock.desk() / kJournalName, bytes_of(format_journal(journal)), false);
  lock.confirm();
}

void extend_journal(const WriterLock& lock, std::size_t index, const StepRecord& added) {
  File file(lock.desk() / kJournalName, File::Access::change);
  file.write(kHeadSize + index * kLogLineSize, bytes_of(format_line(added, 0)));
  file.close(false);
  lock.confirm();
}

void replace_journal(const WriterLock& lock, const Journal& journal) {
  replace_file(lock, lock.desk() / kJournalName, bytes_of(format_journal(journal)), false);
}

std::optional<Journal> read_journal(const fs::path& desk) {
  if (!path_exists(desk / kJournalName)) return std::nullopt;
  const Bytes bytes = read_file(desk / kJournalName, (kMostLogLines + 2) * kLogLineSize);
  const std::string_view text = text_of(bytes);
  if (text.size() < kHeadSize) return Journal();
  const auto word = [&](int i) { return parse_hex(text.substr(i * kWordSize, 16)).value_or(0); };
  Journal journal{word(0), word(1), static_cast<std::int64_t>(word(2))};
  for (std::size_t at = kHeadSize; at < text.size(); at += kLogLineSize) {
    for (int list = 0; list < std::ssize(kLists); ++list) {
      const auto record = parse_line(text.substr(at, kLogLineSize), list);
      if (record) (journal.*kLists[list]).push_back(*record);
    }
  }
  return journal;
}

void settle_journal(const WriterLock& lock, const fs::path& dataset, const fs::path& desk,
                    bool sync, IfStuck if_stuck) {
  const std::optional<Journal> journal = read_journal(desk);
  if (!journal) return;
  const Committed committed(dataset);
  const Manifest& manifest = committed.manifest();
  const bool happened = journal->has_happened(manifest);
  const bool appended = happened && journal->old_log == journal->new_log;
  if (journal->is_about(manifest) && !appended) {
    std::vector<StepRecord> unused = happened ? journal->replaced : journal->added;
    // The head of a journal has no checksum, so the log has the last word.
    std::vector<std::uint64_t> tokens;
    for (const StepRecord& record : committed.all()) tokens.push_back(record.token);
    std::sort(tokens.begin(), tokens.end());
    std::erase_if(unused, [&](const StepRecord& record) {
      return std::binary_search(tokens.begin(), tokens.end(), record.token);
    });
    lock.confirm();
    // Its writer may have been stopped before the commit was on the disk.
    if (happened && sync) sync_directory(dataset);
    if (has_linked_steps(dataset) && (happened || desk != lock.desk())) unused.clear();
    for (const StepRecord& record : unused) {
      unless_stuck(if_stuck, [&] { delete_step(dataset / record.directory()); });
    }
    if (happened && !journal->rewound.empty()) {
      set_aside(lock, dataset, journal->aside(), journal->rewound,
                {journal->old_log, 0, manifest.attributes}, sync, if_stuck);
    }
    for (const std::uint64_t log : {journal->old_log, journal->new_log}) {
      if (log != manifest.log) remove_log(dataset, log);
    }
  }
  lock.confirm();
  remove_file(desk / kJournalName);
}

void set_aside(const WriterLock& lock, const fs::path& dataset, const fs::path& aside,
               const std::vector<StepRecord>& records, Manifest manifest, bool sync,
               IfStuck if_stuck) {
  const fs::path target = dataset / aside;
  if (path_exists(target / kManifestName)) return;
  make_directories(target / "steps");
  manifest.steps = std::ssize(records);
  copy_attributes(lock, target, manifest, sync);
  write_log(target, manifest.log, 0, records, sync);
  mark_closed(target, manifest, sync);
  for (fs::path above = aside; sync && !above.empty();) {
    above = above.parent_path();
    sync_directory(dataset / above);
  }
  for (const StepRecord& record : records) {
    if (!unless_stuck(if_stuck, [&] { move_step(dataset, record.directory(), target); })) {
      link_step(dataset / record.directory(), target / record.directory());
    }
  }
  if (sync) sync_directory(target / "steps");
  publish_manifest(lock, target, manifest, sync);
  if (sync) sync_directory(target);
}

}  // namespace wavepatch::detail
