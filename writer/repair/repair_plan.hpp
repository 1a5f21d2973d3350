#pragma once

#include "writer/repair/survey.hpp"

namespace wavepatch::detail {

struct UnusedStep {
  FoundStep found;
  std::string reason;
  /// The folder, relative to the dataset, into whose `steps` it goes. That is a dataset if the step
  /// is described.
  fs::path place{};
};

struct RepairPlan {
  /// What is wrong with the manifest and the log. Without any, nothing is to be done.
  std::vector<std::string> faults;
  /// The manifest that was found, if it is sound.
  std::optional<Manifest> manifest;
  /// The dataset's, unless they are lost.
  std::optional<Attributes> attributes;
  /// The log that was believed, if any.
  std::optional<std::uint64_t> log;
  /// For the new log.
  std::vector<StepRecord> steps;
  /// The highest format version among them.
  int version = 1;
  std::vector<UnusedStep> unused;
  /// The numbers of those among them that could be adopted.
  std::vector<std::int64_t> unlisted;
  /// The numbers of steps that the log names and that have no folder.
  std::vector<std::int64_t> lost;
  /// How many more the manifest counts than the log names and the folders hold.
  std::int64_t unnamed_lost = 0;
  /// Rewinds that were committed and are still to be finished.
  std::vector<Journal> rewinds;
  /// The folder for what is replaced or unused, relative to the dataset.
  fs::path kept;
};

/// Journals and what is left of the log decide which folders are the dataset's steps. Where they
/// are silent, every whole one is, and of two with one number the one that was written later. With
/// `adopt`, so is a whole one whose number the log does not have.
RepairPlan plan_repair(const Survey& survey, const fs::path& kept, bool adopt);

}  // namespace wavepatch::detail
