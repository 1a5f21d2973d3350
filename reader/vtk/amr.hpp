#pragma once

#include "wavepatch/pipeline/data_set.hpp"

class vtkOverlappingAMR;

namespace wavepatch::vtkio {

/// `blocks` are those of all ranks, by refinement.
void set_amr_blocks(const DataSets& blocks, vtkOverlappingAMR* mesh);

}  // namespace wavepatch::vtkio
