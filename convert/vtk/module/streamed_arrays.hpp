#pragma once

#include <deque>

#include "convert/arrays/file_array.hpp"
#include "wavepatch/adapt/input.hpp"
#include "wavepatch/output_step.hpp"

namespace wavepatch::convert {

/// The arrays of a rank's one piece that stay in their file until the writer asks for them.
///
/// So that they get the names and options that Save Data would give them, a step is first built
/// with constant placeholders. The boxes that point to those then get sources instead.
class StreamedArrays {
 public:
  /// `box` is the piece's part of the array. An array that is not written needs no file.
  void add(adapt::ArrayShape shape, const Box& box, FileArray samples);
  void add_placeholders(adapt::GridPiece& piece) const;
  /// This object must outlive the step.
  void replace_placeholders(OutputStep& step);

 private:
  struct Array {
    adapt::ArrayShape shape;
    Box box;
    FileArray samples;
    /// Its address tells the arrays apart.
    std::uint64_t zero = 0;
  };

  /// As a SampleSource does, for a box in the array's indices.
  void copy(const Array& array, const Box& box, std::byte* out);

  std::deque<Array> arrays_;
  // The writer asks for a patch at a time, in row order, and a band takes far fewer reads.
  const Array* band_array_ = nullptr;
  Box band_;
  detail::Buffer buffer_;
  std::vector<detail::ConstView> views_;
};

}  // namespace wavepatch::convert
