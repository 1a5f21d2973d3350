#include "measure/reports/table.hpp"

#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

ReportJson or_null(const std::optional<double>& number) {
  return number ? ReportJson(*number) : ReportJson();
}

}  // namespace

std::string format_table(const std::vector<TableRow>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string text;
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      text += i == 0 ? concat("  ", row[i], padding) : concat("  ", padding, row[i]);
    }
    text += '\n';
  }
  return text;
}

void add_error_headings(TableRow& row) {
  row.insert(row.end(), {"largest", "RMS", "PSNR", "pointwise", "(mean)", "gradient"});
}

void add_errors(const Errors& errors, TableRow& row) {
  const std::string without_psnr = errors.largest == 0 && errors.values > 0 ? "exact" : "-";
  row.insert(row.end(),
             {significant(errors.largest, 3), significant(errors.rms, 3),
              errors.psnr ? significant(*errors.psnr, 3) + " dB" : without_psnr,
              significant(errors.largest_pointwise, 2), significant(errors.mean_pointwise, 2),
              errors.gradient ? significant(*errors.gradient, 2) : "-"});
}

void add_errors(const Errors& errors, ReportJson& json) {
  json.update({{"max_error", errors.largest},
               {"rms_error", errors.rms},
               {"psnr", or_null(errors.psnr)},
               {"max_pointwise_error", errors.largest_pointwise},
               {"mean_pointwise_error", errors.mean_pointwise},
               {"zeros_changed", errors.zeros_changed},
               {"gradient_error", or_null(errors.gradient)},
               {"max_gradient_error", or_null(errors.largest_gradient)},
               {"range", errors.range},
               {"values", errors.values},
               {"missing", errors.missing},
               {"hidden", errors.hidden}});
}

ReportJson name_to_json(const FieldName& name) {
  return {{"name", name.field}, {"mesh", name.mesh}, {"kind", name.kind}};
}

std::string one_line(const ReportJson& json) {
  return json.dump(-1, ' ', false, ReportJson::error_handler_t::replace);
}

std::string as_sentence(std::string text) {
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text + ".\n";
}

}  // namespace wavepatch::measure
