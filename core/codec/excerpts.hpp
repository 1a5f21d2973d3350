#pragma once

#include <memory>

#include "core/codec/patch_codec.hpp"

// A patch made of windows of other, lossy patches. Their decoded values could otherwise be kept
// only losslessly, in several times the room, or with a second error on top of the first.
namespace wavepatch::detail {

/// The part of a stored patch that goes into a new one.
struct PatchWindow {
  PatchShape shape;
  std::shared_ptr<const EncodedPatch> patch;
  /// In the stored patch's own indices.
  Box box;
  /// Of its first sample in the new patch.
  Index3 place{};
};

/// `patch` comes straight from a lossless encode_patch() with this `scratch`. Each component
/// becomes excerpts of the `windows` if that is smaller, and decodes to the same bits either way.
void shrink_to_excerpts(const PatchShape& shape, std::size_t components,
                        std::span<const PatchWindow> windows, Scratch& scratch,
                        EncodedPatch& patch);

void decode_excerpts(const LevelInput& input, ByteReader& in, DecodedComponent& out,
                     Scratch& scratch);

}  // namespace wavepatch::detail
