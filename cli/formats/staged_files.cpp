#include "cli/formats/staged_files.hpp"

#include "core/util/file.hpp"

namespace wavepatch::cli {

using namespace detail;

StagedFiles::StagedFiles(const Ranks& ranks, std::vector<std::string> paths, Mode mode)
    : ranks_(ranks), paths_(std::move(paths)), mode_(mode) {
  ranks.first_does([&] {
    refuse_existing();
    suffix_ = ".partial-" + hex(random_token()).substr(8);
    try {
      for (const std::string& path : paths_) write_new_file(stand_in(path), {}, false);
    } catch (const Error&) {
      remove_stand_ins();
      throw;
    }
  });
  ranks.broadcast(suffix_);
}

StagedFiles::~StagedFiles() {
  if (ranks_.rank() == 0) remove_stand_ins();
}

void StagedFiles::publish() const {
  ranks_.first_does([&] {
    refuse_existing();
    for (auto path = paths_.rbegin(); path != paths_.rend(); ++path) {
      rename_file(stand_in(*path), *path);
    }
  });
}

void StagedFiles::refuse_existing() const {
  for (const std::string& path : paths_) {
    if (fs::is_directory(path)) fail(ErrorKind::exists, quote(path), " is a directory");
    if (path_exists(path) && mode_ != Mode::overwrite) {
      fail(ErrorKind::exists, quote(path), " exists; give --overwrite to replace it");
    }
  }
}

void StagedFiles::remove_stand_ins() const {
  std::error_code ignored;
  for (const std::string& path : paths_) fs::remove(stand_in(path), ignored);
}

}  // namespace wavepatch::cli
