#pragma once

#include <span>
#include <vector>

#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// The Transfers of some ranks. A rank on its own has none, and is always idle.
class Messages {
 public:
  explicit Messages(const Ranks& ranks)
      : transfers_(ranks.communicator() ? ranks.communicator()->transfers() : nullptr) {}

  void send(std::span<const ByteSpan> parts, int to, int label = 0) {
    transfers_->send(parts, to, label);
  }
  void receive(std::span<const std::span<std::byte>> parts, int from, int label = 0) {
    transfers_->receive(parts, from, label);
  }
  void send(ByteSpan bytes, int to, int label = 0) { send({&bytes, 1}, to, label); }
  void receive(std::span<std::byte> bytes, int from, int label = 0) {
    receive({&bytes, 1}, from, label);
  }

  [[nodiscard]] bool idle() const { return !transfers_ || transfers_->idle(); }
  std::vector<int> collect(bool wait) {
    return transfers_ ? transfers_->collect(wait) : std::vector<int>();
  }
  void wait_for_all() {
    if (transfers_) transfers_->wait_for_all();
  }

 private:
  std::unique_ptr<Transfers> transfers_;
};

/// The next message from that rank, of any size. It is taken even after a failure, so that its
/// sender can go on, and is cut off only if there is no room for it.
inline Bytes receive_next(const Communicator& communicator, int from, Failure& failure) {
  const std::size_t size = communicator.next_size(from);
  Bytes arrived;
  Failure allocating;
  allocating.guard([&] { arrived.resize(size); });
  Failure receiving;
  receiving.guard([&] { communicator.receive(arrived, from); });
  failure.guard([&] {
    if (allocating.error()) throw Error(*allocating.error());
    if (receiving.error()) throw Error(*receiving.error());
  });
  return arrived;
}

}  // namespace wavepatch::detail
