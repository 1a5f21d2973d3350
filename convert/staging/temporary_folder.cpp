#include "convert/staging/temporary_folder.hpp"

#include "writer/commit/folder.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::string with_shared_token(const Ranks& ranks, const fs::path& prefix) {
  std::string path;
  ranks.first_does([&] { path = prefix.string() + hex(random_token()); });
  ranks.broadcast(path);
  return path;
}

/// fs::remove_all stops at a file that another rank has just removed, or that NFS keeps open.
void remove_what_goes(const fs::path& path) {
  try {
    if (type_at(path) == fs::file_type::directory) {
      for (const std::string& name : names_in(path)) remove_what_goes(path / name);
    }
    remove_file(path);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder(const Ranks& ranks, const fs::path& prefix)
    : owner_(ranks.rank() == 0),
      path_(with_shared_token(ranks, prefix)),
      removal_([this] { discard_folder(path_); }) {
  ranks.first_does([&] {
    std::error_code error;
    without_interruption([&] { fs::create_directory(path_, error); });
    check(error, "create the directory", path_);
  });
}

TemporaryFolder::~TemporaryFolder() {
  if (owner_) discard_folder(path_);
}

void discard_folder(const fs::path& folder) {
  const fs::path discarded = folder.string() + kDiscardedEnding;
  std::error_code error;
  fs::rename(folder, discarded, error);
  // Even a rename can need room on a full disk.
  if (error && error != std::errc::no_such_file_or_directory) remove_what_goes(folder);
  remove_what_goes(discarded);
}

}  // namespace wavepatch::convert
