#pragma once

#include "measure/sweep/trials.hpp"

namespace wavepatch::measure {

struct Patch {
  int layer = 0;
  Box box;
  /// For how many like it it stands.
  double weight = 1;
};

/// A field's patches as a writer cuts them, by layer and in row order.
struct Patches {
  std::vector<Patch> all;
  int base_level = 0;
};
Patches patches_of(const Mesh& mesh, const Samples& field, const Index3& size);

struct Survey {
  /// By component, of the values that are not hidden.
  std::vector<detail::Extremes> extremes;
  /// It has samples that attributes mark as missing, and that no fill value protects.
  bool has_other_marks = false;
  /// Those to compress, in their order.
  std::vector<Patch> chosen{};
};

/// The more a patch's values vary, the more bytes it takes, and the likelier it is to be chosen.
Survey survey_patches(const Samples& field, const Samples* mask, const std::vector<Patch>& patches,
                      const Effort& effort);

/// What the codecs keep exact: its fill value, or else its first `missing_value`.
std::optional<detail::SampleBits> protected_mark(const FieldInfo& field);

}  // namespace wavepatch::measure
