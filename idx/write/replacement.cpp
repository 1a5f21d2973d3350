#include "idx/write/replacement.hpp"

#include "idx/format/words.hpp"
#include "idx/write/describe.hpp"
#include "idx/write/step_folders.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

/// In the detour's folder: the numbers of the old steps that go, one to a line.
constexpr const char* kDroppedName = "dropped.txt";

std::string detour_start(const fs::path& path) {
  return concat("./", folder_name(path), '/', kDetourName, '/');
}

/// From the staging folder, so that a writer that has lost the lock cannot.
fs::path write_next_header(const WriterLock& lock, const Header& header, bool sync) {
  fs::path next = lock.staging_folder() / kNextManifestName;
  remove_file(next);
  write_new_file(next, bytes_of(header_text(header)), sync);
  return next;
}

void link_kept_step(const fs::path& step, const fs::path& link, bool sync) {
  std::error_code error;
  fs::create_directory_symlink(".." / step.filename(), link, error);
  if (error) link_blocks(step, link, sync);
}

}  // namespace

std::string usual_template(const Header& header, const fs::path& path) {
  const std::string start = detour_start(path);
  if (!header.file_template.starts_with(start)) return header.file_template;
  return concat("./", folder_name(path), '/', header.file_template.substr(start.size()));
}

void start_detour(const WriterLock& lock, const fs::path& path, Header header,
                  const Header* earlier, const fs::path& new_steps, bool sync) {
  const fs::path folder = dataset_folder(path);
  for (const auto& [step, notes] : header.steps) {
    const std::string name = step_folder_name(step);
    if (!path_exists(new_steps / name)) link_kept_step(folder / name, new_steps / name, sync);
  }
  std::string dropped;
  for (const auto& [step, notes] : (earlier != nullptr ? *earlier : header).steps) {
    if (!header.steps.contains(step)) dropped += concat(step, '\n');
  }
  remove_file(new_steps / kDroppedName);
  write_new_file(new_steps / kDroppedName, bytes_of(dropped), sync);
  if (sync) sync_directory(new_steps);
  header.file_template = detour_start(path) + fs::path(header.file_template).filename().string();
  const fs::path next = write_next_header(lock, header, sync);

  rename_file(new_steps, folder / kDetourName);
  if (sync) sync_directory(folder);
  lock.confirm();
  rename_file(next, path);
}

void end_detour(const WriterLock& lock, const fs::path& path, Header header, bool sync) {
  const fs::path folder = dataset_folder(path);
  const fs::path detour = folder / kDetourName;
  if (header.file_template == usual_template(header, path) && !path_exists(detour)) return;
  if (sync) sync_directory(path.parent_path());
  if (header.file_template != usual_template(header, path)) {
    const Bytes dropped = read_file(detour / kDroppedName, kMostSteps * 16);
    for (const std::string_view line : words_of(text_of(dropped), "\r\n")) {
      const std::int64_t step = integer_in(line, 0, kLastStep);
      lock.confirm();
      if (!header.steps.contains(step)) remove_blocks(folder / step_folder_name(step));
    }
    for (const auto& [step, notes] : header.steps) {
      const std::string name = step_folder_name(step);
      if (type_at(detour / name) != fs::file_type::directory) continue;
      lock.confirm();
      remove_blocks(folder / name);
      link_blocks(detour / name, folder / name, sync);
    }
    if (sync) sync_directory(folder);
    header.file_template = usual_template(header, path);
    const fs::path next = write_next_header(lock, header, sync);
    lock.confirm();
    rename_file(next, path);
    if (sync) sync_directory(path.parent_path());
  }
  // By way of the staging folder, since an NFS reader's open file may keep the folder from being
  // removed.
  const fs::path unused = lock.staging_folder() / concat("unused-", hex(random_token()));
  rename_file(detour, unused);
  remove_folder(unused);
}

}  // namespace wavepatch::idx
