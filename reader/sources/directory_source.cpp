#include "core/format/manifest.hpp"
#include "core/format/step_metadata.hpp"
#include "reader/sources/recently_used.hpp"
#include "reader/sources/source.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

bool holds_a_step(const fs::path& root) {
  std::error_code error;
  for (fs::directory_iterator entry(root / "steps", error), end; !error && entry != end;
       entry.increment(error)) {
    if (fs::exists(entry->path() / kStepMetadataName, error)) return true;
  }
  return false;
}

class DirectorySource final : public Source {
 public:
  explicit DirectorySource(const std::string& location) : shown_root_(to_path(location)) {
    if (!path_exists(shown_root_)) fail(ErrorKind::not_found, quote(location), " does not exist");
    // Some file dialogs can pick only files.
    if (shown_root_.filename() == kManifestName) shown_root_ = shown_root_.parent_path();
    root_ = fs::absolute(shown_root_.empty() ? "." : shown_root_);
    if (fs::is_directory(root_) && path_exists(root_ / kManifestName)) return;
    if (holds_a_step(root_)) {
      fail(ErrorKind::damaged, quote_path(shown_root_ / kManifestName), " is missing", kRepairHint);
    }
    fail(ErrorKind::not_found, quote(location),
         " is not a wavepatch dataset, which is a directory with a ", kManifestName);
  }

  [[nodiscard]] std::string locate(const std::string& name) const override {
    return path_text(name.empty() ? shown_root_ : shown_root_ / name);
  }
  [[nodiscard]] ReadTuning tuning() const override { return {}; }
  [[nodiscard]] std::optional<std::uint64_t> inode() const override { return inode_of(root_); }

  Bytes read_whole(const std::string& name) override {
    // Opening the folder makes an NFS client notice that the manifest has been replaced.
    std::error_code ignored;
    if (name == kManifestName) std::ignore = fs::directory_iterator(root_, ignored);
    Bytes bytes = read_file(root_ / name, kMostMetadataBytes);
    bytes_read += bytes.size();
    ++reads;
    return bytes;
  }

  /// The log stays open, so that it outlives being replaced.
  StepLog::Read open_log(const std::string& name, std::uint64_t /*size*/) override {
    return [this, file = open(name)](std::uint64_t offset, std::span<std::byte> out) {
      read_from(*file, {offset, out});
    };
  }

  std::uint64_t size_of(const std::string& name) override { return open(name)->size(); }

  std::optional<std::uint64_t> size_if_present(const std::string& name) override {
    try {
      return File(root_ / name, File::Access::read).size();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::not_found) throw;
      return std::nullopt;
    }
  }

  std::vector<std::string> step_folders() override { return names_in(root_ / "steps"); }

  bool may_be_pending(const StepRecord& record) override {
    std::error_code error;
    for (fs::directory_iterator staging(root_ / kWritersName, error), end; !error && staging != end;
         staging.increment(error)) {
      try {
        const Bytes journal = read_file(staging->path() / kJournalName, kMostMetadataBytes);
        if (text_of(journal).find(hex(record.token)) != std::string_view::npos) return true;
      } catch (const Error& unread) {
        if (unread.kind() != ErrorKind::not_found) return true;
      }
    }
    return error && error != std::errc::no_such_file_or_directory;
  }

  Bytes read_range(const std::string& name, std::uint64_t offset, std::uint64_t size) override {
    const auto file = open(name);
    examining(*this, name, [&] { expect(offset + size <= file->size(), "it is cut short"); });
    Bytes bytes(size);
    read_from(*file, {offset, bytes});
    return bytes;
  }

  void read(const std::string& name, std::span<const Extent> extents) override {
    for (const Extent& extent : extents) read_from(*open(name), extent);
  }

 private:
  /// The log is opened anew each time. Only that makes an NFS client ask for its size, and rsync
  /// puts another file in its place.
  std::shared_ptr<const File> open(const std::string& name) {
    const auto anew = [&] {
      return std::make_shared<const File>(root_ / name, File::Access::read);
    };
    return name.starts_with("steps/") ? open_files_.get(name, anew) : anew();
  }

  void read_from(const File& file, const Extent& extent) {
    file.read(extent.offset, extent.out);
    bytes_read += extent.out.size();
    ++reads;
  }

  fs::path shown_root_;
  fs::path root_;
  RecentlyUsed<const File> open_files_;
};

}  // namespace

std::unique_ptr<Source> open_directory(const std::string& location) {
  return std::make_unique<DirectorySource>(location);
}

}  // namespace wavepatch::detail
