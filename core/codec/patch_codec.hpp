#pragma once

#include <span>
#include <vector>

#include "core/codec/component.hpp"
#include "core/codec/extremes.hpp"
#include "wavepatch/support/strided_view.hpp"

// A field's patch, with all its components, to and from its chunks. Callers provide the default
// floating-point environment.
namespace wavepatch::detail {

struct EncodedPatch {
  /// By level, from 0 to the base level. A patch in a gap has only empty ones.
  std::vector<Bytes> chunks;
  /// Per component, and then of the magnitude if there are several.
  std::vector<Interval> ranges;
  /// Per lossy component whose valid range was not given, enough values to find the whole field's.
  std::vector<Extremes> extremes;
  /// The components that flatten_patch() may replace.
  std::vector<int> nearly_constant;
};

/// Where the caller puts a component's packed samples before encode_patch().
std::byte* component_buffer(const PatchShape& shape, int component, Scratch& scratch);

/// `tolerances` has an entry per component; 0 is lossless. So has `valid_ranges`, if the whole
/// field's are known; otherwise the patch's own count. Samples outside those are kept exactly, and
/// so are the lowest and highest of the others. If `pointwise` is above 0, the bound of all
/// components is that fraction of each sample's magnitude instead.
EncodedPatch encode_patch(const PatchShape& shape, Codec codec, std::span<const double> tolerances,
                          Scratch& scratch, std::span<const Interval> valid_ranges = {},
                          double pointwise = 0);

/// Stores a component as a constant where one is within the tolerance of all its samples. That has
/// to wait until the whole field's `valid_ranges` are known, since their ends must stay exact.
void flatten_patch(const PatchShape& shape, std::span<const double> tolerances,
                   std::span<const Interval> valid_ranges, EncodedPatch& patch);

struct DecodedLevel {
  int level = 0;
  std::vector<DecodedComponent> components;

  /// `box` is the patch's, in level-0 indices; the view is in this level's.
  [[nodiscard]] ConstView view(int component, const Box& box, Type type) const;
  [[nodiscard]] std::size_t footprint() const;
};

/// Decodes the base level if `coarser` is null, else the level below `coarser`. `out` has the
/// right number of components, and its memory is reused. With `destinations`, one for each
/// component, the samples go there, and `out` is of no further use.
void decode_level(const PatchShape& shape, ByteSpan chunk, const DecodedLevel* coarser,
                  DecodedLevel& out, Scratch& scratch,
                  std::span<const Destination> destinations = {});

/// Makes the level above `finer`, which is the base level or above it.
void coarsen_level(const PatchShape& shape, const DecodedLevel& finer, DecodedLevel& out,
                   Scratch& scratch);

/// The finest level at which a whole patch is so small that a chunk of its own would not pay.
int choose_base_level(const GridInfo& grid);

}  // namespace wavepatch::detail
