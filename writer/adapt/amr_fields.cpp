// The part of StepBuilder that makes AMR meshes.

#include <algorithm>

#include "wavepatch/adapt/boxes.hpp"
#include "wavepatch/adapt/step_builder.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

/// The reader works out again which cells are covered.
SampleSource blanking_source(const std::uint8_t* flags, const Box& held, Centering centering) {
  return [=](const Box& box, void* out) {
    const std::span samples(static_cast<std::uint8_t*>(out), box.volume());
    if (flags == nullptr) return std::fill(samples.begin(), samples.end(), 0);
    copy_box(packed_view(reinterpret_cast<const std::byte*>(flags), held, 1),
             packed_view(static_cast<std::byte*>(out), box, 1), box, 1);
    for (std::uint8_t& sample : samples) sample = uncovered_flags(sample) & hiding_bit(centering);
  };
}

}  // namespace

void StepBuilder::add_amr_fields(const AssembledAmr& mesh, const StepRequest& request,
                                 OutputAmr& output) {
  std::set<ArrayShape> arrays = mesh.arrays;
  std::erase_if(arrays, [&](const ArrayShape& array) { return !request.wants(array.name); });
  if (arrays.empty()) return;
  for (const Centering centering : {Centering::point, Centering::cell}) {
    if (mesh.hides[static_cast<int>(centering)]) arrays.insert(mask_array(centering));
  }

  for (const ArrayShape& array : arrays) {
    const Nodal nodal = array.centering == Centering::point
                            ? Nodal{true, true, mesh.geometry.dimensions == 3}
                            : Nodal{};
    OutputAmrField& field =
        output.add_field(stored_name(array, arrays), array.type,
                         completed(request.settings.options_for(array.name, false), array), nodal);
    for (const auto& [index, first_point] : mesh.own) {
      const GridPiece& piece = input_.boxes[index];
      const Box box = moved(samples_on(piece.shape.cells, nodal), first_point);
      const Box held = moved(piece.shape.geometry.extent(array.centering), first_point);
      if (array == mask_array(array.centering)) {
        field.add_box(piece.refinement.value(), box,
                      blanking_source(piece.ghosts[static_cast<int>(array.centering)].get(), held,
                                      array.centering));
      } else if (const auto samples = piece.arrays.find(array); samples != piece.arrays.end()) {
        field.boxes.emplace_back(
            piece.refinement.value(),
            OutputBox{box, array.type, samples->second.pointers, {held, samples->second.strides}});
      }
    }
  }
}

}  // namespace wavepatch::adapt
