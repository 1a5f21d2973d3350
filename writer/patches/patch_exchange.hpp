#pragma once

#include <span>
#include <vector>

#include "writer/ranks/messages.hpp"
#include "writer/step/step_work.hpp"

namespace wavepatch::detail {

/// Writes a piece of one of this rank's boxes: packed, one component after the other.
void pack_piece(const FieldWork& field, const FieldInfo& info, const RankBox& piece,
                std::byte* out);

/// Calls `visit(patch, piece)` for the parts of patches that this rank supplies.
template <class Visit>
void for_each_own_piece(const FieldWork& field, int rank, const Visit& visit) {
  for (const auto* tasks : {&field.plan->local, &field.plan->exchanged}) {
    for (const PatchTask& task : *tasks) {
      for (const RankBox& piece : task.pieces) {
        if (piece.rank == rank) visit(task.patch, piece);
      }
    }
  }
}

/// Moves the pieces of one field's shared patches to their owners. A patch in transit takes a slot
/// of `buffer`, and each rank starts its patches in the plan's order as slots come free, so the
/// earliest unfinished patch is always under way on all its ranks.
class PatchExchange {
 public:
  /// A patch of this rank whose foreign pieces have all come.
  struct Arrival {
    const PatchTask* task;
    /// Those pieces, as pack_piece() wrote them, in the task's order.
    const std::byte* pieces;
    int slot;
  };

  /// The part of a buffer of `limit` bytes that a field can use; at least one slot if any.
  static std::size_t buffer_needed(const PartWork& work, const FieldWork& field, std::size_t limit);

  /// After a `failure`, messages still flow, so that no other rank is left waiting.
  PatchExchange(const Ranks& ranks, const PartWork& work, const FieldWork& field,
                std::span<std::byte> buffer, Failure& failure);

  [[nodiscard]] bool done() const { return next_ == tasks_.size() && messages_.idle(); }
  /// Starts what fits, and returns what has arrived. With `wait`, blocks until a message finishes.
  std::vector<Arrival> advance(bool wait);
  void release(const Arrival& arrival) { free_slots_.push_back(arrival.slot); }

 private:
  struct Slot {
    const PatchTask* task = nullptr;
    int open_messages = 0;
  };

  void start(const PatchTask& task, int slot);
  [[nodiscard]] std::byte* memory_of(int slot) const { return buffer_.data() + slot * slot_bytes_; }

  int rank_;
  const FieldWork& field_;
  const FieldInfo& info_;
  const std::vector<PatchTask>& tasks_;
  std::size_t tuple_bytes_;
  std::size_t slot_bytes_;
  std::span<std::byte> buffer_;
  Failure& failure_;
  Messages messages_;
  std::vector<Slot> slots_;
  std::vector<int> free_slots_;
  std::size_t next_ = 0;
};

}  // namespace wavepatch::detail
