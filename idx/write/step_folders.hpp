#pragma once

#include <string>

#include "wavepatch/support/file.hpp"

// A dataset's folder has a folder of block files for each step.
namespace wavepatch::idx {

constexpr const char* kTimeTemplate = "time%09d/";

/// Beside the .idx file at `path`.
std::filesystem::path dataset_folder(const std::filesystem::path& path);
/// Such as "time000000005".
std::string step_folder_name(std::int64_t step);

bool holds_blocks(const std::filesystem::path& path);
/// Whatever else a user has put into a step's folder stays there.
void remove_blocks(const std::filesystem::path& folder);
/// Gives the blocks a second name, or copies them where the file system has no hard links.
void link_blocks(const std::filesystem::path& from, const std::filesystem::path& to, bool sync);
/// With all that is in it, but not what a link leads to.
void remove_folder(const std::filesystem::path& folder);

}  // namespace wavepatch::idx
