#pragma once

#include <memory>

#include "convert/arrays/array_layout.hpp"
#include "convert/arrays/encoded_samples.hpp"

namespace wavepatch::convert {

/// An array, or a box of one, that can be read in any order.
struct FileArray {
  std::shared_ptr<const detail::File> file;
  /// Of the part that the file has.
  ArrayLayout layout;
  /// Where that part starts in the whole array.
  Index3 corner{};

  [[nodiscard]] std::vector<detail::ConstView> load(const Box& box, detail::Buffer& buffer) const;
};

/// Holds compressed and text arrays once they are decoded. The writer asks for samples patch by
/// patch, and twice under a relative tolerance, and the array may be larger than memory.
///
/// The file is in TMPDIR or else beside the output, since /tmp is often small or in memory. It is
/// unlinked at once, so it is gone however the process ends.
class ScratchFile {
 public:
  explicit ScratchFile(std::filesystem::path output) : output_(std::move(output)) {}

  /// Keeps the box `rows`, which spans the array's x axis, of what `decode` gives to its sink.
  FileArray unpack(const ArrayLayout& layout, const Box& rows,
                   const std::function<void(const ByteSink&)>& decode);

 private:
  std::filesystem::path output_;
  std::shared_ptr<const detail::File> file_;
  std::uint64_t size_ = 0;
};

}  // namespace wavepatch::convert
