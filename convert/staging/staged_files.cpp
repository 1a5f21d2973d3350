#include "convert/staging/staged_files.hpp"

#include "wavepatch/support/checksum.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr const char* kNewFiles = "new";
constexpr const char* kOldFiles = "old";
/// What the folder's name gains once its files are whole.
constexpr const char* kWholeEnding = ".whole";

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// It leaves room, in 255 bytes, for the token and the endings.
std::string staging_prefix(const fs::path& file) {
  constexpr std::size_t kLongest = 200;
  const std::string name = file.filename().string();
  return (name.size() > kLongest ? hex(checksum(bytes_of(name))) : name) + ".partial-";
}

void sync_if_readable(const fs::path& folder) {
  try {
    sync_directory(folder);
  } catch (const Refusal&) {
    return;  // A folder that may only be written cannot be opened.
  }
}

using Move = std::pair<fs::path, fs::path>;

/// False if a file could not be moved back.
bool undo(const std::vector<Move>& moves) {
  std::error_code error;
  for (auto move = moves.rbegin(); move != moves.rend() && !error; ++move) {
    fs::rename(move->second, move->first, error);
  }
  return !error;
}

}  // namespace

StagedFiles::StagedFiles(const Ranks& ranks, std::vector<std::string> paths,
                         const WriteOptions& options)
    : ranks_(ranks),
      paths_(std::move(paths)),
      options_(options),
      folder_(ranks, make_way()),
      files_(ranks, [this](int file) { return staged_path(file); }) {
  ranks.first_does([&] {
    heartbeat_.emplace(folder_.path());
    for (const char* name : {kNewFiles, kOldFiles}) {
      std::error_code error;
      fs::create_directory(folder_.path() / name, error);
      check(error, "create the directory", folder_.path() / name);
    }
    for (int file = 0; file < std::ssize(paths_); ++file)
      write_new_file(staged_path(file), {}, false);
  });
}

bool StagedFiles::was_killed_while_publishing(const fs::path& first) {
  return std::ranges::any_of(names_in(folder_of(first)), [&](const std::string& name) {
    return token_in(name, staging_prefix(first), kWholeEnding).has_value();
  });
}

fs::path StagedFiles::make_way() const {
  ranks_.first_does([&] {
    refuse_existing();
    remove_leftovers(false);
  });
  return fs::path(paths_[0]).replace_filename(staging_prefix(paths_[0]));
}

fs::path StagedFiles::staged_path(int file) const {
  return folder_.path() / kNewFiles / fs::path(paths_[file]).filename();
}

fs::path StagedFiles::scratch(int number) const {
  return folder_.path() / concat("scratch-", number);
}

void StagedFiles::refuse_existing() const {
  for (const std::string& path : paths_) {
    if (fs::is_directory(path)) fail(ErrorKind::exists, quote(path), " is a directory");
    if (path_exists(path) && options_.mode != Mode::overwrite) {
      fail(ErrorKind::exists, quote(path), " exists; give --overwrite to replace it");
    }
  }
}

// A run that was killed while publishing may hold the old output, so that waits for the new one.
void StagedFiles::remove_leftovers(bool of_publishing) const {
  const fs::path parent = folder_of(paths_[0]);
  const std::string prefix = staging_prefix(paths_[0]);
  const std::string ending = of_publishing ? kWholeEnding : "";
  std::error_code ignored;
  try {
    for (const std::string& name : names_in(parent)) {
      if (token_in(name, prefix, ending + kDiscardedEnding)) fs::remove_all(parent / name, ignored);
      if (!token_in(name, prefix, ending)) continue;
      if (type_at(parent / name) != fs::file_type::directory) continue;
      if (!owner_lives(parent / name, read_owner(parent / name))) {
        discard_folder(parent / name);
      } else if (!of_publishing) {
        fail(ErrorKind::busy, "another run is writing ", quote(paths_[0]), " (",
             describe_owner(read_owner(parent / name)), "); wait until it ends, or choose ",
             "another name");
      }
    }
  } catch (const Refusal&) {
    return;  // What this user may not look at is not in the way.
  }
}

void StagedFiles::publish(const std::vector<fs::path>& obsolete) {
  files_.close(options_.sync);
  ranks_.first_does([&] {
    without_interruption([&] { replace_files(obsolete); });
    remove_leftovers(true);
  });
}

void StagedFiles::replace_files(const std::vector<fs::path>& obsolete) const {
  refuse_existing();
  // From here on, another rank that is interrupted does not find the folder.
  const fs::path whole = folder_.path().string() + kWholeEnding;
  rename_file(folder_.path(), whole);
  std::vector<Move> moves;
  const auto move = [&](const fs::path& from, const fs::path& to) {
    rename_file(from, to);
    moves.emplace_back(from, to);
  };
  const auto set_aside = [&](const fs::path& path) {
    if (type_at(path) != fs::file_type::not_found) move(path, whole / kOldFiles / path.filename());
  };
  try {
    // A single file is replaced by one rename.
    if (paths_.size() > 1) set_aside(paths_[0]);
    std::ranges::for_each(obsolete, set_aside);
    std::for_each(paths_.begin() + 1, paths_.end(), set_aside);
    for (auto path = paths_.rbegin(); path != paths_.rend(); ++path) {
      move(whole / kNewFiles / fs::path(*path).filename(), *path);
    }
  } catch (const Error& error) {
    if (!undo(moves)) {
      fail(error.kind(), error.what(), "; files that were to be replaced are in ",
           quote_path(whole / kOldFiles));
    }
    discard_folder(whole);
    throw;
  }
  if (options_.sync) sync_if_readable(folder_of(paths_[0]));
  discard_folder(whole);
}

}  // namespace wavepatch::convert
