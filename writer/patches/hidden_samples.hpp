#pragma once

#include <unordered_map>

#include "wavepatch/support/mask.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// The part of a grid's mask that this rank supplies.
class HiddenSamples {
 public:
  HiddenSamples(const PartWork& work, const FieldWork& mask, int rank);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// For a box inside a patch, 1 where a sample is hidden; or nothing if the patch has none here.
  [[nodiscard]] std::vector<std::uint8_t> flags(std::int32_t patch, const Box& box) const;

 private:
  struct Piece {
    Box box;
    std::vector<std::uint8_t> flags;
  };

  /// By patch, those that hide any sample.
  std::unordered_map<std::int32_t, std::vector<Piece>> pieces_;
  std::uint64_t count_ = 0;
};

}  // namespace wavepatch::detail
