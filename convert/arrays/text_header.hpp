#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {

/// Lines of a key, a separator and a value. Case and spaces in keys do not count.
class TextHeader {
 public:
  enum class Syntax {
    nrrd,        ///< A magic line, then "key: value" up to an empty line.
    meta_image,  ///< "Key = value" up to the end, or up to the samples.
  };
  TextHeader(const std::filesystem::path& path, Syntax syntax);

  [[nodiscard]] const std::string& first_line() const { return first_line_; }
  /// Where the samples start if they are in the same file.
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// A key may have several spellings; the first that is there counts.
  using Key = std::initializer_list<std::string_view>;
  [[nodiscard]] std::optional<std::string> text(Key key) const;
  [[nodiscard]] std::string required(Key key) const;
  /// Exactly `count` numbers, or none if the key is missing.
  [[nodiscard]] std::vector<double> numbers(Key key, std::size_t count) const;
  /// The same, for whole numbers from `lowest` to 2^53.
  [[nodiscard]] std::vector<std::int64_t> counts(Key key, std::size_t count, int lowest) const;
  [[nodiscard]] std::int64_t count_or(Key key, std::int64_t otherwise, int lowest) const;
  /// Throws for a line that has no key or, if any keys are `known`, another. A misspelt line would
  /// otherwise leave a default in place.
  void refuse_other_lines(const std::vector<std::string>& known = {}) const;

 private:
  void add_line(std::string_view line, Syntax syntax);

  /// Each line, after its key; that is empty if it has none.
  std::vector<std::pair<std::string, std::string>> lines_;
  std::map<std::string, std::string> values_;
  std::string first_line_;
  std::uint64_t size_ = 0;
};

/// The data file that a header names. Throws if it may lie outside the header's folder, and for a
/// list or a pattern of files.
std::filesystem::path data_file_named(const std::filesystem::path& header, const std::string& name);

/// The runs of characters that are not among `separators`.
std::vector<std::string> words_of(std::string_view text, std::string_view separators = " \t");

}  // namespace wavepatch::convert
