#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "wavepatch/support/file.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::detail {

/// Files that exist, and that several ranks fill. No byte is written twice.
///
/// An NFS client may write back a whole page of which it changed a part, and so undo another node's
/// write. So a rank writes only the pages that it covers whole. Each of the others has one owner,
/// to which the ranks send their fragments of it.
class SharedFiles {
 public:
  /// The largest page that machines use.
  static constexpr std::uint64_t kPageBytes = 64 << 10;

  /// With `share_pages`, each rank writes all its bytes itself, which is not safe on NFS.
  SharedFiles(const Ranks& ranks, std::function<fs::path(int file)> path_of,
              bool share_pages = false);

  /// Bytes of a file.
  struct Stretch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  /// Local. It may keep two pages' worth until in_parts() or close() passes them on.
  void write(int file, std::uint64_t offset, ByteSpan bytes) { write(file, offset, bytes, {}); }
  /// The same, for a rank that will write all of `own` in the end, and so covers its pages.
  void write(int file, std::uint64_t offset, ByteSpan bytes, Stretch own);
  /// Calls `write_part` for each of this rank's `count` parts, and passes fragments on between
  /// them, so that few are kept. Collective; the ranks' counts may differ.
  void in_parts(std::size_t count, const std::function<void(std::size_t)>& write_part);
  /// On return all ranks' bytes are in the files, and with `sync` on the disk. Collective.
  void close(bool sync);

 private:
  void write_here(int file, std::uint64_t offset, ByteSpan bytes);
  void write_fragment(int file, std::uint64_t offset, ByteSpan bytes);
  void close_open_file();
  void all_write(const std::function<void()>& work);
  void exchange_fragments();

  const Ranks& ranks_;
  std::function<fs::path(int)> path_of_;
  bool share_pages_;
  /// By the owner's rank.
  std::map<int, Bytes> fragments_;
  std::uint64_t kept_bytes_ = 0;
  std::optional<File> open_;
  int open_number_ = 0;
  /// A sync reaches only what its own node wrote, so each rank syncs these.
  std::set<int> written_;
};

}  // namespace wavepatch::detail
