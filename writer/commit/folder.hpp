#pragma once

#include <optional>
#include <string>

#include "wavepatch/support/file.hpp"

// What is in a dataset's folders, and which of it is the dataset's.
namespace wavepatch::detail {

/// Of a link itself, not of where it leads.
fs::file_type type_at(const fs::path& path);

/// TOKEN, if `name` is PREFIX TOKEN SUFFIX.
std::optional<std::uint64_t> token_in(std::string_view name, std::string_view prefix,
                                      std::string_view suffix = {});
inline std::optional<std::uint64_t> log_token(std::string_view name) {
  return token_in(name, "steps-", ".txt");
}
/// True for the names that a writer gives to the files of a step or a shared part.
bool is_step_file(std::string_view name);

/// Whatever else someone has put into the step's folder stays, and so does what a link leads to.
void delete_step(const fs::path& folder);

/// Then a copy of the dataset may have the same folders, so none is deleted or moved.
bool has_linked_steps(const fs::path& dataset);
/// Throws if old steps would stay on the disk for that reason.
void require_deletable_steps(const fs::path& dataset);
/// Unless `link` exists.
void link_step(const fs::path& folder, const fs::path& link);
/// To the dataset `target`, if the step is still there. What a link leads to stays where it is.
void move_step(const fs::path& dataset, const std::string& directory, const fs::path& target);

}  // namespace wavepatch::detail
