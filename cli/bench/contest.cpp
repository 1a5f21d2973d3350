#include "cli/bench/contest.hpp"

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/progress.hpp"
#include "core/util/file.hpp"
#include "core/util/stopwatch.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

/// A new folder that all ranks know, and that rank 0 removes.
class Scratch {
 public:
  Scratch(const Ranks& ranks, const fs::path& parent) : owner_(ranks.rank() == 0) {
    ranks.first_does([&] {
      path_ = (parent / ("wavepatch-bench-" + hex(random_token()))).string();
      std::error_code error;
      fs::create_directory(path_, error);
      check(error, "create the directory", path_);
    });
    ranks.broadcast(path_);
  }
  ~Scratch() {
    std::error_code ignored;
    if (owner_) fs::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  bool owner_;
  std::string path_;
};

Figures run_once(const Ranks& ranks, const Arguments& arguments, const Contender& contender) {
  const Scratch scratch(ranks, arguments.directory);
  ranks.all_do([] {});  // The ranks start together.
  Stopwatch stopwatch;
  Figures figures = contender.run(scratch.path());
  double seconds = stopwatch.lap();
  ranks.max({&seconds, 1});
  figures.insert(figures.begin(), {"seconds", seconds});
  return figures;
}

Json plain_number(double value) {
  return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json summarise(const std::string& name, const std::vector<Figures>& runs) {
  Json row{{"name", name}};
  for (std::size_t i = 0; i < runs[0].size(); ++i) {
    std::vector<double> values;
    values.reserve(runs.size());
    for (const Figures& run : runs) values.push_back(run[i].second);
    std::sort(values.begin(), values.end());
    row[runs[0][i].first] =
        plain_number((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2);
    if (i == 0) row.update({{"fastest", values.front()}, {"slowest", values.back()}});
  }
  return row;
}

std::string cell_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_float() ? significant(value.get<double>(), 3) : value.dump();
}

void print_table(const Json& report) {
  std::string setting;
  for (const auto& item : report.items()) {
    if (item.key() == "results") continue;
    setting += concat(setting.empty() ? "" : ", ", item.key(), ' ', cell_text(item.value()));
  }
  const Json& rows = report["results"];
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& column : rows[0].items()) {
    std::vector<std::string> cells{column.key()};
    for (const Json& row : rows) cells.push_back(cell_text(row.value(column.key(), Json("-"))));
    std::size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, cell.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(width - cells[i].size(), ' ');
      lines[i] += column.key() == "name" ? cells[i] + padding : concat("  ", padding, cells[i]);
    }
  }
  std::cout << setting << '\n';
  for (const std::string& line : lines) std::cout << line << '\n';
}

}  // namespace

void run_contest(const Ranks& ranks, const Arguments& arguments, const Figures& setting,
                 const std::vector<Contender>& contenders) {
  std::vector<std::vector<Figures>> runs(contenders.size());
  {
    Progress progress("Measuring", ranks.rank() == 0, false);
    for (int run = 0; run <= arguments.runs; ++run) {
      progress.show(run / (arguments.runs + 1.0));
      for (std::size_t i = 0; i < contenders.size(); ++i) {
        const Figures figures = run_once(ranks, arguments, contenders[i]);
        if (run > 0) runs[i].push_back(figures);
      }
    }
  }
  if (ranks.rank() != 0) return;
  Json report{{"ranks", ranks.size()}, {"runs", arguments.runs}};
  for (const auto& [name, value] : setting) report[name] = plain_number(value);
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    report["results"].push_back(summarise(contenders[i].name, runs[i]));
  }
  if (!arguments.json) return print_table(report);
  std::cout << report.dump() << '\n';
}

}  // namespace wavepatch::cli
