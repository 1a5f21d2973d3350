#include "reader/storage.hpp"

#include <algorithm>

#include "core/format/limits.hpp"
#include "core/format/manifest.hpp"

namespace wavepatch::detail {
namespace {

/// Well under the usual limit of 1024 descriptors, even with several datasets open.
constexpr std::size_t kMostOpenFiles = 32;

template <class Work>
auto expecting_file(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    throw Error(ErrorKind::damaged, error.what());
  }
}

}  // namespace

Storage::Storage(const std::string& location) : shown_root_(location) {
  if (!path_exists(shown_root_)) fail(ErrorKind::not_found, quote(location), " does not exist");
  // Some file dialogs can pick only files.
  if (shown_root_.filename() == kManifestName) shown_root_ = shown_root_.parent_path();
  root_ = fs::absolute(shown_root_.empty() ? "." : shown_root_);
  if (!fs::is_directory(root_) || !path_exists(root_ / kManifestName)) {
    fail(ErrorKind::not_found, quote(location),
         " is not a wavepatch dataset, which is a directory with a ", kManifestName);
  }
}

std::string Storage::locate(const std::string& name) const {
  return (name.empty() ? shown_root_ : shown_root_ / name).string();
}

Bytes Storage::read_whole(const std::string& name) {
  Bytes bytes = expecting_file([&] { return read_file(root_ / name, kMostMetadataBytes); });
  bytes_read_ += bytes.size();
  ++reads_;
  return bytes;
}

Bytes Storage::read_range(const std::string& name, std::uint64_t offset, std::uint64_t size) {
  const Handle file = open(name);
  // The size comes from metadata, so the file has to bear it out before it is allocated.
  examining(*this, name, [&] { expect(offset + size <= file->size(), "it is cut short"); });
  Bytes bytes(size);
  read(file, offset, bytes);
  return bytes;
}

Storage::Handle Storage::open(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(open_files_.begin(), open_files_.end(),
                                  [&](const auto& entry) { return entry.first == name; });
  if (found != open_files_.end()) {
    open_files_.splice(open_files_.begin(), open_files_, found);
  } else {
    open_files_.emplace_front(
        name, expecting_file(
                  [&] { return std::make_shared<const File>(root_ / name, File::Access::read); }));
    if (open_files_.size() > kMostOpenFiles) open_files_.pop_back();
  }
  return open_files_.front().second;
}

void Storage::read(const Handle& file, std::uint64_t offset, std::span<std::byte> out) {
  file->read(offset, out);
  bytes_read_ += out.size();
  ++reads_;
}

}  // namespace wavepatch::detail
