#pragma once

#include <span>
#include <vector>

#include "writer/ranks/ranks.hpp"

namespace wavepatch::detail {

/// Non-blocking messages in flight. Between two ranks they arrive in the order of posting. Each
/// has a label, by which the caller learns that it is done.
class Messages {
 public:
  explicit Messages(const Ranks& ranks) : communicator_(ranks.communicator()) {}

  // A message may be scattered over several spans. A send is done only once it is being received,
  // so that no rank is flooded with messages that it has no room for yet.
  void send(std::span<const ByteSpan> parts, int to, int label = 0);
  void receive(std::span<const std::span<std::byte>> parts, int from, int label = 0);
  void send(ByteSpan bytes, int to, int label = 0) { send({&bytes, 1}, to, label); }
  void receive(std::span<std::byte> bytes, int from, int label = 0) {
    receive({&bytes, 1}, from, label);
  }

  [[nodiscard]] bool idle() const { return requests_.empty(); }
  /// The labels of the messages that have finished; with `wait`, of at least one.
  std::vector<int> collect(bool wait);
  void wait_for_all();

 private:
  MPI_Comm communicator_;
  std::vector<MPI_Request> requests_;
  std::vector<int> labels_;
};

}  // namespace wavepatch::detail
