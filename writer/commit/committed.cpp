#include "writer/commit/committed.hpp"

#include <ctime>
#include <memory>

#include "core/format/line_ends.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/support/committed_steps.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

/// None before one that is damaged.
std::vector<StepRecord> last_steps_of(const fs::path& dataset, const Manifest& manifest) {
  constexpr std::int64_t kMostRepeatedLines = 8;
  if (manifest.steps == 0) return {};
  const std::int64_t first = std::max<std::int64_t>(manifest.steps - kMostRepeatedLines, 0);
  Bytes lines((manifest.steps - first) * kLogLineSize);
  File(dataset / log_name(manifest.log), File::Access::read).read(first * kLogLineSize, lines);
  std::vector<StepRecord> records;
  for (std::int64_t index = first; index < manifest.steps; ++index) {
    const std::string_view line =
        text_of(lines).substr((index - first) * kLogLineSize, kLogLineSize);
    if (const std::optional<StepRecord> record = parse_line(line, index)) {
      records.push_back(*record);
    } else {
      records.clear();
    }
  }
  return records;
}

}  // namespace

Manifest read_manifest_of(const fs::path& dataset) {
  const fs::path path = dataset / kManifestName;
  const Bytes text = read_file(path, kMostMetadataBytes);
  return in_context([&] { return concat("cannot use ", quote_path(path)); },
                    [&] { return parse_manifest(text); });
}

bool is_copy(const fs::path& dataset, const Manifest& manifest) {
  const std::optional<std::uint64_t> inode = inode_of(dataset);
  return manifest.inode && inode && manifest.inode != inode;
}

Committed::Committed(const fs::path& dataset) {
  or_advise_repair([&] {
    manifest_ = read_manifest_of(dataset);
    if (manifest_.steps == 0) return;
    const fs::path log = dataset / log_name(manifest_.log);
    log_ = {path_text(log), manifest_.steps,
            [file = std::make_shared<File>(log, File::Access::read)](
                std::uint64_t offset, std::span<std::byte> out) { file->read(offset, out); }};
    last_ = log_.at(manifest_.steps - 1);
  });
}

std::vector<StepRecord> Committed::all() const {
  return or_advise_repair([&] { return log_.all(); });
}

bool Committed::has(std::int64_t step) const {
  return or_advise_repair([&] { return log_.find(step).has_value(); });
}

std::vector<CommittedStep> committed_steps(const fs::path& dataset) {
  std::vector<CommittedStep> steps;
  for (const StepRecord& record : Committed(dataset).all()) {
    steps.push_back(
        {record.step, record.time, [file = dataset / record.directory() / kStepMetadataName] {
           return parse_step_metadata(json_as_written(read_file(file, kMostMetadataBytes)))
               .attributes;
         }});
  }
  return steps;
}

void write_log(const fs::path& dataset, std::uint64_t log, std::int64_t first_line,
               std::span<const StepRecord> records, bool sync) {
  std::string text;
  std::int64_t line = first_line;
  for (const StepRecord& record : records) text += format_line(record, line++);
  File file(dataset / log_name(log), first_line == 0 ? File::Access::update : File::Access::change);
  file.write(first_line * kLogLineSize, bytes_of(text));
  file.close(sync);
  if (sync && first_line == 0) sync_directory(dataset);
}

void replace_file(const WriterLock& lock, const fs::path& file, ByteSpan bytes, bool sync) {
  const fs::path next = lock.staging_folder() / kNextManifestName;
  remove_file(next);
  write_new_file(next, bytes, sync);
  lock.confirm();
  rename_file(next, file);
}

void publish_manifest(const WriterLock& lock, const fs::path& dataset, Manifest manifest,
                      bool sync) {
  manifest.inode = inode_of(dataset);
  manifest.written = std::time(nullptr);
  manifest.last_steps = last_steps_of(dataset, manifest);
  replace_file(lock, dataset / kManifestName, serialise(manifest), sync);
}

}  // namespace wavepatch::detail
