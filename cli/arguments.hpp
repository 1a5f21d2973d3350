#pragma once

#include <optional>

#include "wavepatch/communicator.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::cli {

using convert::Option;
using convert::UsageError;

enum class Command { convert, info, verify, repair };

struct Arguments {
  Command command = Command::info;
  /// Set by a command that defines its options itself, and run in place of `command`. Collective.
  std::function<void(const CommunicatorPtr&)> action;
  /// Of `convert` and `extract`. The rest is for the other commands.
  convert::Request request;

  std::string input;
  std::optional<std::int64_t> step;
  int threads = 0;
  bool json = false;
  bool dry_run = false;
  bool adopt = false;
};

/// Returns nothing if it only had to print help or the version, which it does if `speak` is set.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv, bool speak);

}  // namespace wavepatch::cli
