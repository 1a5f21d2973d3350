#include <algorithm>

#include "wavepatch/support/text.hpp"

#include "wavepatch/options.hpp"

namespace wavepatch {

using namespace detail;

namespace {

const NamedOption& offered_option(std::string_view name, bool for_one_field,
                                  std::string_view other_names) {
  std::vector<NamedOption> offered = NamedOption::all();
  std::erase_if(offered, [&](const NamedOption& option) {
    return option.audience == NamedOption::Audience::libraries ||
           (for_one_field && !option.of_field);
  });
  if (std::ranges::count(offered, name, &NamedOption::name) > 0) return NamedOption::find(name);
  reject("there is no option ", quote(name), "; the options: ", other_names,
         other_names.empty() ? "" : ", ", list_names(offered));
}

/// Throws if the option does not go with the others.
void add_checked(const NamedOption& option, std::string_view text,
                 std::map<std::string, std::string>& texts) {
  FieldOptions trial;
  for (const auto& [name, other] : texts) {
    if (name != option.name) NamedOption::find(name).apply(other, trial);
  }
  option.apply(text, trial);
  texts[option.name] = text;
}

bool is_error_bound(std::string_view name) {
  std::string hyphenated(name);
  std::ranges::replace(hyphenated, '_', '-');
  return std::ranges::any_of(NamedOption::all(), [&](const NamedOption& option) {
    return option.is_error_bound && option.name == hyphenated;
  });
}

}  // namespace

void WriteSettings::set(std::string_view name, std::string_view text,
                        std::string_view other_names) {
  const NamedOption& option = offered_option(name, false, other_names);
  option.of_field ? add_checked(option, text, general_) : option.apply(text, write);
}

void WriteSettings::set_for_field(const std::string& field, std::string_view name,
                                  std::string_view text) {
  in_context([&] { return concat("field ", quote(field)); },
             [&] { add_checked(offered_option(name, true, {}), text, by_field_[field]); });
}

FieldOptions WriteSettings::options_for(const std::string& field, bool is_position) const {
  const auto found = by_field_.find(field);
  const Texts own = found != by_field_.end() ? found->second : Texts();
  std::vector<std::string> own_names;
  FieldOptions options{.allow_gaps = allow_gaps};
  for (const auto& [name, text] : own) {
    NamedOption::find(own_names.emplace_back(name)).apply(text, options);
  }
  for (const auto& [name, text] : general_) {
    if (inherits(name, own_names, is_position)) NamedOption::find(name).apply(text, options);
  }
  return options;
}

std::set<std::string> WriteSettings::named_fields() const {
  std::set<std::string> names;
  for (const auto& entry : by_field_) names.insert(entry.first);
  return names;
}

bool WriteSettings::overrides(std::string_view higher, std::string_view lower) {
  return higher == lower || (is_error_bound(higher) && is_error_bound(lower));
}

bool WriteSettings::inherits(std::string_view general, const std::vector<std::string>& own,
                             bool is_position) {
  return (!is_position || NamedOption::find(general).reaches_positions) &&
         std::ranges::none_of(own,
                              [&](const std::string& name) { return overrides(name, general); });
}

}  // namespace wavepatch
