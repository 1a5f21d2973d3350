#pragma once

#include <functional>
#include <span>

#include "idx/write/own_samples.hpp"

namespace wavepatch::idx {

/// An aggregator's buffer, which other ranks fill with one-sided MPI.
struct Window {
  std::byte* data = nullptr;
  /// Puts each parcel into the window of its rank. Collective.
  std::function<void(std::span<const Parcel> parcels, std::span<const int> targets)> deliver;
};

/// Runs `work`, which throws on every rank or on none, with `bytes` of memory on this rank. The
/// window is made and freed inside the call, so that no destructor is collective.
void with_shared_window(const detail::Ranks& ranks, std::int64_t bytes,
                        const std::function<void(const Window&)>& work);

inline void with_window(const detail::Ranks& ranks, std::int64_t bytes,
                        const std::function<void(const Window&)>& work) {
  if (ranks.size() > 1) return with_shared_window(ranks, bytes, work);
  detail::Buffer buffer;
  work({buffer.reserve(bytes), [](auto /*parcels*/, auto /*targets*/) {}});
}

}  // namespace wavepatch::idx
