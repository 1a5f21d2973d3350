#include "writer/commit/committed.hpp"

#include <memory>

#include "core/format/limits.hpp"

namespace wavepatch::detail {

Committed read_committed(const fs::path& dataset) {
  const fs::path path = dataset / kManifestName;
  const Bytes text = read_file(path, kMostMetadataBytes);
  Committed committed;
  committed.manifest = in_context([&] { return concat("cannot use ", quote(path.string())); },
                                  [&] { return parse_manifest(text); });
  if (committed.manifest.steps > 0) {
    const fs::path log = dataset / log_name(committed.manifest.log);
    committed.log = {
        log.string(), committed.manifest.steps,
        [file = std::make_shared<File>(log, File::Access::read)](
            std::uint64_t offset, std::span<std::byte> out) { file->read(offset, out); }};
  }
  return committed;
}

void write_log(const fs::path& dataset, std::uint64_t log, std::int64_t first_line,
               std::span<const StepRecord> records, bool sync) {
  std::string text;
  std::int64_t line = first_line;
  for (const StepRecord& record : records) text += format_line(record, line++);
  File file(dataset / log_name(log), File::Access::update);
  file.write(first_line * kLogLineSize, bytes_of(text));
  file.close(sync);
  if (sync && first_line == 0) sync_directory(dataset);
}

void publish_manifest(const fs::path& dataset, const Manifest& manifest, bool sync) {
  const fs::path next = dataset / kNextManifestName;
  remove_file(next);
  write_new_file(next, serialise(manifest), sync);
  rename_file(next, dataset / kManifestName);
  if (sync) sync_directory(dataset);
}

}  // namespace wavepatch::detail
