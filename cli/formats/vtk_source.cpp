#include "cli/formats/vtk_source.hpp"

#include <dlfcn.h>

#include "core/util/file.hpp"

namespace wavepatch::cli {

using namespace detail;

VtkConversion convert_with_vtk(const Ranks& ranks, const Arguments& arguments) {
  void* function = nullptr;
  ranks.all_do([&] {
    const fs::path module = fs::canonical("/proc/self/exe").parent_path().parent_path() /
                            "lib/wavepatch/vtk_formats.so";
    if (!path_exists(module)) {
      fail(ErrorKind::unsupported, "reading ", quote(arguments.input),
           " needs VTK, and this wavepatch has no ", quote(module.string()),
           "; build it with -DWAVEPATCH_VTK=ON or -DWAVEPATCH_PARAVIEW=ON");
    }
    void* library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library != nullptr) function = dlsym(library, "wavepatch_convert_with_vtk");
    if (function == nullptr) fail(ErrorKind::io, "cannot load VTK: ", dlerror());
  });
  VtkConversion result;
  reinterpret_cast<decltype(&wavepatch_convert_with_vtk)>(function)(ranks, arguments, result);
  return result;
}

}  // namespace wavepatch::cli
