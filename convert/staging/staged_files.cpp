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

/// A subfolder is replaced whole, so it may hold only files that are named like `example`.
void refuse_strangers(const fs::path& folder, const std::string& example) {
  const auto without_digits = [](std::string name) {
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  if (path_exists(folder) && type_at(folder) != fs::file_type::directory)
    fail(ErrorKind::exists, quote_path(folder), " is not a directory");
  for (const std::string& name : names_in(folder)) {
    if (without_digits(name) == without_digits(example)) continue;
    fail(ErrorKind::exists, quote_path(folder), " would be replaced, and has ", quote(name),
         " in it; choose another name");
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
    if (is_in_subfolder(paths_.back()))
      make_directories(staged_path(static_cast<int>(paths_.size()) - 1).parent_path());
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
  const fs::path path = paths_[file];
  return folder_.path() / kNewFiles /
         (is_in_subfolder(path) ? path.parent_path().filename() / path.filename()
                                : path.filename());
}

bool StagedFiles::is_in_subfolder(const fs::path& path) const {
  return path.parent_path() != fs::path(paths_[0]).parent_path();
}

std::vector<fs::path> StagedFiles::entries() const {
  std::vector<fs::path> all;
  for (const fs::path path : paths_) {
    const fs::path entry = is_in_subfolder(path) ? path.parent_path() : path;
    if (all.empty() || all.back() != entry) all.push_back(entry);
  }
  return all;
}

fs::path StagedFiles::scratch(int number) const {
  return folder_.path() / concat("scratch-", number);
}

void StagedFiles::refuse_existing() const {
  const fs::path last = paths_.back();
  for (const fs::path& entry : entries()) {
    const std::string path = entry.string();
    if (is_in_subfolder(last) && entry == last.parent_path()) {
      refuse_strangers(entry, last.filename().string());
    } else if (fs::is_directory(path)) {
      fail(ErrorKind::exists, quote(path), " is a directory");
    }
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

void StagedFiles::refuse_more_than_the_disk(double bytes) const {
  ranks_.first_does([&] {
    std::error_code unknown;
    const auto capacity = static_cast<double>(fs::space(staged_path(0), unknown).capacity);
    if (capacity == 0 || bytes <= capacity) return;
    fail(ErrorKind::io, quote(paths_[0]), " would take ", byte_size(bytes),
         ", and the whole disk has ", byte_size(capacity),
         "; choose a part with --box or --bounds, or a coarser --level or --refinement");
  });
}

void StagedFiles::publish(const std::vector<fs::path>& obsolete) {
  files_.close(options_.sync);
  ranks_.first_does([&] {
    if (options_.sync && is_in_subfolder(paths_.back()))
      sync_directory(staged_path(static_cast<int>(paths_.size()) - 1).parent_path());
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
    const std::vector<fs::path> all = entries();
    std::for_each(all.begin() + 1, all.end(), set_aside);
    for (auto path = all.rbegin(); path != all.rend(); ++path)
      move(whole / kNewFiles / path->filename(), *path);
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
