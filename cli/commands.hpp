#pragma once

#include "cli/arguments.hpp"
#include "cli/formats/format.hpp"
#include "writer/ranks/ranks.hpp"

namespace wavepatch::cli {

class Input;
class Report;

/// A whole command line, on the ranks of `communicator` or, with MPI_COMM_NULL, alone. It prints on
/// rank 0 and returns the exit status. Ranks whose command lines differ are refused. Collective.
int run(int argc, const char* const* argv, MPI_Comm communicator);

/// `convert` and `extract`, which differ only in their defaults. Collective.
void transfer(const detail::Ranks& ranks, Arguments arguments, Format input);
/// The part of them that writes a .wvp or an .idx. Collective.
void copy_steps(const detail::Ranks& ranks, Input& input, const Arguments& arguments,
                Report& report);
void info(const Arguments& arguments);
void verify(const Arguments& arguments);
void repair(const Arguments& given);

// By the name, and for a folder also by the options and by what is in it.
Format input_format(const Arguments& arguments);
Format output_format(const Arguments& arguments);
/// Throws UsageError if IN and OUT, or they and the options, do not go together.
void check_formats(const Arguments& arguments, Format input);

}  // namespace wavepatch::cli
