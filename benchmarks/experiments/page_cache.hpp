#pragma once

#include <filesystem>

#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli::bench {

/// True on one of the ranks that share a page cache. Collective.
bool is_first_on_node(const detail::Ranks& ranks);

/// Asks this node to forget the pages of all files under a folder. They have to be synced.
void drop_from_cache(const std::filesystem::path& folder);

}  // namespace wavepatch::cli::bench
