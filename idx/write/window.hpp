#pragma once

#include <functional>
#include <span>

#include "idx/write/own_samples.hpp"

namespace wavepatch::idx {

/// An aggregator's buffer, which other ranks fill with one-sided MPI.
class Window {
 public:
  /// Runs `work`, which throws on every rank or on none, with `bytes` of memory on this rank. The
  /// window is made and freed inside the call, so that no destructor is collective.
  static void with(const detail::Ranks& ranks, std::int64_t bytes,
                   const std::function<void(Window&)>& work);

  [[nodiscard]] std::byte* data() const { return data_; }

  /// Puts each parcel into the window of its rank, with one indexed datatype. Collective.
  void deliver(std::span<const Parcel> parcels, std::span<const int> targets) const;

 private:
  explicit Window(const detail::Ranks& ranks) : ranks_(ranks) {}

  const detail::Ranks& ranks_;
  MPI_Win window_ = MPI_WIN_NULL;
  std::byte* data_ = nullptr;
};

}  // namespace wavepatch::idx
