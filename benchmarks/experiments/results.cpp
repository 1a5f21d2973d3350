#include "benchmarks/experiments/results.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "wavepatch/support/text.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

const Figure* find_figure(const Figures& figures, std::string_view name) {
  const auto found = std::ranges::find(figures, name, &Figure::name);
  return found != figures.end() ? &*found : nullptr;
}

bool is_whole(double value) {
  return value == std::floor(value) && std::abs(value) < 0x1p63;
}

bool is_list(const Figure& figure) {
  return std::holds_alternative<Figure::List>(figure.value);
}

Json to_json(double value) {
  return is_whole(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json to_json(const Figures& figures) {
  Json json = Json::object();
  for (const auto& [name, value] : figures) {
    if (const auto* number = std::get_if<double>(&value)) json[name] = to_json(*number);
    if (const auto* text = std::get_if<std::string>(&value)) json[name] = *text;
    if (const auto* list = std::get_if<Figure::List>(&value)) {
      Json& items = json[name] = Json::array();
      for (const double item : *list) items.push_back(to_json(item));
    }
  }
  return json;
}

std::string table_text(const Figure& figure) {
  if (const auto* text = std::get_if<std::string>(&figure.value)) return *text;
  const double number = std::get<double>(figure.value);
  if (std::abs(number) >= 1000 || is_whole(number)) return to_json(std::round(number)).dump();
  return significant(number, 3);
}

std::string csv_text(const Figure& figure) {
  if (const auto* number = std::get_if<double>(&figure.value)) return to_json(*number).dump();
  std::string text;
  if (const auto* list = std::get_if<Figure::List>(&figure.value)) {
    for (const double item : *list) text += concat(text.empty() ? "" : " ", to_json(item).dump());
    return text;
  }
  for (const char letter : std::get<std::string>(figure.value)) {
    text.append(letter == '"' ? 2 : 1, letter);
  }
  return text.find_first_of(",\"\r\n") == std::string::npos ? text : concat('"', text, '"');
}

std::vector<std::string> columns_of(const std::vector<Figures>& rows, bool with_lists) {
  std::vector<std::string> columns;
  for (const Figures& row : rows) {
    for (const Figure& figure : row) {
      if (is_list(figure) && !with_lists) continue;
      if (std::ranges::find(columns, figure.name) == columns.end()) columns.push_back(figure.name);
    }
  }
  return columns;
}

std::vector<std::string> modelled_names(const Results& results) {
  std::vector<Figures> all = results.rows;
  all.insert(all.end(), {results.setting, results.conclusion});
  std::vector<std::string> names = columns_of(all, true);
  std::erase_if(names, [](const std::string& name) { return !name.starts_with(kModelled); });
  return names;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Figure::Figure(std::string figure, const Index3& size)
    : name(std::move(figure)), value(concat(size[0], ',', size[1], ',', size[2])) {}

void extend(Figures& figures, const Figures& more) {
  figures.insert(figures.end(), more.begin(), more.end());
}

double number_in(const Figures& figures, std::string_view name) {
  return std::get<double>(find_figure(figures, name)->value);
}

Figures medians_of(const std::vector<Figures>& runs) {
  Figures medians;
  std::vector<double> values(runs.size());
  for (std::size_t i = 0; i < runs[0].size(); ++i) {
    Figure& figure = medians.emplace_back(runs[0][i]);
    if (auto* list = std::get_if<Figure::List>(&figure.value)) {
      for (std::size_t item = 0; item < list->size(); ++item) {
        for (std::size_t run = 0; run < runs.size(); ++run) {
          values[run] = std::get<Figure::List>(runs[run][i].value)[item];
        }
        (*list)[item] = median(values);
      }
      continue;
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
      values[run] = std::get<double>(runs[run][i].value);
    }
    figure.value = median(values);
    if (figure.name == "seconds") {
      extend(medians,
             {{"fastest", std::ranges::min(values)}, {"slowest", std::ranges::max(values)}});
    }
  }
  return medians;
}

std::string line_of(const Figures& figures) {
  std::string line;
  for (const Figure& figure : figures) {
    if (is_list(figure) || table_text(figure).empty()) continue;
    line += concat(line.empty() ? "" : ", ", figure.name, ' ', table_text(figure));
  }
  return line.empty() ? line : line + '\n';
}

std::string as_table(const Results& results) {
  const std::vector<std::string> names = columns_of(results.rows, false);
  const auto cell = [&](std::size_t row, std::size_t name) {
    if (row == 0) return names[name];
    const Figure* figure = find_figure(results.rows[row - 1], names[name]);
    return figure != nullptr ? table_text(*figure) : "-";
  };
  const std::size_t rows = results.rows.size() + 1;
  std::vector<std::string> lines(results.sideways ? names.size() : rows);
  for (std::size_t column = 0; column < (results.sideways ? rows : names.size()); ++column) {
    std::vector<std::string> cells;
    std::size_t width = 0;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      cells.push_back(results.sideways ? cell(column, line) : cell(line, column));
      width = std::max(width, cells.back().size());
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string padding(width - cells[line].size(), ' ');
      lines[line] += column == 0 ? cells[line] + padding : concat("  ", padding, cells[line]);
    }
  }
  std::string table = line_of(results.setting);
  for (const std::string& line : lines) table += line + '\n';
  if (!modelled_names(results).empty()) {
    table += concat("Figures named ", kModelled, "* are computed, and not measured.\n");
  }
  return table + line_of(results.conclusion);
}

std::string as_json(const Results& results) {
  Json json = to_json(results.setting);
  for (const Figures& row : results.rows) json["results"].push_back(to_json(row));
  json.update(to_json(results.conclusion));
  json["modelled"] = modelled_names(results);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_csv(const Results& results) {
  std::vector<Figures> rows = results.rows;
  for (Figures& row : rows) {
    extend(row, results.setting);
    extend(row, results.conclusion);
  }
  const std::vector<std::string> columns = columns_of(rows, true);
  std::string csv;
  for (const std::string& column : columns) csv += column + ',';
  csv.back() = '\n';
  for (const Figures& row : rows) {
    for (const std::string& column : columns) {
      const Figure* figure = find_figure(row, column);
      csv += (figure != nullptr ? csv_text(*figure) : "") + ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

}  // namespace wavepatch::cli::bench
