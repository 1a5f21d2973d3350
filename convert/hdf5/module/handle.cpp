#include "convert/hdf5/module/handle.hpp"

namespace wavepatch::convert::hdf5 {

void silence_library() {
  // Its own tidying at exit crashes on a file that could not be closed, as on a full disk.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void fail_with_cause() {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  // The system's message is in a long list of addresses and sizes.
  constexpr std::string_view kSystem = "error message = '";
  if (const std::size_t found = cause.rfind(kSystem); found != std::string::npos) {
    const std::string_view rest = std::string_view(cause).substr(found + kSystem.size());
    detail::fail(ErrorKind::io, rest.substr(0, rest.find('\'')),
                 " (libhdf5: ", cause.substr(0, cause.find_first_of(":,")), ')');
  }
  detail::fail(ErrorKind::damaged, "libhdf5 reports ", detail::quote(cause));
}

}  // namespace wavepatch::convert::hdf5
