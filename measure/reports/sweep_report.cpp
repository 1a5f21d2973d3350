#include "measure/reports/table.hpp"
#include "wavepatch/measure/reports.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::string ratio_text(double ratio) {
  return significant(ratio, 3) + 'x';
}

/// All the fields as one, with only their sizes.
FieldSweep total_of(const Sweep& sweep) {
  FieldSweep total;
  total.trials.resize(sweep.fields[0].trials.size());
  for (const FieldSweep& field : sweep.fields) {
    total.raw_bytes += field.raw_bytes;
    for (std::size_t t = 0; t < total.trials.size(); ++t) {
      total.trials[t].tolerance = field.trials[t].tolerance;
      total.trials[t].bytes += field.trials[t].bytes;
    }
  }
  return total;
}

std::string field_text(const FieldSweep& field) {
  std::vector<TableRow> rows{{"tolerance", "bound", "ratio", "size"}};
  add_error_headings(rows[0]);
  for (const Trial& trial : field.trials) {
    rows.push_back({describe(trial.tolerance), significant(trial.bound, 3),
                    ratio_text(field.ratio(trial)), byte_size(trial.bytes)});
    add_errors(trial.errors, rows.back());
  }
  const std::string sampled =
      concat(", from ", significant(100 * field.fraction, 2), "% of its values");
  return concat(describe(field.name), ": ", field.type,
                field.components > 1 ? concat(" x ", field.components) : "", ", ",
                byte_size(field.raw_bytes), ", range ",
                significant(field.trials[0].errors.range, 4),
                field.units.empty() ? "" : " in " + quote(field.units),
                field.fraction < 1 ? sampled : "", '\n', format_table(rows));
}

ReportJson sizes_to_json(const FieldSweep& field, const Trial& trial) {
  return {{"tolerance", trial.tolerance.absolute},
          {"relative_tolerance", trial.tolerance.relative},
          {"pointwise_tolerance", trial.tolerance.pointwise},
          {"ratio", field.ratio(trial)},
          {"stored_bytes", std::llround(trial.bytes)}};
}

}  // namespace

std::string describe(const ErrorBound& tolerance) {
  if (tolerance.is_exact()) return "lossless";
  if (tolerance.pointwise > 0) return concat("pointwise ", significant(tolerance.pointwise, 6));
  return tolerance.relative > 0 ? concat("relative ", significant(tolerance.relative, 6))
                                : significant(tolerance.absolute, 6);
}

std::string report_text(const Sweep& sweep) {
  std::string text;
  for (const FieldSweep& field : sweep.fields)
    text += concat(text.empty() ? "" : "\n", field_text(field));
  if (sweep.fields.size() > 1) {
    const FieldSweep total = total_of(sweep);
    std::vector<TableRow> rows{{"tolerance", "ratio", "size"}};
    for (const Trial& trial : total.trials)
      rows.push_back(
          {describe(trial.tolerance), ratio_text(total.ratio(trial)), byte_size(trial.bytes)});
    text += concat("\nall ", sweep.fields.size(), " fields: ", byte_size(total.raw_bytes), '\n',
                   format_table(rows));
  }
  if (sweep.is_sampled() || !sweep.notes.empty()) text += '\n';
  if (sweep.is_sampled()) {
    text += concat("These are estimates from a sample",
                   sweep.steps_tried < sweep.steps
                       ? concat(" in ", sweep.steps_tried, " of ", sweep.steps, " steps")
                       : "",
                   ". The largest errors are those of the sample.\n");
  }
  for (const std::string& note : sweep.notes) text += as_sentence(note);
  return text;
}

std::string report_json(const Sweep& sweep) {
  ReportJson json{
      {"sampled", sweep.is_sampled()}, {"steps", sweep.steps}, {"steps_tried", sweep.steps_tried}};
  for (const FieldSweep& field : sweep.fields) {
    ReportJson entry = name_to_json(field.name);
    entry.update({{"type", to_string(field.type)},
                  {"components", field.components},
                  {"units", field.units},
                  {"raw_bytes", std::llround(field.raw_bytes)},
                  {"fraction", field.fraction}});
    for (const Trial& trial : field.trials) {
      ReportJson row = sizes_to_json(field, trial);
      row["bound"] = trial.bound;
      add_errors(trial.errors, row);
      entry["trials"].push_back(row);
    }
    json["fields"].push_back(entry);
  }
  const FieldSweep total = total_of(sweep);
  for (const Trial& trial : total.trials) json["total"].push_back(sizes_to_json(total, trial));
  json["notes"] = sweep.notes;
  json["text"] = report_text(sweep);
  return one_line(json);
}

}  // namespace wavepatch::measure
