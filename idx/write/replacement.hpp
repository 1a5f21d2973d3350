#pragma once

#include "idx/format/header.hpp"
#include "writer/commit/lock.hpp"

// A step's number fixes the name of its folder, so old and new blocks cannot both be in place. The
// .idx file therefore makes a detour: it first points to a folder that has the new steps and links
// to the others, and points back once the new blocks have taken the place of the old. At every
// moment it describes a whole dataset.
namespace wavepatch::idx {

/// Inside the dataset's folder.
constexpr const char* kDetourName = "replacing";

/// The file name template as it is without a detour.
std::string usual_template(const Header& header, const std::filesystem::path& path);

/// Makes `header` the dataset at `path`, in place of `earlier` if that is not null. `new_steps`, on
/// the lock's staging folder, has a folder for each step that changes. This is the commit.
void start_detour(const detail::WriterLock& lock, const std::filesystem::path& path, Header header,
                  const Header* earlier, const std::filesystem::path& new_steps, bool sync);

/// Ends a detour at whatever point it is, also one of a writer that was killed. `header` is what
/// the .idx file says.
void end_detour(const detail::WriterLock& lock, const std::filesystem::path& path, Header header,
                bool sync);

}  // namespace wavepatch::idx
