#pragma once

#include "convert/staging/staged_files.hpp"

namespace wavepatch::convert {

/// Files beside a staged output, for arrays that are made in one order and written in another.
/// All calls but path() are collective.
class ScratchArrays {
 public:
  ScratchArrays(const detail::Ranks& ranks, const StagedFiles& staged)
      : ranks_(ranks), staged_(staged) {}

  /// Has `fill` write `count` new files, which are numbered from 0. Then any rank can read them.
  void make(int count, const std::function<void(detail::SharedFiles&)>& fill) {
    // No name comes twice, since NFS clients remember what a name stood for.
    first_ = end_;
    end_ += count;
    ranks_.first_does([&] {
      for (int i = 0; i < count; ++i) detail::write_new_file(path(i), {}, false);
    });
    detail::SharedFiles files(ranks_, [this](int file) { return path(file); });
    fill(files);
    files.close(false);
  }

  [[nodiscard]] std::filesystem::path path(int file) const {
    return staged_.scratch(first_ + file);
  }

  void remove(int file) const {
    ranks_.first_does([&] { detail::remove_file(path(file)); });
  }

 private:
  const detail::Ranks& ranks_;
  const StagedFiles& staged_;
  int first_ = 0;
  int end_ = 0;
};

}  // namespace wavepatch::convert
