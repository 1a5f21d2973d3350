#include "writer/commit/journal.hpp"

#include <algorithm>
#include <array>

#include "writer/commit/flaws.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/shared_folders.hpp"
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

/// The shared folders that may go with the `unused` steps, and with the steps that have `moved` to
/// the dataset `aside`.
std::set<std::string> shared_folders_let_go(const fs::path& dataset,
                                            const std::vector<StepRecord>& unused,
                                            bool were_committed, const fs::path& aside,
                                            std::span<const StepRecord> moved) {
  std::set<std::string> parts = shared_folders_begun_by(dataset, unused);
  if (were_committed && moved.empty()) {
    parts.merge(shared_folders_used_by(dataset, unused));
    return parts;
  }
  for (const StepRecord& record : unused) {
    for (const SharedReference& shared : shared_parts_of(dataset / record.directory()))
      parts.insert(shared.folder);
  }
  for (const StepRecord& record : moved) {
    for (const SharedReference& shared : shared_parts_of(aside / record.directory())) {
      // If it could not be copied, this is the only one.
      if (!parts.contains(shared.folder) && flaw_in_shared_part(aside, shared).empty())
        parts.insert(shared.folder);
    }
  }
  return parts;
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

std::vector<StepRecord> Journal::deleted_old_steps() const {
  std::set<std::uint64_t> new_ones;
  for (const StepRecord& record : added) new_ones.insert(record.token);
  std::vector<StepRecord> old = replaced;
  std::erase_if(old, [&](const StepRecord& record) { return new_ones.contains(record.token); });
  return old;
}

void write_journal(const WriterLock& lock, const Journal& journal) {
  // Losing it in a power cut leaves unused files behind, and nothing worse.
  write_new_file(lock.staging_folder() / kJournalName, bytes_of(format_journal(journal)), false);
  lock.confirm();
}

void extend_journal(const WriterLock& lock, std::size_t index, const StepRecord& added) {
  File file(lock.staging_folder() / kJournalName, File::Access::change);
  file.write(kHeadSize + index * kLogLineSize, bytes_of(format_line(added, 0)));
  file.close(false);
  lock.confirm();
}

void replace_journal(const WriterLock& lock, const Journal& journal) {
  replace_file(lock, lock.staging_folder() / kJournalName, bytes_of(format_journal(journal)),
               false);
}

std::optional<Journal> read_journal(const fs::path& staging) {
  if (!path_exists(staging / kJournalName)) return std::nullopt;
  const Bytes bytes = read_file(staging / kJournalName, (kMostLogLines + 2) * kLogLineSize);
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

void settle_journal(const WriterLock& lock, const fs::path& dataset, const fs::path& staging,
                    bool sync, IfStuck if_stuck) {
  const std::optional<Journal> journal = read_journal(staging);
  if (!journal) return;
  const Committed committed(dataset);
  const Manifest& manifest = committed.manifest();
  const bool happened = journal->has_happened(manifest);
  const bool appended = happened && journal->old_log == journal->new_log;
  if (journal->is_about(manifest) && !appended) {
    std::vector<StepRecord> unused = happened ? journal->replaced : journal->added;
    // The head of a journal has no checksum, so the log has the last word.
    const std::vector<StepRecord> kept = committed.all();
    std::vector<std::uint64_t> tokens(kept.size());
    std::ranges::transform(kept, tokens.begin(), &StepRecord::token);
    std::sort(tokens.begin(), tokens.end());
    std::erase_if(unused, [&](const StepRecord& record) {
      return std::binary_search(tokens.begin(), tokens.end(), record.token);
    });
    lock.confirm();
    // Its writer may have been stopped before the commit was on the disk.
    if (happened && sync) sync_directory(dataset);
    const std::span moved =
        std::span(journal->rewound).first(happened ? journal->rewound.size() : 0);
    const fs::path aside = moved.empty() ? fs::path() : journal->aside();
    if (!moved.empty()) {
      set_aside(lock, dataset, aside, journal->rewound, {journal->old_log, 0, manifest.attributes},
                sync, if_stuck);
    }
    if (!has_linked_steps(dataset) || (!happened && staging == lock.staging_folder())) {
      // Before the steps go, since only their metadata tells which parts they used.
      unless_stuck(if_stuck, [&] {
        if (!path_exists(dataset / kSharedDirectory)) return;
        auto parts = shared_folders_let_go(dataset, unused, happened, dataset / aside, moved);
        lock.confirm();  // Or some of them could be the next writer's.
        delete_unused_shared_folders(dataset, std::move(parts), kept);
      });
      for (const StepRecord& record : unused) {
        unless_stuck(if_stuck, [&] { delete_step(dataset / record.directory()); });
      }
    }
    for (const std::uint64_t log : {journal->old_log, journal->new_log}) {
      if (log != manifest.log) remove_log(dataset, log);
    }
  }
  lock.confirm();
  remove_file(staging / kJournalName);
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
  const bool has_shared_parts = path_exists(dataset / kSharedDirectory);
  for (const StepRecord& record : records) {
    // A step that has been moved already got its parts before that.
    if (has_shared_parts) {
      unless_stuck(if_stuck, [&] {
        for (const SharedReference& shared : shared_parts_of(dataset / record.directory())) {
          copy_shared_part(dataset, shared, target, sync);
        }
      });
    }
    if (!unless_stuck(if_stuck, [&] { move_step(dataset, record.directory(), target); })) {
      link_step(dataset / record.directory(), target / record.directory());
    }
  }
  if (sync) sync_directory(target / "steps");
  publish_manifest(lock, target, manifest, sync);
  if (sync) sync_directory(target);
}

}  // namespace wavepatch::detail
