#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "writer/commit/journal.hpp"

namespace wavepatch::detail {

struct FoundStep {
  /// With its time and checksum only if it is `described`.
  StepRecord record;
  /// Its step.json is sound.
  bool described = false;
  /// Why it is not whole. Empty if it has all its files, of the right sizes and with the right
  /// directories; chunks are not read.
  std::string flaw{};
  fs::file_time_type written{};
  int version = 1;
};

/// Nothing for a line that is damaged.
using FoundLog = std::vector<std::optional<StepRecord>>;

/// Everything in a dataset's folder that tells which steps it has.
struct Survey {
  std::optional<Manifest> manifest;
  /// Why there is none.
  std::string manifest_flaw;
  /// The manifest was written to another folder.
  bool is_copy = false;
  std::map<std::uint64_t, FoundLog> logs;
  std::map<std::uint64_t, fs::file_time_type> log_times;
  /// The logs that a writer has closed with just the lines that they have.
  std::set<std::uint64_t> closed_logs;
  /// By their log. Nothing for one that is damaged.
  std::map<std::uint64_t, std::optional<Attributes>> attribute_copies;
  /// By StepRecord::directory().
  std::map<std::string, FoundStep> folders;
  std::vector<Journal> journals;
};

/// Throws for what cannot be read just now or is from a newer version, since that is not damage.
Survey survey_dataset(const fs::path& dataset);

}  // namespace wavepatch::detail
