#include "wavepatch/remove.hpp"

#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/parsing.hpp"
#include "wavepatch/convert.hpp"
#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

struct RemoveRequest {
  std::string dataset;
  bool dry_run = false;
  bool json = false;
  std::vector<std::int64_t> numbers;
  std::optional<StepRange> range;
};

std::string list_step_numbers(const std::vector<std::int64_t>& steps) {
  constexpr std::size_t kMostShown = 10;
  std::string text = concat(steps.front());
  for (std::size_t i = 1; i < std::min(steps.size(), kMostShown); ++i)
    text += concat(", ", steps[i]);
  if (steps.size() > kMostShown + 1) text += ", ...";
  return steps.size() > kMostShown ? concat(text, ", ", steps.back()) : text;
}

void print_removal(const Removal& removal, const RemoveRequest& request) {
  const bool dry_run = request.dry_run;
  if (request.json) {
    std::cout << nlohmann::ordered_json{{"removed", !dry_run},
                                        {"steps", removal.steps},
                                        {"remaining_steps", removal.remaining_steps},
                                        {"freed_bytes", removal.freed_bytes},
                                        {"left_bytes", removal.left_bytes}}
              << '\n';
    return;
  }
  std::cerr << concat(
      dry_run ? "Would remove " : "Removed ", counted(std::ssize(removal.steps), "step"), " (",
      list_step_numbers(removal.steps), ") from ", quote(request.dataset),
      dry_run ? " and free " : " and freed ", byte_size(static_cast<double>(removal.freed_bytes)),
      ", leaving ", counted(removal.remaining_steps, "step"), '\n');
  if (removal.left_bytes == 0) return;
  std::cerr << concat("Not freed: ", byte_size(static_cast<double>(removal.left_bytes)),
                      " in files that have other links, or that a damaged step may share\n");
}

void run_remove(const RemoveRequest& request) {
  const RemoveOptions options{request.dry_run};
  print_removal(request.range ? remove_steps(request.dataset, *request.range, options)
                              : remove_steps(request.dataset, request.numbers, options),
                request);
}

}  // namespace

void define_remove(CLI::App& app, Arguments& arguments) {
  const auto request = std::make_shared<RemoveRequest>();
  CLI::App& command = *app.add_subcommand("remove", "Delete steps of a dataset");
  command.add_option("DATASET", request->dataset, "The dataset")->required()->type_name("");
  CLI::Option* range = add_option(
      command,
      {"--steps", "FIRST:LAST[:STRIDE]", "Step numbers, ends included; \":\" is all",
       [request](const std::string& text) { request->range = convert::parse_steps(text); }});
  const auto add_numbers = [request](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      request->numbers.push_back(in_context(
          [] { return "--step"; }, [&] { return convert::parse_at_least<std::int64_t>(text, 0); }));
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--step", add_numbers,
                                                     "One step; may be repeated")
      ->type_name("N")
      ->allow_extra_args(false)
      ->excludes(range);
  command.add_flag("--dry-run", request->dry_run, "Only say what would be done");
  command.add_flag("--json", request->json, "Print JSON");
  command.callback([&arguments, request] {
    if (!request->range && request->numbers.empty()) {
      throw UsageError("say which steps to remove, with --steps or --step");
    }
    arguments.action = [request](const CommunicatorPtr& communicator) {
      convert::refuse_foreign_dataset(request->dataset);
      Ranks::with(communicator,
                  [&](const Ranks& ranks) { ranks.first_does([&] { run_remove(*request); }); });
    };
  });
}

}  // namespace wavepatch::cli
