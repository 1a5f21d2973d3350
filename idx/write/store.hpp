#pragma once

#include <optional>

#include "idx/format/header.hpp"
#include "wavepatch/idx_writer.hpp"
#include "writer/commit/lock.hpp"

namespace wavepatch::idx {

/// The header of the dataset at `path`, if there is one. Throws if the mode forbids that, or if
/// another program wrote it: its files may then be anywhere.
std::optional<Header> existing_header(const std::filesystem::path& path, Mode mode);

/// One change to a dataset, on rank 0: a step, or the steps that overwrite it. It keeps other
/// writers out, and without a commit it leaves nothing behind.
class PendingChange {
 public:
  /// `path` is absolute.
  PendingChange(std::filesystem::path path, IdxOptions options);
  ~PendingChange();
  PendingChange(const PendingChange&) = delete;
  PendingChange& operator=(const PendingChange&) = delete;

  /// Makes the staging folder, and returns the next text of the .idx file.
  std::string begin_step(const StepInfo& step);
  /// Where the step's files are until they are whole.
  [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }
  /// Commits, unless `overwrite_after` asks for more steps.
  void end_step(const Header& header);
  /// Whether it has whole steps that wait for more.
  [[nodiscard]] bool waits() const { return waiting_.has_value(); }
  [[nodiscard]] bool committed() const { return committed_; }

 private:
  void take_dataset();
  void clear_staging_folder(const std::filesystem::path& staging) const;
  void refuse_stranger(const std::filesystem::path& folder) const;
  void check_target(const std::filesystem::path& target) const;
  void add_step(const Header& header);
  void replace_steps(const Header& header, const std::filesystem::path& new_steps);

  std::filesystem::path path_;
  std::filesystem::path folder_;
  IdxOptions options_;
  /// The folders that were made for this change, innermost first.
  std::vector<std::filesystem::path> made_;
  std::optional<detail::WriterLock> lock_;
  std::optional<Header> earlier_;
  std::optional<Header> waiting_;
  bool committed_ = false;
  std::int64_t whole_steps_ = 0;
  std::int64_t step_ = 0;
  std::filesystem::path staging_;
};

}  // namespace wavepatch::idx
