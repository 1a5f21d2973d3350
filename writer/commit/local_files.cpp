#include "writer/commit/local_files.hpp"

#include <algorithm>
#include <memory>

#include "wavepatch/support/limits.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/journal.hpp"

namespace wavepatch::detail {

std::string LocalFiles::locate(const std::string& name) const {
  return path_text(dataset_ / name);
}

std::optional<std::uint64_t> LocalFiles::inode() const {
  return inode_of(dataset_);
}

Bytes LocalFiles::read_whole(const std::string& name) {
  return read_file(dataset_ / name, kMostMetadataBytes);
}

StepLog::Read LocalFiles::open_log(const std::string& name, std::uint64_t /*size*/) {
  return [file = std::make_shared<File>(dataset_ / name, File::Access::read)](
             std::uint64_t offset, std::span<std::byte> out) { file->read(offset, out); };
}

std::uint64_t LocalFiles::size_of(const std::string& name) {
  return File(dataset_ / name, File::Access::read).size();
}

std::optional<std::uint64_t> LocalFiles::size_if_present(const std::string& name) {
  return path_exists(dataset_ / name) ? std::optional(size_of(name)) : std::nullopt;
}

std::vector<std::string> LocalFiles::step_folders() {
  return names_in(dataset_ / "steps");
}

bool LocalFiles::may_be_pending(const StepRecord& record) {
  return std::ranges::any_of(all_staging_folders(dataset_), [&](const fs::path& staging) {
    const Journal journal = read_journal(staging).value_or(Journal());
    return std::ranges::count(journal.added, record.token, &StepRecord::token) > 0;
  });
}

}  // namespace wavepatch::detail
