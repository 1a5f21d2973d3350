#include "writer/commit/folder.hpp"

#include "core/format/step_metadata.hpp"
#include "writer/files/step_files.hpp"

namespace wavepatch::detail {

fs::file_type type_at(const fs::path& path) {
  for (std::error_code error;;) {
    const fs::file_type type = fs::symlink_status(path, error).type();
    if (type != fs::file_type::none) return type;
    if (error != std::errc::interrupted) check(error, "examine", path);
  }
}

std::optional<std::uint64_t> token_in(std::string_view name, std::string_view prefix,
                                      std::string_view suffix) {
  if (!name.starts_with(prefix)) return std::nullopt;
  const std::optional<std::uint64_t> token = parse_hex(name.substr(prefix.size(), 16));
  return token && name == concat(prefix, hex(*token), suffix) ? token : std::nullopt;
}

bool is_step_file(std::string_view name) {
  if (name.ends_with(kPartSuffix)) name.remove_suffix(kPartSuffix.size());
  if (name == kStepMetadataName || name == kPartMetadataName || name == kOverviewName) return true;
  const std::size_t first = name.find('-') + 1;
  const std::size_t last = name.rfind('-') + 1;
  const auto number = [&](std::size_t start) {
    const std::string_view digits = name.substr(start, name.find_first_of("-.", start) - start);
    return parse_number<std::int64_t>(digits).value_or(0);
  };
  return name == data_file_name(number(last)) || name == table_overview_name(number(last)) ||
         name == chunk_file_name(number(first), number(last)) ||
         name == table_file_name(number(first), number(last)) ||
         name == table_file_name(number(first), number(last), 1);
}

void delete_step(const fs::path& folder) {
  const fs::file_type type = type_at(folder);
  if (type == fs::file_type::symlink) remove_file(folder);
  if (type != fs::file_type::directory) return;
  for (const std::string& name : names_in(folder)) {
    if (is_step_file(name) && type_at(folder / name) != fs::file_type::directory) {
      remove_file(folder / name);
    }
  }
  // NFS too leaves a file, for as long as a reader has the step open.
  if (names_in(folder).empty()) remove_file(folder);
}

bool has_linked_steps(const fs::path& dataset) {
  return type_at(dataset / "steps") == fs::file_type::symlink;
}

void require_deletable_steps(const fs::path& dataset) {
  for (const char* name : {"steps", kSharedDirectory}) {
    if (type_at(dataset / name) != fs::file_type::symlink) continue;
    fail(ErrorKind::unsupported, "no step can be deleted, since ", quote_path(dataset / name),
         " is a link and another dataset may have the same steps; link the whole dataset instead");
  }
}

void link_step(const fs::path& folder, const fs::path& link) {
  if (type_at(link) != fs::file_type::not_found) return;
  std::error_code error;
  const fs::path place = type_at(folder) == fs::file_type::symlink
                             ? folder.parent_path() / fs::read_symlink(folder, error)
                             : folder;
  if (!error) {
    // Absolute if it leaves the dataset, and relative if not, so that the dataset can be moved.
    const fs::path target = place == folder ? folder.lexically_relative(link.parent_path())
                                            : fs::weakly_canonical(place, error);
    if (!error) fs::create_directory_symlink(target, link, error);
  }
  check(error, "create the link", link);
}

void move_step(const fs::path& dataset, const std::string& directory, const fs::path& target) {
  const fs::file_type type = type_at(dataset / directory);
  if (type == fs::file_type::not_found) return;
  const bool stays = has_linked_steps(dataset);
  if (!stays && type != fs::file_type::symlink) {
    return rename_file(dataset / directory, target / directory);
  }
  link_step(dataset / directory, target / directory);
  if (!stays) remove_file(dataset / directory);
}

}  // namespace wavepatch::detail
