#pragma once

#include "catalyst/implementation/conduit.hpp"
#include "wavepatch/adapt/input.hpp"

// The fields of a Blueprint domain.
namespace wavepatch::in_situ {

struct BlueprintField {
  std::string name;
  std::string topology;
  Node node;
  Centering centering = Centering::point;
  bool marks_ghosts = false;
};

/// Those with samples on a topology. Field data, and what cannot be stored, go to `input`.
std::vector<BlueprintField> fields_of(Node domain, const std::string& block, adapt::Input& input);

/// The leaf that `values` is, or its children.
std::vector<Leaf> components_of(Node values);

/// Samples in a box of `size`, in place unless their components differ in type or stride. Such a
/// copy is of float64 where types differ.
std::pair<adapt::ArrayShape, adapt::Samples> array_of(const BlueprintField& field,
                                                      const Index3& size);
std::pair<adapt::ArrayShape, adapt::Samples> positions_of(const std::vector<Leaf>& axes);

/// A ghost field as VTK's flags, packed.
std::shared_ptr<const std::uint8_t> ghost_flags(Node domain, const BlueprintField& field,
                                                const Index3& size);

}  // namespace wavepatch::in_situ
