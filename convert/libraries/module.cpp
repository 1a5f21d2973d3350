#include "convert/libraries/module.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

#include "convert/libraries/array_file.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {
namespace {

const ArrayLibrary& library_of(const Module& module) {
  return *reinterpret_cast<decltype(&wavepatch_array_library)>(
      module.function("wavepatch_array_library"))();
}

}  // namespace

void* Module::function([[maybe_unused]] const char* symbol) const {
  std::string cause;
#ifndef _WIN32
  // The program's run path leads to it.
  void* loaded = dlopen(detail::concat("wavepatch_", name, "_formats.so").c_str(), RTLD_LAZY);
  if (void* found = loaded != nullptr ? dlsym(loaded, symbol) : nullptr) return found;
  cause = detail::concat(" (", dlerror(), ')');
#endif
  detail::fail(ErrorKind::unsupported, "this needs ", library, ", which this program lacks", cause,
               "; use the wavepatch command, built with ", options);
}

const ArrayLibrary& netcdf_library() {
  return library_of({"netcdf", "libnetcdf", "-DWAVEPATCH_NETCDF=ON"});
}

const ArrayLibrary& hdf5_library() {
  return library_of({"hdf5", "libhdf5", "-DWAVEPATCH_HDF5=ON"});
}

}  // namespace wavepatch::convert
