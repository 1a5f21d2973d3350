#include "convert/vtk/vtk_source.hpp"

#include "convert/libraries/module.hpp"

namespace wavepatch::convert {

using namespace detail;

std::unique_ptr<InputSource> open_with_vtk(const Job& job) {
  const Module module{"vtk", "VTK", "-DWAVEPATCH_VTK=ON or -DWAVEPATCH_PARAVIEW=ON"};
  void* function = nullptr;
  job.ranks.all_do([&] {
    function = in_context([&] { return concat("cannot read ", quote(job.request.input)); },
                          [&] { return module.function("wavepatch_open_with_vtk"); });
  });
  std::unique_ptr<InputSource> source;
  reinterpret_cast<decltype(&wavepatch_open_with_vtk)>(function)(job, source);
  return source;
}

}  // namespace wavepatch::convert
