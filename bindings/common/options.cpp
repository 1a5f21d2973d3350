#include "bindings/common/options.hpp"

#include <algorithm>

#include "core/format/limits.hpp"
#include "writer/options.hpp"

namespace wavepatch::bindings {
namespace {

using namespace detail;

/// Only a caller who places boxes can leave gaps, so command lines have no use for this one.
void set_allow_gaps(std::string_view text, WriteOptions& /*writer*/, FieldOptions& field) {
  if (text != "on" && text != "off") reject("allow-gaps: ", quote(text), " is neither on nor off");
  check_options(field);
  field.allow_gaps = text == "on";
}

/// One for all components.
void set_inherited_error(std::string_view text, WriteOptions& /*writer*/, FieldOptions& field) {
  const std::optional<double> error = parse_number<double>(text);
  if (!error) reject("inherited-error: ", quote(text), " is not a number");
  check_options(field);
  field.inherited_error.assign(std::clamp(field.components, 0, kMostComponents), *error);
}

const NamedOption& find_option(std::string_view name) {
  static const std::vector<NamedOption> options = [] {
    std::vector<NamedOption> all = named_options();
    all.push_back({"allow-gaps", "on|off", "", set_allow_gaps});
    all.push_back({"inherited-error", "E", "", set_inherited_error});
    return all;
  }();
  std::string hyphenated(name);
  std::replace(hyphenated.begin(), hyphenated.end(), '_', '-');
  for (const NamedOption& option : options) {
    if (option.name == hyphenated) return option;
  }
  reject("there is no option ", quote(name), "; the options: ", list_names(options));
}

}  // namespace

bool is_field_option(std::string_view name, std::string_view value) {
  const NamedOption& option = find_option(name);
  WriteOptions writer;
  FieldOptions field;
  option.set(value, writer, field);
  // An option checks only the struct that it belongs to, so only a field's minds an invalid field.
  field.inherited_error = {-1};
  try {
    option.set(value, writer, field);
    return false;
  } catch (const Error&) {
    return true;
  }
}

void set_option(WriteOptions& options, std::string_view name, std::string_view value) {
  if (is_field_option(name, value)) reject(quote(name), " is an option of fields, not of writers");
  FieldOptions unused;
  find_option(name).set(value, options, unused);
}

void set_option(FieldOptions& options, std::string_view name, std::string_view value) {
  if (!is_field_option(name, value)) reject(quote(name), " is an option of writers, not of fields");
  WriteOptions unused;
  find_option(name).set(value, unused, options);
}

}  // namespace wavepatch::bindings
