#pragma once

#include <string>
#include <vector>

#include "wavepatch/write_options.hpp"
#include "writer/ranks.hpp"

namespace wavepatch::cli {

/// Output files that get their names only once all of them are whole, and are removed otherwise.
class StagedFiles {
 public:
  /// Refuses files that exist, unless the mode is to overwrite, and creates empty stand-ins.
  /// Collective.
  StagedFiles(const detail::Ranks& ranks, std::vector<std::string> paths, Mode mode);
  ~StagedFiles();
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;

  /// Where to write what will be `path`.
  [[nodiscard]] std::string stand_in(const std::string& path) const { return path + suffix_; }
  /// The first path appears last, since it may refer to the others. Collective.
  void publish() const;

 private:
  void refuse_existing() const;
  void remove_stand_ins() const;

  const detail::Ranks& ranks_;
  std::vector<std::string> paths_;
  Mode mode_;
  std::string suffix_;
};

}  // namespace wavepatch::cli
