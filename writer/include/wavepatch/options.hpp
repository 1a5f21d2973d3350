#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "wavepatch/write_options.hpp"

// The writer's options by name, for command lines, configuration files and other languages.
namespace wavepatch {

/// One of WriteOptions or of FieldOptions.
struct NamedOption {
  enum class Form { number, whole_number, on_off, choice, sizes, sample };
  /// Who is offered it. The last are callers who place boxes and pass on errors themselves.
  enum class Audience { everyone, experts, benchmarks, libraries };

  std::string name;
  /// It stands for the value in a list of options, such as "N" or "level|patch".
  std::string placeholder;
  std::string help;
  Audience audience = Audience::experts;
  /// It is one of the ways to state the error bound, of which a field has only one.
  bool is_error_bound = false;
  /// The value for all fields also holds for positions, which have units of their own.
  bool reaches_positions = false;
  bool may_differ_between_ranks = false;

  // These follow from the member.
  Form form = Form::number;
  bool of_field = false;
  std::vector<std::string> choices{};
  /// Throws an Error that names the option if the text is no value for it.
  std::function<void(std::string_view text, WriteOptions&, FieldOptions&)> set{};
  /// As `set` takes it. Empty for an option that has no value.
  std::function<std::string(const WriteOptions&, const FieldOptions&)> get{};

  static const std::vector<NamedOption>& all();
  /// An underscore stands for a hyphen. It throws if there is no such option.
  static const NamedOption& find(std::string_view name);

  // Each also throws if the option belongs to the other, where it would have no effect.
  void apply(std::string_view text, WriteOptions& options) const;
  void apply(std::string_view text, FieldOptions& options) const;
};

/// Options as a user gives them: for the writer, for all fields, and for single fields.
class WriteSettings {
 public:
  WriteOptions write;
  /// For all fields.
  bool allow_gaps = false;

  // Each throws for a name or a value that is wrong. The message lists the options, after the
  // caller's `other_names`.
  void set(std::string_view name, std::string_view text, std::string_view other_names = {});
  void set_for_field(const std::string& field, std::string_view name, std::string_view text);

  [[nodiscard]] FieldOptions options_for(const std::string& field, bool is_position) const;
  /// Those that have options of their own.
  [[nodiscard]] std::set<std::string> named_fields() const;

  /// Whether giving the option `higher`, closer to the data, takes the place of `lower`.
  static bool overrides(std::string_view higher, std::string_view lower);
  /// Whether an option for all fields holds for one that has been given the options `own`.
  static bool inherits(std::string_view general, const std::vector<std::string>& own,
                       bool is_position);

 private:
  using Texts = std::map<std::string, std::string>;

  Texts general_;
  std::map<std::string, Texts> by_field_;
};

}  // namespace wavepatch
