#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace wavepatch::detail {

/// The files that were last used, by name, each of which holds a descriptor. Thread-safe.
template <class Item>
class RecentlyUsed {
 public:
  /// `make` gives an item that is not there, or null to leave it at that.
  template <class Make>
  std::shared_ptr<Item> get(const std::string& name, const Make& make) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(items_.begin(), items_.end(),
                                    [&](const auto& entry) { return entry.first == name; });
    if (found != items_.end()) {
      items_.splice(items_.begin(), items_, found);
      return found->second;
    }
    std::shared_ptr<Item> made = make();
    if (made) items_.emplace_front(name, made);
    if (items_.size() > kMost) items_.pop_back();
    return made;
  }

 private:
  /// Well under the usual limit of 1024 descriptors, even with several datasets open.
  static constexpr std::size_t kMost = 32;

  std::mutex mutex_;
  /// The most recently used first.
  std::list<std::pair<std::string, std::shared_ptr<Item>>> items_;
};

}  // namespace wavepatch::detail
