#include "idx/write/step_folders.hpp"

#include "idx/format/block_file.hpp"
#include "idx/write/describe.hpp"
#include "writer/commit/folder.hpp"

namespace wavepatch::idx {

using namespace detail;

fs::path dataset_folder(const fs::path& path) {
  return path.parent_path() / folder_name(path);
}

std::string step_folder_name(std::int64_t step) {
  Header header;
  header.time_template = kTimeTemplate;
  return fs::path(step_prefix(header, step)).parent_path().string();
}

bool holds_blocks(const fs::path& path) {
  return path.extension() == ".bin" &&
         path.stem().string().find_first_not_of("0123456789abcdef") == std::string::npos;
}

void remove_blocks(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (holds_blocks(entry.path())) fs::remove(entry.path(), ignored);
  }
  fs::remove(folder, ignored);
}

void link_blocks(const fs::path& from, const fs::path& to, bool sync) {
  make_directories(to);
  for (const std::string& name : names_in(from)) {
    if (!holds_blocks(name)) continue;
    std::error_code error;
    fs::create_hard_link(from / name, to / name, error);
    if (!error) continue;
    fs::copy_file(from / name, to / name, error);
    check(error, "create", to / name);
    File(to / name, File::Access::read).close(sync);
  }
  if (sync) sync_directory(to);
}

void remove_folder(const fs::path& folder) {
  std::error_code ignored;  // What stays is not listed, and the next writer tries again.
  fs::remove_all(folder, ignored);
}

}  // namespace wavepatch::idx
