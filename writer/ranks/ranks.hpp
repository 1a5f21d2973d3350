#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/util/bytes.hpp"

namespace wavepatch::detail {

bool mpi_is_running();
void check_mpi(int status);

/// The first failure of one rank, kept until all ranks can hear of it.
class Failure {
 public:
  /// Runs `work` unless something has failed already.
  void guard(const std::function<void()>& work);
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }

 private:
  std::optional<Error> error_;
};

/// A private copy of a communicator. With a single rank nothing here calls MPI.
class Ranks {
 public:
  /// Runs `work` with the ranks of `communicator`; MPI_COMM_NULL stands for this process alone.
  /// The copy is made and freed inside the call, so that no destructor is collective. Errors are
  /// shared as by together().
  static void with(MPI_Comm communicator, const std::function<void(const Ranks&)>& work);

  /// Another copy, for a thread, which calls release() when it is done. Collective.
  [[nodiscard]] Ranks duplicate() const;
  void release();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }

  // All below are collective.

  /// Throws the error of the lowest rank that has one, on every rank.
  void agree(const Failure& failure) const;
  /// Runs `work`, which communicates. What one rank throws between two of the calls here is thrown
  /// on all, since each of them starts by asking whether a rank has failed.
  void together(const std::function<void()>& work) const;
  /// Runs `work`, which does not communicate, and agrees on its outcome.
  void all_do(const std::function<void()>& work) const;
  void first_does(const std::function<void()>& work) const;

  void sum(std::span<std::uint64_t> values) const;
  void max(std::span<double> values) const;
  void broadcast(Bytes& bytes, int root = 0) const;
  void broadcast(std::string& text, int root = 0) const;
  /// Every rank's bytes in rank order, on all ranks or only on rank 0.
  [[nodiscard]] Bytes concatenate(ByteSpan mine, bool on_all) const;
  /// Folds all ranks' bytes together with `merge(lower ranks', higher ranks')`, for every rank.
  [[nodiscard]] Bytes fold(Bytes mine, const std::function<Bytes(ByteSpan, ByteSpan)>& merge) const;

 private:
  /// Gives every rank the error of the lowest that has one. True if all ranks are `leaving`.
  bool compare_notes(std::optional<Error>& error, bool leaving) const;

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace wavepatch::detail
