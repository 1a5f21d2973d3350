#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wavepatch/convert/request.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::convert {

class InputSource;
struct FileFormat;
struct Summary;

/// A conversion that has passed the checks.
struct Job {
  const detail::Ranks& ranks;
  const Request& request;
  const FileFormat& output;
  const Progress& progress;
};

/// What a format can hold, and how it is read and written. convert/formats.cpp lists them all.
struct FileFormat {
  /// For messages.
  std::string_view name;
  /// In lower case.
  std::vector<std::string_view> extensions{};

  enum class Steps {
    one,
    /// Several, which are written together.
    series,
    /// Any number, and more can be added.
    appendable,
  };
  Steps steps = Steps::one;
  bool holds_grids = true;
  /// With their boxes. A format that holds only grids gets them resampled.
  bool holds_amr = false;
  /// Curvilinear or unstructured ones.
  bool holds_meshes = false;
  bool holds_particles = false;
  bool holds_variables = false;
  /// It has the attributes of fields, so packed numbers can stay packed.
  bool holds_attributes = false;
  bool holds_one_field = false;
  /// It takes --dims, --type, --components, --origin and --spacing, since it does not say all that.
  bool takes_layout = false;
  /// It takes --endian and --offset.
  bool takes_byte_order = false;

  /// It makes a series of several inputs itself. For other formats, convert/series does.
  bool takes_several = false;

  /// Null if it cannot be read. Collective.
  std::unique_ptr<InputSource> (*open)(const Job&) = nullptr;
  /// Null if it cannot be written. Unless its steps are appendable, the source is a dataset,
  /// which run() makes of any other input.
  /// Collective.
  Summary (*write)(const Job&, InputSource&) = nullptr;

  /// Options for writing that only this format has, or only a few. Here they only check their
  /// values, which `write` finds in the request.
  std::vector<Option> own_options{};
  /// These throw a UsageError for options that this format cannot follow. Either may be null.
  void (*check_input)(const Request&) = nullptr;
  void (*check_output)(const Request&) = nullptr;
  /// Leading bytes by which a file is recognised if its extension is unknown. The first format in
  /// the list that has the file's wins.
  std::vector<std::string_view> signatures{};

  [[nodiscard]] bool is_appendable() const { return steps == Steps::appendable; }
  /// A .vtp file holds poly data in their place.
  [[nodiscard]] bool holds_only_particles() const { return !holds_grids && !holds_amr; }
};

/// In lower case, also if the path ends in a slash.
inline std::string extension_of(std::filesystem::path path) {
  if (!path.has_filename()) path = path.parent_path();
  return detail::lower_case(path.extension().string());
}

}  // namespace wavepatch::convert
