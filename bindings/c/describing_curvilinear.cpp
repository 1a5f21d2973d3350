#include "bindings/c/describing.hpp"

using namespace wavepatch;
using namespace wavepatch::bindings;

wavepatch_status wavepatch_add_curvilinear(wavepatch_output* output, const char* name,
                                           wavepatch_output_curvilinear** mesh) {
  return add_part(output, mesh, [&](wavepatch_output& owner) -> wavepatch_output_curvilinear& {
    OutputCurvilinear& added = owner.held.add_curvilinear(optional_text(name));
    return owner.curvilinear.emplace_back(wavepatch_output_curvilinear{{output}, &added});
  });
}

wavepatch_status wavepatch_add_block(wavepatch_output_curvilinear* mesh, const char* name,
                                     const int64_t* points, wavepatch_output_grid** block) {
  return add_part(mesh, block, [&](wavepatch_output_curvilinear& owner) -> wavepatch_output_grid& {
    const bool is_flat = (&required(points, "the list of points"))[2] == 0;
    OutputGrid& added =
        owner.held->add_block({points[0], points[1], is_flat ? 1 : points[2]}, optional_text(name));
    // Fortran's arrays then have as many dimensions as it has given sizes.
    added.geometry.dimensions = is_flat ? 2 : 3;
    return owner.output->grids.emplace_back(wavepatch_output_grid{owner, &added});
  });
}
