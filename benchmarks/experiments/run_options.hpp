#pragma once

#include <string>

namespace wavepatch::cli::bench {

/// The options that every experiment has.
struct RunOptions {
  int runs = 5;
  /// Where files are written and removed again.
  std::string directory = ".";
  bool progress = false;
  bool json = false;
};

}  // namespace wavepatch::cli::bench
