#pragma once

#include "core/format/dataset_files.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail {

/// A dataset's files as a writer sees them, which can read the journals too.
class LocalFiles final : public DatasetFiles {
 public:
  explicit LocalFiles(fs::path dataset) : dataset_(std::move(dataset)) {}

  [[nodiscard]] std::string locate(const std::string& name) const override;
  [[nodiscard]] std::optional<std::uint64_t> inode() const override;
  Bytes read_whole(const std::string& name) override;
  StepLog::Read open_log(const std::string& name, std::uint64_t size) override;
  std::uint64_t size_of(const std::string& name) override;
  std::optional<std::uint64_t> size_if_present(const std::string& name) override;
  std::vector<std::string> step_folders() override;
  bool may_be_pending(const StepRecord& record) override;

 private:
  fs::path dataset_;
};

}  // namespace wavepatch::detail
