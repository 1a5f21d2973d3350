#pragma once

#include <complex>

namespace wavepatch {

/// The numbers that a C++ value consists of: two for a std::complex, and otherwise itself.
template <class T>
struct PartsOf {
  using Part = T;
  static constexpr int count = 1;
};

template <class T>
struct PartsOf<std::complex<T>> {
  using Part = T;
  static constexpr int count = 2;
};

}  // namespace wavepatch
