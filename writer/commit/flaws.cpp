#include "writer/commit/flaws.hpp"

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {

std::string flaw_in_files(const fs::path& folder, const Part& part) {
  for (const NamedFile& listed : list_files(part)) {
    std::string flaw = flaw_of(listed.name, [&] {
      const FileRecord& record = *listed.record;
      const File file(folder / listed.name, File::Access::read);
      expect(file.size() == record.size && record.directory_size <= record.size, "its size");
      Bytes directory(record.directory_size);
      file.read(0, directory);
      expect(checksum(directory) == record.directory_checksum, "its directory");
    });
    if (!flaw.empty()) return flaw;
  }
  return {};
}

std::string flaw_in_shared_part(const fs::path& dataset, const SharedReference& shared) {
  std::shared_ptr<Part> part;
  std::string flaw = flaw_of(kPartMetadataName, [&] {
    part =
        parse_shared_part(shared, read_file(dataset / shared.metadata_file(), kMostMetadataBytes));
  });
  if (flaw.empty()) flaw = flaw_in_files(dataset / shared.directory(), *part);
  return flaw.empty() ? flaw : concat(shared.directory(), '/', flaw);
}

}  // namespace wavepatch::detail
