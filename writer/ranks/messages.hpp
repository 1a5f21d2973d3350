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

}  // namespace wavepatch::detail
