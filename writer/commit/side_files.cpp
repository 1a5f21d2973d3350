#include "writer/commit/side_files.hpp"

#include <algorithm>

#include "wavepatch/support/limits.hpp"

namespace wavepatch::detail {
namespace {

bool is_closed_mark(std::string_view name) {
  const std::size_t count = name.rfind('-') + 1;
  return token_in(name.substr(0, count), "closed-", "-") && token_in(name.substr(count), "");
}

}  // namespace

std::optional<Attributes> read_attributes_copy(const fs::path& dataset, std::uint64_t log) {
  try {
    return parse_manifest(read_file(dataset / attributes_copy_name(log), kMostMetadataBytes))
        .attributes;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found && error.kind() != ErrorKind::damaged) throw;
    return std::nullopt;
  }
}

void copy_attributes(const WriterLock& lock, const fs::path& dataset, const Manifest& manifest,
                     bool sync) {
  if (manifest.attributes.empty()) return;
  const fs::path copy = dataset / attributes_copy_name(manifest.log);
  const Bytes text = serialise(Manifest{
      .log = manifest.log, .attributes = manifest.attributes, .version = manifest.version});
  if (path_exists(copy) && File(copy, File::Access::read).size() == text.size() &&
      read_file(copy, text.size()) == text) {
    return;
  }
  replace_file(lock, copy, text, sync);
  if (sync) sync_directory(dataset);
}

void remove_log(const fs::path& dataset, std::uint64_t log) {
  remove_file(dataset / log_name(log));
  const fs::path copy = dataset / attributes_copy_name(log);
  if (path_exists(copy)) remove_file(copy);
}

void mark_closed(const fs::path& dataset, const Manifest& manifest, bool sync) {
  const std::string mark = closed_mark_name(manifest.log, manifest.steps);
  std::vector<std::string> marks = names_in(dataset);
  std::erase_if(marks, [](const std::string& name) { return !is_closed_mark(name); });
  const bool is_there = std::erase(marks, mark) > 0;
  if (is_there && marks.empty()) return;
  if (marks.empty()) {
    write_new_file(dataset / mark, {}, false);
  } else if (!is_there) {
    rename_file(dataset / marks.back(), dataset / mark);
    marks.pop_back();
  }
  for (const std::string& old : marks) remove_file(dataset / old);
  if (sync) sync_directory(dataset);
}

}  // namespace wavepatch::detail
