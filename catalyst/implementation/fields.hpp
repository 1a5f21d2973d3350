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
  /// What `state/metadata/vtk_fields` says of it.
  Node metadata;
  bool marks_ghosts = false;
  bool marks_ids = false;
  /// It is on a box of an AMR mesh, where the boxes tell which cells are covered.
  bool is_on_levels = false;
};

/// Those with samples on a topology. Field data, and what cannot be stored, go to `input`.
std::vector<BlueprintField> fields_of(Node domain, const std::string& block, adapt::Input& input);

/// The leaf that `values` is, or its children.
std::vector<Leaf> components_of(Node values);
bool is_empty(const BlueprintField& field);

/// Samples in a box of `size`, in place unless their components differ in type or stride. Such a
/// copy is of float64 where types differ.
std::pair<adapt::ArrayShape, adapt::Samples> array_of(const BlueprintField& field,
                                                      const Index3& size);
std::pair<adapt::ArrayShape, adapt::Samples> positions_of(const std::vector<Leaf>& axes);
/// Those of a box of points, which the offsets and strides in `dims` may select from a larger one.
std::pair<adapt::ArrayShape, adapt::Samples> positions_in(const std::vector<Leaf>& axes, Node dims,
                                                          const Index3& size);

/// A ghost field as VTK's flags, packed.
std::shared_ptr<const std::uint8_t> ghost_flags(const BlueprintField& field, const Index3& size);

/// Adds it to a piece's arrays, or to its flags if it marks ghosts.
void add_field(const BlueprintField& field, const Index3& size,
               std::map<adapt::ArrayShape, adapt::Samples>& arrays,
               std::array<std::shared_ptr<const std::uint8_t>, 2>& ghosts);

}  // namespace wavepatch::in_situ
