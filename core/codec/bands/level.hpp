#pragma once

#include "core/codec/bands/lattice.hpp"
#include "core/codec/bands/parts.hpp"

namespace wavepatch::detail::bands {

/// A level of a patch as points of its lattice. Both arrays lie in a Buffer.
struct Level {
  Type type;
  Lattice lattice;
  int number;
  AxisOrder order;
  Layout layout;
  /// Eight bands. An encoder's original points turn into the decoded ones, part by part.
  std::byte* points = nullptr;
  /// What the points differ from their prediction along one axis, for kDetailBands bands.
  std::byte* details = nullptr;

  static constexpr int kDetailBands = 3;

  [[nodiscard]] std::size_t bytes_for(int bands) const {
    return layout.words(bands) * word_bytes(lattice);
  }
  /// For a decoder, which has one level at a time.
  void take_memory(Scratch& scratch) {
    points = scratch.stages[0].reserve(bytes_for(8));
    details = scratch.stages[1].reserve(bytes_for(kDetailBands));
  }
  template <class Word>
  [[nodiscard]] Word* points_of(int band) const {
    return reinterpret_cast<Word*>(points) + layout.start_of(band);
  }
  /// Bands take turns: a band's details are needed only by those with the same last axis.
  template <class Word>
  [[nodiscard]] Word* details_of(int band, int axis) const {
    const int others = band & ~(1 << axis);
    const int slot = others == 1 << order[0] ? 1 : others == 1 << order[1] ? 2 : 0;
    return reinterpret_cast<Word*>(details) + layout.start_of(slot);
  }
  /// Band 0, with the samples of the level above.
  [[nodiscard]] View coarse_view() const {
    const auto word = static_cast<std::int64_t>(word_bytes(lattice));
    return {points + layout.start_of(0) * word,
            {},
            {word, layout.strides[1] * word, layout.strides[2] * word}};
  }
};

}  // namespace wavepatch::detail::bands
