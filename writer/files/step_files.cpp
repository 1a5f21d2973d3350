#include "writer/files/step_files.hpp"

namespace wavepatch::detail {

void StepFiles::create(const std::string& name) {
  open_ = std::make_unique<File>(room_ ? part_of(name) : directory_ / name, File::Access::create);
  if (room_) held_.push_back({name, {}});
}

void StepFiles::write(std::uint64_t offset, ByteSpan bytes) {
  const std::size_t kept = std::min<std::uint64_t>(room_.value_or(0), bytes.size());
  if (kept > 0) {
    Piece piece{offset, kept, {}};
    std::memcpy(piece.bytes.reserve(kept), bytes.data(), kept);
    held_.back().pieces.push_back(std::move(piece));
    *room_ -= kept;
  }
  open_->write(offset + kept, bytes.subspan(kept));
}

void StepFiles::close() {
  std::exchange(open_, nullptr)->close(sync_ && !room_);
}

void StepFiles::start_closing() {
  if (!sync_ || room_) return close();
  finish_closing();
  closing_ = std::move(open_);
  closing_->start_sync();
}

void StepFiles::finish_closing() {
  if (closing_) std::exchange(closing_, nullptr)->close(true);
}

void StepFiles::flush() {
  try {
    for (; !held_.empty(); held_.pop_front()) {
      const HeldFile& held = held_.front();
      File file(part_of(held.name), File::Access::change);
      for (const Piece& piece : held.pieces) {
        file.write(piece.offset, {piece.bytes.data(), piece.size});
      }
      file.close(sync_);
      rename_file(part_of(held.name), directory_ / held.name);
    }
  } catch (...) {
    std::error_code ignored;
    for (const HeldFile& held : held_) fs::remove(part_of(held.name), ignored);
    held_.clear();
    throw;
  }
}

StepFiles::State StepFiles::state_of(const std::string& name) const {
  // Opening the directory makes an NFS client forget that a name was missing.
  const File directory(directory_, File::Access::read);
  if (path_exists(part_of(name))) return State::writing;
  return path_exists(directory_ / name) ? State::whole : State::abandoned;
}

}  // namespace wavepatch::detail
