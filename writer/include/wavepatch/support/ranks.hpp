#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "wavepatch/communicator.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::detail {

/// The first failure of one rank, kept until all ranks can hear of it.
class Failure {
 public:
  /// Runs `work` unless something has failed already.
  void guard(const std::function<void()>& work);
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }

 private:
  std::optional<Error> error_;
};

/// A private copy of a communicator, whose collective calls share errors among the ranks.
class Ranks {
 public:
  /// Runs `work` with the ranks of `communicator`. The copy is made and freed inside the call, so
  /// that no destructor is collective. Errors are shared as by together().
  static void with(const CommunicatorPtr& communicator,
                   const std::function<void(const Ranks&)>& work);
  /// Another copy, as for a thread. Collective.
  [[nodiscard]] Ranks duplicate() const;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// Null if there is a single rank.
  [[nodiscard]] const CommunicatorPtr& communicator() const { return communicator_; }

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
  [[nodiscard]] bool any(bool mine) const {
    std::uint64_t count = mine ? 1 : 0;
    sum({&count, 1});
    return count > 0;
  }
  /// Rank r's value i changes places with rank i's value r.
  void all_to_all(std::span<std::uint64_t> values) const;
  void broadcast(Bytes& bytes, int root = 0) const;
  void broadcast(std::string& text, int root = 0) const;
  /// Every rank's bytes in rank order, on all ranks or only on rank 0.
  [[nodiscard]] Bytes concatenate(ByteSpan mine, bool on_all) const;
  /// Folds all ranks' bytes together with `merge(lower ranks', higher ranks')`, for every rank.
  [[nodiscard]] Bytes fold(Bytes mine, const std::function<Bytes(ByteSpan, ByteSpan)>& merge) const;

 private:
  /// Gives every rank the error of the lowest that has one. True if all ranks are `leaving`.
  bool share_error(std::optional<Error>& error, bool leaving) const;

  CommunicatorPtr communicator_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace wavepatch::detail
