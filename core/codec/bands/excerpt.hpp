#pragma once

#include "core/codec/bands/weights.hpp"
#include "core/codec/excerpt.hpp"

namespace wavepatch::detail::bands {

class BandExcerpt : public Excerpt {
 public:
  /// Without residuals.
  BandExcerpt(const PatchShape& source, const Box& window) : Excerpt(source, window) {}
  // `in` is past the method, in the base stream of a whole patch or in a stored excerpt.
  BandExcerpt(const PatchShape& source, ByteReader in, std::span<const ByteSpan> streams,
              Scratch& scratch);
  BandExcerpt(const PatchShape& source, const Box& window, ByteReader& in, Scratch& scratch);

  [[nodiscard]] std::unique_ptr<Excerpt> narrowed(const Box& window) const override;
  void decode(const View& out, const Index3& first, Scratch& scratch) const override;

 private:
  struct NeededLevel;

  void put_contents(Bytes& out, Scratch& scratch) const override;
  [[nodiscard]] std::vector<Part> parts_at(int level) const;
  /// From the coarsest level to level 0.
  [[nodiscard]] std::vector<NeededLevel> needed_for(Box window) const;

  MethodHeader header_;
  /// By level.
  std::vector<LevelWeights> weights_;
  /// Those of the needed box of each part in turn, with x fastest.
  std::vector<std::int32_t> residuals_;
};

}  // namespace wavepatch::detail::bands
