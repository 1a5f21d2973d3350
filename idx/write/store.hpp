#pragma once

#include <optional>

#include "core/util/file.hpp"
#include "idx/format/header.hpp"
#include "wavepatch/idx_writer.hpp"

namespace wavepatch::idx {

/// The header of the dataset at `path`, if there is one. Throws if the mode forbids that, or if
/// another program wrote it: its files may then be anywhere.
std::optional<Header> existing_header(const std::filesystem::path& path, Mode mode);

/// Where a step's files are until they are whole.
std::filesystem::path staging_folder(const std::filesystem::path& path);

/// One step on its way into a dataset, on rank 0. Without commit(), it leaves nothing behind.
class PendingStep {
 public:
  PendingStep(std::filesystem::path path, const IdxOptions& options);
  ~PendingStep();
  PendingStep(const PendingStep&) = delete;
  PendingStep& operator=(const PendingStep&) = delete;

  /// Keeps other writers out, makes the staging folder, and returns the next text of the .idx file.
  std::string begin(const StepInfo& step);
  void commit(const Header& header);

 private:
  [[nodiscard]] std::filesystem::path step_folder(const Header& header, std::int64_t step) const;
  void check_target(std::int64_t step) const;

  std::filesystem::path path_;
  const IdxOptions& options_;
  std::filesystem::path staging_;
  std::filesystem::path target_;
  /// The folders that were made for this step, innermost first.
  std::vector<std::filesystem::path> made_;
  std::optional<detail::File> lock_;
  std::optional<Header> earlier_;
};

}  // namespace wavepatch::idx
