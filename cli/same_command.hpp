#pragma once

#include <mpi.h>

#include <span>
#include <string>

#include "cli/arguments.hpp"

// Ranks that share one piece of work have to be given the same one. Each call is collective, and
// throws the same UsageError on every rank.
namespace wavepatch::cli {

/// `words` come after the program's name.
void require_same_words(MPI_Comm communicator, std::span<const char* const> words);
/// A relative path names another file in another working directory.
void require_same_files(MPI_Comm communicator, const Arguments& arguments);

}  // namespace wavepatch::cli
