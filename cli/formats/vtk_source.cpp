#include "cli/formats/vtk_source.hpp"

#include <dlfcn.h>

#include "core/util/file.hpp"

namespace wavepatch::cli {

using namespace detail;

VtkConversion convert_with_vtk(const Ranks& ranks, const Arguments& arguments) {
  void* function = nullptr;
  ranks.all_do([&] {
    // The program's run path leads to it.
    void* library = dlopen("wavepatch_vtk_formats.so", RTLD_LAZY | RTLD_LOCAL);
    if (library != nullptr) function = dlsym(library, "wavepatch_convert_with_vtk");
    if (function == nullptr) {
      fail(ErrorKind::unsupported, "reading ", quote(arguments.input), " needs VTK (", dlerror(),
           "); build wavepatch with -DWAVEPATCH_VTK=ON or -DWAVEPATCH_PARAVIEW=ON");
    }
  });
  VtkConversion result;
  reinterpret_cast<decltype(&wavepatch_convert_with_vtk)>(function)(ranks, arguments, result);
  return result;
}

}  // namespace wavepatch::cli
