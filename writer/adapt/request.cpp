#include "writer/adapt/request.hpp"

#include "core/util/text.hpp"
#include "wavepatch/info.hpp"
#include "writer/declare/options.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

constexpr std::array kOptionsOfOneField{"tolerance", "relative-tolerance", "fill", "codec"};

void apply(const OptionTexts& given, bool one_field, std::string_view more_names,
           WriteOptions& write, FieldOptions& field) {
  std::vector<NamedOption> known = named_options();
  std::erase_if(known, [&](const NamedOption& option) {
    return one_field &&
           std::count(kOptionsOfOneField.begin(), kOptionsOfOneField.end(), option.name) == 0;
  });
  for (const auto& entry : given) {
    const auto option = std::find_if(known.begin(), known.end(), [&](const NamedOption& named) {
      return named.name == entry.first;
    });
    if (option == known.end()) {
      reject("there is no option ", quote(entry.first), "; the options: ", more_names,
             more_names.empty() ? "" : ", ", list_names(known));
    }
    option->set(entry.second, write, field);
  }
}

}  // namespace

bool StepRequest::wants(const std::string& array) const {
  return fields.empty() || std::count(fields.begin(), fields.end(), array) > 0;
}

FieldOptions StepRequest::options_for(const std::string& field, bool is_position) const {
  if (const auto own = by_field.find(field); own != by_field.end()) return own->second;
  return is_position ? FieldOptions{.codec = options.codec} : options;
}

std::set<std::string> StepRequest::named_fields() const {
  std::set<std::string> names(fields.begin(), fields.end());
  for (const auto& entry : by_field) names.insert(entry.first);
  return names;
}

void apply_options(const OptionTexts& general, const std::map<std::string, OptionTexts>& by_field,
                   WriteOptions& write, StepRequest& request, std::string_view more_names) {
  apply(general, false, more_names, write, request.options);
  for (const auto& entry : by_field) {
    FieldOptions options = request.options_for(entry.first, entry.first == kPosition);
    if (entry.second.contains("tolerance") || entry.second.contains("relative-tolerance")) {
      options.tolerance = options.relative_tolerance = 0;
    }
    in_context([&] { return concat("field ", quote(entry.first)); },
               [&] { apply(entry.second, true, {}, write, options); });
    request.by_field[entry.first] = options;
  }
}

}  // namespace wavepatch::adapt
