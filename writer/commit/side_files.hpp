#pragma once

#include "writer/commit/committed.hpp"
#include "writer/commit/folder.hpp"

// The files beside the manifest that no step needs: the copy of the attributes, and the mark that
// the dataset was closed.
namespace wavepatch::detail {

inline std::optional<std::uint64_t> attributes_copy_token(std::string_view name) {
  return token_in(name, "attributes-", ".json");
}
/// Nothing if it is missing or damaged.
std::optional<Attributes> read_attributes_copy(const fs::path& dataset, std::uint64_t log);
/// Unless there are none, or their copy is up to date. It comes before the log, so that no log
/// is without it.
void copy_attributes(const WriterLock& lock, const fs::path& dataset, const Manifest& manifest,
                     bool sync);
/// With its copy of the attributes.
void remove_log(const fs::path& dataset, std::uint64_t log);

/// Leaves one mark, which is this manifest's.
void mark_closed(const fs::path& dataset, const Manifest& manifest, bool sync);

}  // namespace wavepatch::detail
