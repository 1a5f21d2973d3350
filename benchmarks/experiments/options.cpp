#include "benchmarks/experiments/options.hpp"

#include "wavepatch/options.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/option_names.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

Index3 parse_edges(std::string_view text, std::int64_t longest) {
  std::vector<std::int64_t> edges = parse_sizes(text);
  edges.resize(3, edges.size() == 1 ? edges[0] : 1);
  for (const std::int64_t edge : edges) {
    if (edge < 1 || edge > longest) reject("an edge is 1 to ", longest, ", not ", edge);
  }
  return {edges[0], edges[1], edges[2]};
}

std::int64_t parse_count(std::string_view text, std::int64_t most) {
  const auto count = parse_value<std::int64_t>(text);
  if (count < 1 || count > most) reject("it must be 1 to ", most, ", not ", count);
  return count;
}

Option file_counts_option(std::vector<std::int64_t>& counts, std::string help) {
  return {"--files", "F,F,...", std::move(help), [&counts](const std::string& text) {
            counts = parse_list(text, [](auto part) { return parse_count(part, kMostFiles); });
            std::sort(counts.begin(), counts.end());
          }};
}

std::vector<std::int64_t> sweep_up_to(std::int64_t most) {
  constexpr std::int64_t kFew = 16;
  constexpr std::size_t kLeastCounts = 5;
  std::vector<std::int64_t> counts{most};
  while (counts.back() > kFew) counts.push_back(counts.back() / 4);
  while (counts.back() > 1 && counts.size() < kLeastCounts) counts.push_back(counts.back() / 2);
  std::reverse(counts.begin(), counts.end());
  return counts;
}

Option fields_option(int& fields, std::string help) {
  constexpr std::int64_t kMost = 1024;
  return {"--fields", "N", std::move(help), [&fields](const std::string& text) {
            fields = static_cast<int>(parse_count(text, kMost));
          }};
}

Option sync_option(bool& sync) {
  return {"--sync", "on|off", concat("Wait for the disk (default: ", sync ? "on)" : "off)"),
          [&sync](const std::string& text) { sync = parse_switch(text); }};
}

Option writer_option(std::string_view name, WriteOptions& write, FieldOptions& field) {
  const NamedOption& named = NamedOption::find(name);
  return {"--" + named.name, named.placeholder, named.help, [&](const std::string& text) {
            try {
              named.set(text, write, field);
              // Experiments lay out patches before there is a grid to choose them by.
              write.patch = sparse_patch(write.patch);
            } catch (const Error& error) {
              throw UsageError("--", error.what());
            }
          }};
}

std::vector<Option> dataset_options(DatasetChoice& choice, std::string dataset_help,
                                    std::string field_help) {
  // Options are set in the order of this list, wherever they are on the command line.
  const auto of_dataset = [&choice]() -> DatasetChoice& {
    if (choice.path.empty()) reject("it needs --dataset");
    return choice;
  };
  return {{"--dataset", "PATH", std::move(dataset_help),
           [&choice](const std::string& text) {
             if (text.empty()) reject("the path is empty");
             choice.path = text;
           }},
          {"--grid", "NAME", "Which of its grids",
           [=](const std::string& text) { of_dataset().grid = text; }},
          {"--field", "NAME", std::move(field_help),
           [=](const std::string& text) { of_dataset().field = text; }},
          {"--step", "N", "Which of its steps (default: the last)", [=](const std::string& text) {
             of_dataset().step = parse_at_least<std::int64_t>(text, 0);
           }}};
}

}  // namespace wavepatch::cli::bench
