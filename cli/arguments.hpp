#pragma once

#include <optional>

#include "convert/pipeline/request.hpp"

namespace wavepatch::cli {

using convert::Option;
using convert::UsageError;

enum class Command { convert, extract, info, verify, repair };

/// The commands that convert nothing use only the request's input, step and threads.
struct Arguments : convert::Request {
  Command command = Command::info;
  bool json = false;
  bool progress = false;
  bool dry_run = false;
  bool adopt = false;
};

/// Returns nothing if it only had to print help or the version, which it does if `speak` is set.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak);

}  // namespace wavepatch::cli
