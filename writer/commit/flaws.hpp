#pragma once

#include "core/format/shared_part.hpp"
#include "wavepatch/support/file.hpp"

// Whether stored files are all there, with the right sizes and directories. Chunks are not read.
// Overviews do not count, since they only repeat values. Each function returns what is wrong, or
// nothing.
namespace wavepatch::detail {

/// `examine` reads the file `name`.
template <class Examine>
std::string flaw_of(const std::string& name, const Examine& examine) {
  try {
    examine();
    return {};
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::not_found) return name + " is missing";
    if (error.kind() != ErrorKind::damaged) throw;
    return name + " is damaged";
  }
}

std::string flaw_in_files(const fs::path& folder, const Part& part);
std::string flaw_in_shared_part(const fs::path& dataset, const SharedReference& shared);

}  // namespace wavepatch::detail
