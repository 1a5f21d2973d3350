#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace wavepatch {

/// Messages that are under way. Between two ranks they arrive in the order in which they were
/// started. Each has a label, by which the caller learns that it is done.
class Transfers {
 public:
  Transfers() = default;
  virtual ~Transfers() = default;
  Transfers(const Transfers&) = delete;
  Transfers& operator=(const Transfers&) = delete;

  // A message is under 2 GiB, and may be scattered over several spans. A send is done only once it
  // is being received, so that no rank is flooded with messages that it has no room for yet.
  virtual void send(std::span<const std::span<const std::byte>> parts, int to, int label) = 0;
  virtual void receive(std::span<const std::span<std::byte>> parts, int from, int label) = 0;

  [[nodiscard]] virtual bool idle() const = 0;
  /// The labels of the messages that have finished; with `wait`, of at least one.
  virtual std::vector<int> collect(bool wait) = 0;
  virtual void wait_for_all() = 0;
};

/// All that the writer needs of the processes that write together. <wavepatch/mpi.hpp> has the one
/// for MPI. Failures are thrown as Error.
class Communicator {
 public:
  static constexpr int kAnyRank = -1;

  Communicator() = default;
  virtual ~Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Whether another thread may use a duplicate while the caller's thread communicates too.
  [[nodiscard]] virtual bool allows_threads() const = 0;
  /// Runs `action` at the last moment at which the ranks can communicate, unless what this returns
  /// has been destroyed by then.
  [[nodiscard]] virtual std::shared_ptr<void> before_shutdown(
      std::function<void()> action) const = 0;

  // These are collective, and work in place. Each moves less than 2 GiB.

  /// The same ranks, whose messages never meet those of this one.
  [[nodiscard]] virtual std::shared_ptr<const Communicator> duplicate() const = 0;
  virtual void sum(std::span<std::uint64_t> values) const = 0;
  virtual void max(std::span<double> values) const = 0;
  virtual void broadcast(std::span<std::byte> bytes, int root) const = 0;
  /// Rank r's value i changes places with rank i's value r.
  virtual void all_to_all(std::span<std::uint64_t> values) const = 0;
  /// Rank r has `sizes[r]` bytes, which go to `offsets[r]` in `all`, on every rank or on rank 0.
  virtual void gather(std::span<const std::byte> mine, std::span<const int> sizes,
                      std::span<const int> offsets, std::span<std::byte> all,
                      bool on_all) const = 0;

  // These go between two ranks.

  [[nodiscard]] virtual std::unique_ptr<Transfers> transfers() const = 0;
  /// Returns once `bytes` may be used again.
  virtual void send(std::span<const std::byte> bytes, int to) const = 0;
  /// The size of the next message from a rank, which is still to be received.
  [[nodiscard]] virtual std::size_t next_size(int from) const = 0;
  /// Returns the sender. It throws if the message does not fit, and the sender goes on even then.
  virtual int receive(std::span<std::byte> room, int from) const = 0;
};

/// Null stands for one process on its own.
using CommunicatorPtr = std::shared_ptr<const Communicator>;

}  // namespace wavepatch
