#include "reader/step/patch_cache.hpp"

namespace wavepatch::detail {

void PatchCache::set_limit(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  limit_ = bytes;
  trim();
}

bool PatchCache::enabled() const {
  const std::lock_guard lock(mutex_);
  return limit_ > 0;
}

std::size_t PatchCache::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

PatchCache::Level PatchCache::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->level;
}

void PatchCache::insert(const Key& key, Level level) {
  const std::lock_guard lock(mutex_);
  if (level->footprint() > limit_ || by_key_.contains(key)) return;
  entries_.push_front({key, std::move(level)});
  bytes_ += entries_.front().level->footprint();
  by_key_[key] = entries_.begin();
  trim();
}

void PatchCache::trim() {
  for (; bytes_ > limit_; entries_.pop_back()) {
    bytes_ -= entries_.back().level->footprint();
    by_key_.erase(entries_.back().key);
  }
}

}  // namespace wavepatch::detail
