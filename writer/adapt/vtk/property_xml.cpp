#include <sstream>

#include "wavepatch/adapt/saving.hpp"

namespace wavepatch::adapt {
namespace {

using detail::concat;
using Form = NamedOption::Form;

/// "relative-tolerance" as "RelativeTolerance", or with a `separator` between the words.
std::string capitalised(const std::string& name, const char* separator = "") {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i == 0 || name[i - 1] == '-';
    text += name[i] == '-' ? separator
                           : concat(static_cast<char>(starts_word ? name[i] - 'a' + 'A' : name[i]));
  }
  return text;
}

/// It may also be empty, which is how ParaView shows a value that is not set.
bool is_list(const NamedOption& option) {
  return option.form == Form::sizes || option.form == Form::sample;
}

std::string domain_of(const NamedOption& option) {
  if (option.form == Form::on_off) return R"(<BooleanDomain name="bool"/>)";
  if (option.form == Form::number) return R"(<DoubleRangeDomain name="range" min="0"/>)";
  if (option.form == Form::whole_number) return R"(<IntRangeDomain name="range" min="0"/>)";
  std::string values;
  for (const std::string& choice : option.choices)
    values += concat(R"(<String value=")", choice, R"("/>)");
  return values.empty()
             ? ""
             : concat(R"(<StringListDomain name="list">)", values, "</StringListDomain>");
}

/// ParaView shows no label beside a list of numbers, so a list gets a group of its own.
std::string mention_of(const NamedOption& option) {
  std::string property = concat(R"(<Property name=")", capitalised(option.name), R"("/>)");
  if (!is_list(option)) return property;
  return concat(R"(<PropertyGroup label=")", capitalised(option.name, " "), R"(">)", property,
                "</PropertyGroup>");
}

std::string property_of(const NamedOption& option) {
  const bool is_real = option.form == Form::number || option.form == Form::sample;
  const std::string tag = concat(option.form == Form::choice ? "String"
                                 : is_real                   ? "Double"
                                                             : "Int",
                                 "VectorProperty");
  std::string value = option.get({}, {});
  const std::string help = is_list(option) && !value.empty()
                               ? concat(option.help, "; ", value, " by default")
                               : option.help;
  if (option.form == Form::on_off) value = concat(value == "on" ? 1 : 0);
  const std::string command =
      is_list(option)
          ? R"(command="AddToOption" clean_command="ClearOption" repeat_command="1" number_of_elements_per_command="1")"
          : concat(R"(command=")", option.form == Form::choice ? "SetOption" : "SetNumberOption",
                   R"(" number_of_elements="1" default_values=")", value, '"');
  const bool is_common = option.audience == NamedOption::Audience::everyone;
  return concat('<', tag, R"( name=")", capitalised(option.name), R"(" initial_string=")",
                option.name, R"(" )", command, R"( panel_visibility=")",
                is_common ? "default" : "advanced", R"(">)", domain_of(option),
                "<Documentation><![CDATA[", help, ".]]></Documentation></", tag, '>',
                is_list(option) ? mention_of(option) : "");
}

}  // namespace

std::string with_option_properties(const std::string& xml) {
  std::map<std::string, std::string> markers;
  for (const NamedOption& option : NamedOption::all()) {
    if (option.audience > NamedOption::Audience::experts) continue;
    const char* which = option.audience == NamedOption::Audience::everyone ? "COMMON" : "ADVANCED";
    markers[concat('@', which, "_OPTIONS@")] += property_of(option) + '\n';
    markers[concat("@EXPOSED_", which, "_OPTIONS@")] += mention_of(option) + '\n';
  }
  std::istringstream in(xml);
  std::string filled;
  for (std::string line; std::getline(in, line);) {
    const auto marker = markers.find(std::string(detail::trimmed(line)));
    filled += marker != markers.end() ? marker->second : line + '\n';
  }
  return filled;
}

}  // namespace wavepatch::adapt
