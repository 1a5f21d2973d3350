#include "core/format/step_listing.hpp"

#include <map>

#include "core/format/log_file.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail {
namespace {

class StepLister {
 public:
  StepLister(DatasetFiles& files, const Manifest& manifest)
      : files_(files),
        manifest_(manifest),
        log_name_(log_name(manifest.log)),
        is_local_(files.inode().has_value()),
        is_original_(!manifest.inode || manifest.inode == files.inode()),
        is_complete_(is_original_ || was_closed_with(manifest.steps)) {}

  [[nodiscard]] StepListing list_quickly() const {
    const std::int64_t steps = manifest_.steps;
    if (!is_local_ && steps == 0) return {};
    if (!is_complete_ || steps == 0) return list();
    if (is_local_ && files_.size_of(log_name_) != steps * kLogLineSize) return list();
    try {
      return {open_log_lines(files_, log_name_, steps), steps};
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged) throw;
      return list();
    }
  }

  [[nodiscard]] StepListing list() const {
    const LogFile log = open_log();
    StepListing listing =
        log.lines < manifest_.steps ? beyond_the_log(log) : beyond_the_manifest(log);
    const std::int64_t certain = is_complete_ ? manifest_.steps : 0;
    while (listing.steps > certain && !has_arrived(listing, listing.steps - 1)) --listing.steps;
    // To have lost every step is damage, however it came about.
    if (listing.steps == 0 && manifest_.steps > 0) {
      listing = {open_log_file(files_, log_name_).read, manifest_.steps};
    }
    // A commit that failed leaves one further line, which the next commit replaces.
    const std::int64_t further = log.lines - listing.steps;
    listing.needs_new_log =
        !log.is_as_written || listing.steps != manifest_.steps || further < 0 || further > 1;
    listing.manifest_is_old =
        listing.steps > manifest_.steps && (is_original_ || was_closed_with(listing.steps));
    return listing;
  }

 private:
  /// Whatever copies a folder lists it first. So a copy with this mark began after these steps.
  [[nodiscard]] bool was_closed_with(std::int64_t steps) const {
    return files_.size_if_present(closed_mark_name(manifest_.log, steps)) == 0U;
  }

  [[nodiscard]] LogFile open_log() const {
    const bool dispensable = manifest_.steps == 0 ||
                             (!is_complete_ && manifest_.steps == std::ssize(manifest_.last_steps));
    if (dispensable && !files_.size_if_present(log_name_)) return {};
    return open_log_file(files_, log_name_);
  }

  /// A line that another follows was committed. The last one may be of a commit that is under way
  /// or has failed, except in a copy, which a writer makes its own before it adds a line.
  [[nodiscard]] StepListing beyond_the_manifest(const LogFile& log) const {
    if (log.lines == manifest_.steps) return {log.read, log.lines};
    const std::int64_t lines = std::min(log.lines, kMostLogLines);
    const std::optional<StepRecord> last = line_at(log.read, lines - 1);
    const bool counts = last && ((is_local_ && !is_original_) || !files_.may_be_pending(*last) ||
                                 was_closed_with(lines));
    return {log.read, counts ? lines : lines - 1};
  }

  [[nodiscard]] StepListing beyond_the_log(const LogFile& log) const {
    const std::vector<StepRecord>& last = manifest_.last_steps;
    const std::int64_t lacking = manifest_.steps - log.lines;
    const bool is_cut =
        is_original_ || (is_complete_ && (log.ends_within_a_line || lacking > std::ssize(last)));
    if (is_cut) return {log.read, manifest_.steps};
    const std::vector<StepRecord> later = lacking <= std::ssize(last)
                                              ? std::vector(last.end() - lacking, last.end())
                                              : folders_after(log, lacking);
    if (log.lines == 0 && later.empty()) return {log.read, manifest_.steps};
    std::string text;
    std::int64_t steps = log.lines;
    for (const StepRecord& record : later) text += format_line(record, steps++);
    const auto read = [log, text](std::uint64_t offset, std::span<std::byte> out) {
      const std::uint64_t end = log.lines * kLogLineSize;
      const std::size_t logged = std::min<std::uint64_t>(end - std::min(end, offset), out.size());
      if (logged > 0) log.read(offset, out.first(logged));
      if (logged == out.size()) return;
      const std::size_t first = offset + logged - end;
      const std::size_t count = out.size() - logged;
      if (first + count > text.size()) return log.read(offset, out);
      std::ranges::copy(bytes_of(text).subspan(first, count), out.subspan(logged).begin());
    };
    return {.read = read, .steps = steps, .log_is_short = is_complete_};
  }

