#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/table.hpp"

namespace wavepatch {

/// A file that cannot be read, or a part of one, and what is lost with it.
struct Finding {
  /// Inside the dataset.
  std::string file{};
  /// Names the file.
  std::string cause{};
  /// The mesh that has lost something, if that is known, and what messages call it. Without a
  /// field, all its fields are meant.
  struct Mesh {
    std::string kind;
    std::string name;
    std::string title;
  };
  std::optional<Mesh> mesh{};
  std::optional<std::string> field{};
  /// The samples in this box, at `level` and at all finer ones.
  std::optional<Box> box{};
  int level = 0;
  /// So many rows, which lie among `places` of the table's order and within `bounds`.
  std::int64_t rows = 0;
  RowRange places{};
  std::array<Interval, 3> bounds{};
  /// "ranges" or "overview", if that is lost and no sample.
  std::string_view aid{};
  /// Nothing for the manifest and the log.
  std::optional<std::int64_t> step{};
  /// Such as "refinement 1", where the mesh has several sets of indices for `box` to be in. Without
  /// a box, the chunks of an unstructured mesh that are lost.
  std::string place{};

  [[nodiscard]] std::string message() const;
};

struct VerifyOptions {
  /// Only this one, and not the manifest or the log.
  std::optional<std::int64_t> step{};
  /// 0 is every core that the process may use.
  int threads = 0;
  /// Gets the fraction done, on the caller's thread.
  std::function<void(double)> progress{};
};

/// What reading, checking and decoding all of a dataset finds. It works where a Dataset would not
/// open, and throws only what says nothing about the data, such as a server's outage.
struct Verification {
  explicit Verification(const std::string& location, const VerifyOptions& options = {});

  std::vector<Finding> findings;
  std::int64_t steps = 0;
  std::vector<std::int64_t> intact_steps;
  /// The last steps that this copy has not got.
  std::int64_t steps_not_copied = 0;
  /// Those steps were there when the copy was made, so it was cut short.
  bool is_unfinished_copy = false;
  std::uint64_t bytes_read = 0;
};

}  // namespace wavepatch
