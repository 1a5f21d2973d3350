#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What the names of several files say about the series that they make.
namespace wavepatch::convert {

struct FileOrder {
  std::vector<std::string> paths;
  /// Rising, one for each path. Empty if the names have no step numbers.
  std::vector<std::int64_t> numbers{};
};

/// A shell puts out_10 before out_2. So names that differ in one number are sorted by it. Others
/// stay as they are, and are refused if their numbers suggest another order.
FileOrder order_by_names(const std::vector<std::string>& paths);

/// They differ at most in their numbers.
bool are_named_alike(const std::string& first, const std::string& second);

/// A name for what all the files hold: "T" for T_001.npy and T_002.npy. Empty if their own names
/// are the same, as in a folder for each step.
std::string common_name(const std::vector<std::string>& paths);

}  // namespace wavepatch::convert
