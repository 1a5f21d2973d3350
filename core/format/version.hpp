#pragma once

#include "wavepatch/support/text.hpp"

namespace wavepatch::detail {

/// The version that is written, and the highest that is read.
constexpr int kFormatVersion = 2;

[[noreturn]] inline void refuse_version(std::uint64_t version) {
  fail(ErrorKind::unsupported, "it has format version ", version,
       ", and this wavepatch reads up to version ", kFormatVersion);
}

}  // namespace wavepatch::detail
