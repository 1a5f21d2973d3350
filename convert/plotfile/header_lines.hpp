#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wavepatch/amr_geometry.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

/// A box as AMReX writes it.
struct TypedBox {
  /// In the indices of its samples.
  Box box;
  Nodal nodal{};
};

/// One of the text files of a plotfile, taken line by line. Errors name the file and the line.
class HeaderLines {
 public:
  explicit HeaderLines(std::filesystem::path path);

  [[nodiscard]] bool done() const { return rest_.empty(); }
  /// Without white space at its ends. `what` says what it should hold.
  std::string_view line(std::string_view what);
  /// At least `count` of them. Brackets and commas separate them as spaces do.
  std::vector<std::int64_t> integers(std::string_view what, std::size_t count);
  std::int64_t integer(std::string_view what, std::int64_t lowest, std::int64_t highest);
  std::vector<double> reals(std::string_view what, std::size_t count);
  /// The first `count` boxes of a line.
  std::vector<TypedBox> boxes(std::string_view what, int dimensions, std::size_t count);
  /// A name that the file gives, which has to stay in its folder.
  [[nodiscard]] std::filesystem::path path_of(std::string_view name) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    detail::fail(ErrorKind::damaged, detail::quote(path_.string()), ", line ", line_number_, ": ",
                 parts...);
  }

  HeaderLines(const HeaderLines&) = delete;
  HeaderLines& operator=(const HeaderLines&) = delete;

 private:
  template <class T>
  std::vector<T> numbers(std::string_view what, std::size_t count);

  std::filesystem::path path_;
  std::string text_;
  std::string_view rest_;
  std::int64_t line_number_ = 0;
};

/// The whole numbers in `text`, whatever is between them.
std::vector<std::int64_t> integers_in(std::string_view text);

/// From the 3 * `dimensions` numbers of its first and last sample and its nodal axes. Nothing if
/// they make no box.
std::optional<TypedBox> typed_box(std::span<const std::int64_t> numbers, int dimensions);

}  // namespace wavepatch::convert
