#pragma once

#include <mpi.h>

#include <array>

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {

inline void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(ErrorKind::io, "MPI failed: ", text.data());
}

}  // namespace wavepatch::detail
