#pragma once

#include <compare>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "core/codec/patch_codec.hpp"

namespace wavepatch::detail {

/// Decoded levels of patches, within a limit of bytes. Thread-safe.
class PatchCache {
 public:
  using Level = std::shared_ptr<const DecodedLevel>;
  struct Key {
    /// StoredPart::identity(), which changes when a step is written again.
    std::uint64_t part;
    int array;
    int field;
    std::int64_t patch;
    int level;
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that the comparison is made with.
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  void set_limit(std::size_t bytes);
  [[nodiscard]] bool enabled() const;
  [[nodiscard]] std::size_t bytes() const;

  /// Null if it is not there.
  Level find(const Key& key);
  void insert(const Key& key, Level level);

 private:
  struct Entry {
    Key key;
    Level level;
  };
  void trim();

  mutable std::mutex mutex_;
  std::size_t limit_ = 0;
  std::size_t bytes_ = 0;
  /// The most recently used first.
  std::list<Entry> entries_;
  std::map<Key, std::list<Entry>::iterator> by_key_;
};

}  // namespace wavepatch::detail
