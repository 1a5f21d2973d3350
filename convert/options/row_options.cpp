#include "convert/options/row_options.hpp"

#include "convert/options/values.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// At the last =, since a name may hold one.
std::pair<std::string, std::string> name_and_value(const std::string& text, const char* form) {
  const std::size_t mark = text.rfind('=');
  if (mark == std::string::npos || mark == 0) reject(quote(text), " does not have the form ", form);
  return {text.substr(0, mark), text.substr(mark + 1)};
}

/// Ids above 2^53 stay exact.
Number parse_end(std::string_view text, double if_empty) {
  text = trimmed(text);
  if (text.empty()) return if_empty;
  if (const auto whole = parse_number<std::int64_t>(text)) return *whole;
  if (const auto large = parse_number<std::uint64_t>(text)) return *large;
  return parse_value<double>(text);
}

ValueFilter parse_where(const std::string& text) {
  constexpr const char* kForm = "NAME[:COMPONENT]=MIN:MAX";
  const auto [name, interval] = name_and_value(text, kForm);
  const std::vector<std::string_view> ends = split(interval, ':');
  if (ends.size() != 2) reject(quote(text), " does not have the form ", kForm);
  ValueFilter filter{name, parse_end(ends[0], -HUGE_VAL), parse_end(ends[1], HUGE_VAL)};
  const auto above = [](long double a, long double b) { return a > b; };
  if (std::visit(above, filter.min, filter.max)) reject(quote(interval), " ends before it starts");
  return filter;
}

}  // namespace

std::vector<Option> sample_options(Request& request) {
  return {{"--fraction", "F", "A fair sample of this part of the set, from 0 to 1",
           [&request](const std::string& text) {
             request.fraction = parse_at_least(text, 0.0);
             if (request.fraction > 1) reject("it must be from 0 to 1, not ", text);
           }},
          {"--count", "N", "A fair sample of this many, before --bounds and --where",
           [&request](const std::string& text) {
             request.count = parse_at_least<std::int64_t>(text, 0);
           }}};
}

Option where_option(Request& request) {
  return {"--where", "NAME[:C]=MIN:MAX",
          "Those with a value in this interval, ends included; C is a component (0, 1 ... or x, "
          "y, z) or \"magnitude\"",
          [&request](const std::string& text) { request.where.push_back(parse_where(text)); }};
}

std::vector<Option> field_tolerance_options(Request& request) {
  const auto set = [&request](const std::string& field, const char* option,
                              const std::string& text) {
    if (request.named_fields().contains(field))
      reject(quote(field), " has been given a tolerance already");
    request.set_for_field(field, option, concat(parse_at_least(text, 0.0)));
  };
  const auto by_name = [=](const char* form, const char* option) {
    return [=](const std::string& text) {
      const auto [name, value] = name_and_value(text, form);
      set(name, option, value);
    };
  };
  return {
      {"--position-tolerance", "T",
       "Largest error of each coordinate of a particle or a mesh's point, which the options "
       "for all fields leave exact",
       [=](const std::string& text) { set(kPosition, "tolerance", text); }},
      {"--field-tolerance", "NAME=T", "For one field, in place of the general one; 0 is lossless",
       by_name("NAME=T", "tolerance")},
      {"--field-relative-tolerance", "NAME=R", "The same, as a fraction of its range",
       by_name("NAME=R", "relative-tolerance")},
      {"--field-pointwise-tolerance", "NAME=P", "The same, as a fraction of each value",
       by_name("NAME=P", "pointwise-tolerance")}};
}

}  // namespace wavepatch::convert
