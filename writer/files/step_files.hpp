#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/support/buffer.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail {

/// Of a file that is not yet whole. Its true name tells the committing rank that it is on disk.
constexpr std::string_view kPartSuffix = ".part";

/// The files that this rank writes into one folder, one after the other. They go straight to the
/// disk, or are held back in memory for flush().
class StepFiles {
 public:
  /// Bytes past `most_held` are written at once. Without it, close() finishes each file.
  StepFiles(fs::path directory, bool sync, std::optional<std::uint64_t> most_held)
      : directory_(std::move(directory)), sync_(sync), room_(most_held) {}

  [[nodiscard]] const fs::path& directory() const { return directory_; }

  void create(const std::string& name);
  void write(std::uint64_t offset, ByteSpan bytes);
  void close();
  /// The same, but the disk works while the caller makes the next file. After the last one, the
  /// caller has to finish_closing().
  void start_closing();
  void finish_closing();

  /// Finishes what was held back. After a failure no part is left, which tells the committing rank.
  void flush();

  enum class State { writing, whole, abandoned };
  /// Of any rank's file, once all have been created.
  [[nodiscard]] State state_of(const std::string& name) const;

 private:
  struct Piece {
    std::uint64_t offset = 0;
    std::size_t size = 0;
    Buffer bytes;
  };
  struct HeldFile {
    std::string name;
    std::vector<Piece> pieces;
  };

  [[nodiscard]] fs::path part_of(const std::string& name) const {
    return directory_ / concat(name, kPartSuffix);
  }

  fs::path directory_;
  bool sync_;
  std::optional<std::uint64_t> room_;
  std::unique_ptr<File> open_;
  std::unique_ptr<File> closing_;
  std::deque<HeldFile> held_;
};

}  // namespace wavepatch::detail
