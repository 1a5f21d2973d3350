#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "convert/arrays/array_layout.hpp"
#include "convert/plotfile/header_lines.hpp"

namespace wavepatch::convert {

/// The files that were read last, so that few are open at once.
class OpenFiles {
 public:
  const detail::File& open(const std::filesystem::path& path);

 private:
  std::map<std::filesystem::path, detail::File> files_;
};

/// AMReX's boxes of one refinement with their samples: a header, and files that hold a *FAB* for
/// each box.
class MultiFab {
 public:
  /// `path` is that of the header, without the "_H".
  MultiFab(const std::filesystem::path& path, int dimensions);

  [[nodiscard]] int components() const { return components_; }
  [[nodiscard]] const Nodal& nodal() const { return nodal_; }
  [[nodiscard]] Type type() const { return reals_.type; }
  /// In row order.
  [[nodiscard]] const std::vector<Box>& cells() const { return cells_; }
  [[nodiscard]] const std::filesystem::path& header() const { return header_; }
  [[nodiscard]] std::size_t file_count() const { return files_.size(); }

  /// Throws if a file is missing or cut.
  void check_files() const;
  /// Writes some components of a part of one box to `out`, one after the other.
  void read(std::size_t box, int first_component, int count, const Box& part, void* out,
            OpenFiles& files) const;

 private:
  struct Fab {
    std::size_t file = 0;
    std::uint64_t offset = 0;
  };

  void read_boxes(HeaderLines& in);
  /// Of one component, with its ghost layers. It checks the line that a FAB may start with.
  [[nodiscard]] ArrayLayout layout_of(std::size_t box, const detail::File& file) const;
  [[nodiscard]] Box stored_box(std::size_t box) const;

  std::filesystem::path header_;
  int dimensions_;
  int components_ = 0;
  bool has_fab_lines_ = true;
  Index3 ghosts_{};
  Nodal nodal_{};
  /// Only its type and byte order count.
  ArrayLayout reals_;
  std::vector<Box> cells_;
  std::vector<Fab> fabs_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace wavepatch::convert
