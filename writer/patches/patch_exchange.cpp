#include "writer/patches/patch_exchange.hpp"

namespace wavepatch::detail {
namespace {

/// Every open message is polled after each patch, so more would only slow small patches down.
constexpr std::size_t kMostSlots = 256;

std::size_t slot_size(const PartWork& work, const FieldWork& field) {
  return work.patches(field).most_samples() * work.tuple_bytes(field);
}

}  // namespace

void pack_piece(const FieldWork& field, const FieldInfo& info, const RankBox& piece,
                std::byte* out) {
  const LocalBox& from = field.boxes[piece.index];
  if (from.source != nullptr) return (*from.source)(piece.box, out);
  const std::size_t width = size_of(info.type);
  for (const ConstView& component : from.views) {
    copy_box(component, packed_view(out, piece.box, width), piece.box, width);
    out += piece.box.volume() * width;
  }
}

std::size_t PatchExchange::buffer_needed(const PartWork& work, const FieldWork& field,
                                         std::size_t limit) {
  const std::size_t slot = slot_size(work, field);
  return slot * std::min({std::max<std::size_t>(limit / slot, 1), kMostSlots,
                          field.plan->exchanged.size()});
}

PatchExchange::PatchExchange(const Ranks& ranks, const PartWork& work, const FieldWork& field,
                             std::span<std::byte> buffer, Failure& failure)
    : rank_(ranks.rank()),
      field_(field),
      info_(work.info(field)),
      tasks_(field.plan->exchanged),
      tuple_bytes_(work.tuple_bytes(field)),
      slot_bytes_(slot_size(work, field)),
      buffer_(buffer),
      failure_(failure),
      messages_(ranks),
      slots_(buffer_needed(work, field, buffer.size()) / slot_bytes_) {
  for (auto slot = static_cast<int>(slots_.size()); slot-- > 0;) free_slots_.push_back(slot);
}

void PatchExchange::start(const PatchTask& task, int slot) {
  slots_[slot] = {&task, 0};
  const bool sending = task.owner != rank_;
  std::byte* message = memory_of(slot);
  std::byte* end = message;
  for (auto piece = task.pieces.begin(); piece != task.pieces.end(); ++piece) {
    if (!sending && piece->rank == rank_) continue;
    if (sending) failure_.guard([&] { pack_piece(field_, info_, *piece, end); });
    end += piece->box.volume() * tuple_bytes_;
    // One message has all the pieces that a rank has of the patch.
    if (piece + 1 != task.pieces.end() && (piece + 1)->rank == piece->rank) continue;
    if (sending) {
      messages_.send(ByteSpan(message, end), task.owner, slot);
    } else {
      messages_.receive(std::span(message, end), piece->rank, slot);
    }
    ++slots_[slot].open_messages;
    message = end;
  }
}

std::vector<PatchExchange::Arrival> PatchExchange::advance(bool wait) {
  for (; next_ < tasks_.size() && !free_slots_.empty(); free_slots_.pop_back()) {
    start(tasks_[next_++], free_slots_.back());
  }
  std::vector<Arrival> arrivals;
  for (const int slot : messages_.collect(wait)) {
    if (--slots_[slot].open_messages > 0) continue;
    if (slots_[slot].task->owner == rank_) {
      arrivals.push_back({slots_[slot].task, memory_of(slot), slot});
    } else {
      free_slots_.push_back(slot);
    }
  }
  return arrivals;
}

}  // namespace wavepatch::detail
