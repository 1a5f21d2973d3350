#pragma once

#include <vector>

#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {

/// Carries small notes between ranks. A process usually is one rank. To try an algorithm at any
/// scale, it can also play many.
class Post {
 public:
  explicit Post(const Ranks& processes, int played = 1)
      : processes_(processes), bytes_received_(played) {}

  [[nodiscard]] const Ranks& processes() const { return processes_; }
  [[nodiscard]] int played() const { return static_cast<int>(bytes_received_.size()); }
  [[nodiscard]] int first_played() const { return processes_.rank() * played(); }
  [[nodiscard]] int ranks() const { return processes_.size() * played(); }
  /// By rank that is played here, from first_played() on.
  [[nodiscard]] const std::vector<std::int64_t>& bytes_received() const { return bytes_received_; }

  /// Collective. Each note goes to the rank that its member `to` names. They arrive by sender, and
  /// then in their order.
  template <class Note>
  std::vector<Note> deliver(std::vector<Note> notes) {
    if (processes_.size() > 1) {
      Parcels parcels;
      for (const Note& note : notes) put(parcels[note.to / played()], note);
      notes.clear();
      for (const auto& [from, bytes] : detail::deliver(processes_, std::move(parcels))) {
        for (ByteReader in(bytes); !in.done();) notes.push_back(in.get<Note>());
      }
    }
    for (const Note& note : notes) bytes_received_[note.to - first_played()] += sizeof note;
    return notes;
  }

  /// Collective.
  [[nodiscard]] std::int64_t sum(std::int64_t mine) const {
    auto all = static_cast<std::uint64_t>(mine);
    processes_.sum({&all, 1});
    return static_cast<std::int64_t>(all);
  }

 private:
  const Ranks& processes_;
  std::vector<std::int64_t> bytes_received_;
};

}  // namespace wavepatch::detail
