#include "measure/reports/table.hpp"
#include "wavepatch/measure/reports.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::string with_steps(const Remark& remark) {
  constexpr std::size_t kMostSteps = 6;
  const std::vector<std::int64_t>& steps = remark.steps;
  std::string list;
  for (std::size_t i = 0; i < steps.size() && i < kMostSteps; ++i)
    list += concat(i > 0 ? ", " : "", steps[i]);
  if (steps.size() > kMostSteps)
    list += concat(" and ", steps.size() - kMostSteps, " more up to ", steps.back());
  if (steps.empty()) return remark.text;
  return concat(remark.text, steps.size() > 1 ? " (steps " : " (step ", list, ')');
}

std::string remarks_text(const char* heading, const std::vector<Remark>& remarks) {
  constexpr std::size_t kMostShown = 20;
  std::string text = remarks.empty() ? "" : concat(heading, ":\n");
  for (std::size_t i = 0; i < remarks.size() && i < kMostShown; ++i)
    text += "  " + as_sentence(with_steps(remarks[i]));
  if (remarks.size() > kMostShown)
    text += concat("  There are ", remarks.size() - kMostShown, " more.\n");
  return text;
}

/// A field's name, and its mesh where that is needed.
std::string label_of(const FieldName& name, const std::vector<FieldComparison>& all) {
  const auto is_namesake = [&](const FieldComparison& other) {
    return other.name.field == name.field;
  };
  if (std::ranges::count_if(all, is_namesake) == 1) return quote(name.field);
  return concat(quote(name.field), " of ", name.mesh.empty() ? name.kind : quote(name.mesh));
}

const char* closeness_of(const std::vector<FieldComparison>& fields) {
  if (std::ranges::any_of(fields, [](const auto& field) { return field.bound > 0; }))
    return "within the recorded bounds";
  return std::ranges::any_of(fields, [](const auto& field) { return field.errors.largest > 0; })
             ? "up to rounding"
             : "exactly";
}

ReportJson remarks_to_json(const std::vector<Remark>& remarks) {
  ReportJson list = ReportJson::array();
  for (const Remark& remark : remarks)
    list.push_back({{"message", with_steps(remark)}, {"steps", remark.steps}});
  return list;
}

}  // namespace

std::string report_text(const Comparison& comparison) {
  std::vector<TableRow> rows{{"field", "bound"}};
  add_error_headings(rows[0]);
  rows[0].emplace_back("within");
  for (const FieldComparison& field : comparison.fields) {
    rows.push_back({label_of(field.name, comparison.fields),
                    field.pointwise_bound > 0
                        ? concat(significant(100 * field.pointwise_bound, 3), '%')
                        : significant(field.bound, 3)});
    add_errors(field.errors, rows.back());
    rows.back().emplace_back(field.beyond_bound + field.mismatched == 0 ? "yes" : "NO");
  }
  std::string text = concat(comparison.fields.empty() ? "" : format_table(rows),
                            remarks_text("Notes", comparison.notes),
                            remarks_text("Differences", comparison.differences));
  if (!comparison.agree()) return text;
  const auto coordinates =
      std::ranges::count(comparison.fields, true, &FieldComparison::is_coordinate);
  return text +
         as_sentence(concat(comparison.first, " and ", comparison.second, " agree ",
                            closeness_of(comparison.fields),
                            comparison.is_partial ? " in what was chosen: " : ": ",
                            counted(std::ssize(comparison.fields) - coordinates, "field"),
                            coordinates > 0 ? " and " + counted(coordinates, "coordinate") : "",
                            " in ", counted(comparison.steps, "step")));
}

std::string report_json(const Comparison& comparison) {
  ReportJson json{{"agree", comparison.agree()},
                  {"partial", comparison.is_partial},
                  {"steps", comparison.steps},
                  {"fields", ReportJson::array()}};
  for (const FieldComparison& field : comparison.fields) {
    ReportJson entry = name_to_json(field.name);
    entry.update({{"bound", field.bound},
                  {"pointwise_bound", field.pointwise_bound},
                  {"beyond_bound", field.beyond_bound},
                  {"mismatched", field.mismatched},
                  {"is_coordinate", field.is_coordinate}});
    add_errors(field.errors, entry);
    json["fields"].push_back(entry);
  }
  json["differences"] = remarks_to_json(comparison.differences);
  json["notes"] = remarks_to_json(comparison.notes);
  json["text"] = report_text(comparison);
  return one_line(json);
}

}  // namespace wavepatch::measure
