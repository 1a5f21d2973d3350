#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "wavepatch/convert/request.hpp"
#include "writer/files/shared_files.hpp"

// The arrays at the end of VTK's XML files. Ranks fill one file together in bounded memory, which
// VTK's own writers cannot do.
namespace wavepatch::convert {

/// Chooses between raw and compressed arrays.
Option vtk_compression_option();

/// The text of a file, and the sizes of the arrays that follow it.
class VtkFrame {
 public:
  explicit VtkFrame(const Request& request);

  /// Returns the last attributes of the array's element.
  std::string add(std::int64_t tuples, int components, Type type);
  /// All elements, from <VTKFile> to the end of the dataset's.
  void set_text(std::string elements);

  [[nodiscard]] bool is_compressed() const { return is_compressed_; }

 private:
  friend class VtkFileWriter;

  struct Array {
    std::uint64_t bytes;
    /// What is compressed at a time: whole tuples.
    std::uint64_t block_bytes;
  };

  bool is_compressed_;
  int threads_;
  /// Up to the first array. It has blanks for the offsets.
  std::string head_;
  std::vector<Array> arrays_;
};

/// Writes the arrays of a frame in their order, and then its text.
class VtkFileWriter {
 public:
  /// Gives the bytes of an array from an offset on: whole tuples, and a few megabytes.
  using Fill = std::function<void(std::uint64_t, std::span<std::byte>)>;

  VtkFileWriter(VtkFrame frame, detail::SharedFiles& files, int file);

  /// Each rank fills and writes parts of the next array. Collective.
  void write_together(const detail::Ranks& ranks, const Fill& fill, const Progress& progress);
  /// For a file that only this rank writes.
  void write_alone(detail::ByteSpan values);
  /// Returns where the values of the next array go. Only for a frame that is not compressed.
  std::uint64_t leave_room();
  /// On one rank, after the last array.
  void finish();

 private:
  /// Returns the next array, and leaves room for the numbers before its values.
  const VtkFrame::Array& start_array();
  [[nodiscard]] std::vector<detail::Bytes> compressed(detail::ByteSpan values) const;
  /// They are the blocks of the latest array from that of the byte `first` on.
  void write_blocks(const std::vector<detail::Bytes>& blocks, std::uint64_t first,
                    std::uint64_t offset);
  void write(std::uint64_t offset, detail::ByteSpan bytes);

  VtkFrame frame_;
  detail::SharedFiles& files_;
  int file_;
  /// Of the arrays so far, and of what follows them.
  std::vector<std::uint64_t> starts_;
  std::uint64_t end_;
  detail::SharedFiles::Stretch own_;
};

}  // namespace wavepatch::convert
