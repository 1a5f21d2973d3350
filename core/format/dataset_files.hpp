#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/format/step_log.hpp"

namespace wavepatch::detail {

/// The folder of the writers' staging folders, which is also what flock is asked for.
constexpr const char* kWritersName = "writers";
/// On a staging folder, it names the steps whose commit is under way.
constexpr const char* kJournalName = "pending.txt";

/// What readers and writers need of a dataset's files, by their names inside it, to list its steps.
/// A missing file is ErrorKind::not_found, and one that ends too soon is damaged.
class DatasetFiles {
 public:
  DatasetFiles() = default;
  virtual ~DatasetFiles() = default;
  DatasetFiles(const DatasetFiles&) = delete;
  DatasetFiles& operator=(const DatasetFiles&) = delete;

  /// For messages, so without credentials. An empty name is the dataset.
  [[nodiscard]] virtual std::string locate(const std::string& name) const = 0;
  /// Of the dataset's folder. Nothing on a web server.
  [[nodiscard]] virtual std::optional<std::uint64_t> inode() const = 0;

  /// Always what is there now, even if the file was read before.
  [[nodiscard]] virtual Bytes read_whole(const std::string& name) = 0;
  /// Reads the first `size` bytes of a log, which may have grown since it was last opened.
  [[nodiscard]] virtual StepLog::Read open_log(const std::string& name, std::uint64_t size) = 0;
  [[nodiscard]] virtual std::uint64_t size_of(const std::string& name) = 0;
  /// Nothing if the file is missing.
  [[nodiscard]] virtual std::optional<std::uint64_t> size_if_present(const std::string& name) = 0;

  /// The names in `steps`. None on a web server.
  [[nodiscard]] virtual std::vector<std::string> step_folders() = 0;
  /// False if it is certain that no writer has this step's commit still to make or to undo.
  [[nodiscard]] virtual bool may_be_pending(const StepRecord& record) = 0;
};

}  // namespace wavepatch::detail
