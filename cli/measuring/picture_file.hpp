#pragma once

#include <filesystem>

#include "cli/measuring/plots/drawing.hpp"

namespace wavepatch::cli {

/// The file of `sweep --plot`.
class PictureFile {
 public:
  /// Throws at once what can be known to stop the picture.
  PictureFile(const std::string& path, bool may_overwrite);

  void draw(const measure::Sweep& sweep) const;

 private:
  std::filesystem::path path_;
  PictureFormat format_;
  decltype(&wavepatch_draw_sweep) draw_;
};

}  // namespace wavepatch::cli
