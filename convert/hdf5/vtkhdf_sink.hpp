#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// One mesh, with all the chosen steps. Rank 0 writes it, since libhdf5 is serial here.
Summary write_vtkhdf(const Job& job, InputSource& source);

}  // namespace wavepatch::convert
