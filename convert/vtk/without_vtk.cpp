#include "convert/vtk/vtk_source.hpp"

namespace wavepatch::convert {

std::unique_ptr<InputSource> open_with_vtk(const Job& job) {
  detail::fail(ErrorKind::unsupported, "reading ", detail::quote(job.request.input),
               " needs VTK, which this wavepatch was built without; build it with "
               "-DWAVEPATCH_VTK=ON or -DWAVEPATCH_PARAVIEW=ON");
}

}  // namespace wavepatch::convert
