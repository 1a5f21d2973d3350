#pragma once

#include "convert/libraries/array_file.hpp"
#include "convert/libraries/slab_parts.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert {

/// An HDF5 file that is read. Paths in it have no leading slash, and that of the root is empty.
class Hdf5File {
 public:
  explicit Hdf5File(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::vector<ArrayEntry>& arrays() const { return file_->contents().arrays; }
  [[nodiscard]] const std::map<std::string, Attributes>& groups() const {
    return file_->contents().groups;
  }
  /// Null if there is no such array.
  [[nodiscard]] const ArrayEntry* array(const std::string& path) const;
  /// Of a group or an array. Null if there is neither.
  [[nodiscard]] const Attributes* attributes(const std::string& path) const;
  /// The sorted names of the groups and arrays that are directly in a group.
  [[nodiscard]] const std::vector<std::string>& names_in(const std::string& group) const;

  /// Its errors name the file and the array.
  void read(const ArrayEntry& array, const detail::Slab& slab, void* out) const;
  [[nodiscard]] std::vector<std::string> read_texts(const ArrayEntry& array) const;

  /// Errors of `work` then name the file.
  template <class Work>
  auto reading(const Work& work) const {
    return detail::in_context([&] { return "cannot read " + detail::quote(path_); }, work);
  }

 private:
  std::string path_;
  std::unique_ptr<ArrayFile> file_;
  std::map<std::string, const ArrayEntry*> arrays_;
  std::map<std::string, std::vector<std::string>> names_;
};

using Hdf5FilePtr = std::shared_ptr<const Hdf5File>;

/// Without a slash at either end.
std::string bare_path(std::string_view path);

// Programs differ in whether they write one value as a list. Each is empty if there is no such
// attribute, or if it has the other kind.
std::vector<std::string> texts_named(const Attributes& attributes, const std::string& name);
std::vector<double> numbers_named(const Attributes& attributes, const std::string& name);

inline std::string text_named(const Attributes& attributes, const std::string& name,
                              const std::string& otherwise = "") {
  const std::vector<std::string> texts = texts_named(attributes, name);
  return texts.empty() ? otherwise : texts[0];
}

/// Throws unless there are `count` of them.
std::vector<double> required_numbers(const Attributes& attributes, const std::string& name,
                                     std::size_t count);

inline double number_named(const Attributes& attributes, const std::string& name,
                           double otherwise) {
  return attributes.contains(name) ? required_numbers(attributes, name, 1)[0] : otherwise;
}

}  // namespace wavepatch::convert