  /// The first `most` steps that follow the log's last, until one is in doubt.
  [[nodiscard]] std::vector<StepRecord> folders_after(const LogFile& log, std::int64_t most) const {
    const std::optional<StepRecord> last =
        log.lines > 0 ? line_at(log.read, log.lines - 1) : std::nullopt;
    if (!last) return {};
    std::multimap<std::int64_t, StepRecord> folders;
    for (const std::string& name : files_.step_folders()) {
      const std::optional<StepRecord> record = parse_folder_name(name);
      if (record && record->step > last->step) folders.emplace(record->step, *record);
    }
    std::vector<StepRecord> records;
    for (auto& [step, record] : folders) {
      if (std::ssize(records) == most || folders.count(step) > 1) break;
      try {
        const Bytes text = read_metadata(record);
        record.time = parse_step_metadata(text).time;
        record.metadata_checksum = checksum(text);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::not_found && error.kind() != ErrorKind::damaged) throw;
        break;
      }
      records.push_back(record);
    }
    return records;
  }

  /// False if something of the step is missing or unfinished. Wrong bytes are damage, which those
  /// who read the step are to hear of.
  [[nodiscard]] bool has_arrived(const StepListing& listing, std::int64_t index) const {
    const std::optional<StepRecord> record = line_at(listing.read, index);
    if (!record) return index < manifest_.steps;
    const std::string folder = record->directory() + '/';
    if (!files_.size_if_present(folder + kStepMetadataName)) return false;
    const Bytes text = read_metadata(*record);
    if (checksum(text) != record->metadata_checksum) return text_of(text).ends_with("\n}\n");
    StepMetadata step;
    try {
      step = parse_step_metadata(text);
    } catch (const Error&) {
      return true;
    }
    bool arrived = has_its_files(record->directory(), *step.own);
    for_each_shared(
        step, [&](const SharedReference& shared) { arrived = arrived && has_arrived(shared); });
    return arrived;
  }

  [[nodiscard]] bool has_arrived(const SharedReference& shared) const {
    if (!files_.size_if_present(shared.metadata_file())) return false;
    const Bytes text = files_.read_whole(shared.metadata_file());
    std::shared_ptr<Part> part;
    try {
      part = parse_shared_part(shared, text);
    } catch (const Error&) {
      return text_of(json_as_written(text)).ends_with("\n}\n");
    }
    return has_its_files(shared.directory(), *part);
  }

  [[nodiscard]] bool has_its_files(const std::string& directory, const Part& part) const {
    // All files would take too long. One that this misses is reported as damage when it is read.
    constexpr std::size_t kFilesToCheck = 16;
    const std::vector<NamedFile> files = list_files(part);
    return std::ranges::all_of(
        std::span(files).last(std::min(files.size(), kFilesToCheck)), [&](const NamedFile& file) {
          return files_.size_if_present(concat(directory, '/', file.name)) >= file.record->size;
        });
  }

  [[nodiscard]] Bytes read_metadata(const StepRecord& record) const {
    return json_as_written(files_.read_whole(concat(record.directory(), '/', kStepMetadataName)));
  }

  static std::optional<StepRecord> line_at(const StepLog::Read& read, std::int64_t index) {
    Bytes line(kLogLineSize);
    read(index * kLogLineSize, line);
    return parse_line(text_of(line), index);
  }

  DatasetFiles& files_;
  const Manifest& manifest_;
  std::string log_name_;
  bool is_local_;
  /// It is in the folder that it was written to, or its manifest does not tell.
  bool is_original_;
  /// Every step that the manifest counts has to be there.
  bool is_complete_;
};

}  // namespace

StepListing list_steps(DatasetFiles& files, const Manifest& manifest) {
  return StepLister(files, manifest).list();
}

StepListing list_steps_quickly(DatasetFiles& files, const Manifest& manifest) {
  return StepLister(files, manifest).list_quickly();
}

bool was_copied_while_growing(const DatasetFiles& files, const Manifest& manifest) {
  // It allows for a slow copy, and for clocks that differ.
  constexpr std::int64_t kMostSeconds = 60;
  if (!manifest.written || !files.inode()) return false;
  const std::optional<std::int64_t> changed = last_change_of(to_path(files.locate(kManifestName)));
  return changed && static_cast<std::uint64_t>(*changed - kMostSeconds) <= *manifest.written;
}

}  // namespace wavepatch::detail
