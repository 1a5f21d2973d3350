#include "convert/vtk/vtk_source.hpp"

#include <dlfcn.h>

#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {

using namespace detail;

std::unique_ptr<InputSource> open_with_vtk(const Job& job) {
  void* function = nullptr;
  job.ranks.all_do([&] {
    // The program's run path leads to it.
    void* library = dlopen("wavepatch_vtk_formats.so", RTLD_LAZY | RTLD_LOCAL);
    if (library != nullptr) function = dlsym(library, "wavepatch_open_with_vtk");
    if (function == nullptr) {
      fail(ErrorKind::unsupported, "reading ", quote(job.request.input), " needs VTK (", dlerror(),
           "); build wavepatch with -DWAVEPATCH_VTK=ON or -DWAVEPATCH_PARAVIEW=ON");
    }
  });
  std::unique_ptr<InputSource> source;
  reinterpret_cast<decltype(&wavepatch_open_with_vtk)>(function)(job, source);
  return source;
}

}  // namespace wavepatch::convert
