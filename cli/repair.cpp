#include "wavepatch/repair.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

void print_json(const Repair& repair, bool dry_run) {
  const bool healthy = repair.faults.empty();
  Json json{{"needed", !healthy},
            {"repaired", !healthy && !dry_run},
            {"faults", repair.faults},
            {"steps", Json::array()},
            {"set_aside", Json::array()},
            {"unlisted_steps", repair.unlisted_steps},
            {"lost_steps", repair.lost_steps},
            {"unnamed_lost_steps", repair.unnamed_lost_steps},
            {"attributes_lost", repair.attributes_lost},
            {"kept_in", healthy ? Json() : Json(repair.kept_in.string())}};
  for (const Repair::Step& step : repair.steps) {
    json["steps"].push_back({{"step", step.step}, {"time", step.time}});
  }
  for (const Repair::SetAside& unused : repair.set_aside) {
    json["set_aside"].push_back({{"step", unused.step},
                                 {"folder", unused.folder},
                                 {"reason", unused.reason},
                                 {"moved_to", unused.moved_to.string()}});
  }
  // A path need not be UTF-8.
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_text(const Repair& repair, bool dry_run) {
  const auto say = [](const auto&... parts) { std::cerr << concat(parts..., '\n'); };
  const std::string dataset = quote_path(repair.dataset);
  const std::string steps = counted(std::ssize(repair.steps), "whole step");
  if (repair.faults.empty()) {
    for (const std::int64_t step : repair.unlisted_steps) {
      say("Step ", step, " is whole, but the log does not have it; --adopt lists it");
    }
    return say(dataset, " needs no repair: it has ", steps,
               "; `wavepatch verify` checks their contents");
  }
  for (const std::string& fault : repair.faults) say("Found: ", fault);
  for (const Repair::SetAside& unused : repair.set_aside) {
    say(dry_run ? "Would move " : "Moved ", unused.folder, " to ", quote_path(unused.moved_to),
        ": ", unused.reason);
  }
  for (const std::int64_t step : repair.lost_steps) say("Not recovered: step ", step);
  if (repair.unnamed_lost_steps > 0) {
    say("Not recovered: ", counted(repair.unnamed_lost_steps, "step"), " of unknown number");
  }
  if (repair.attributes_lost) say("Not recovered: the dataset's attributes, if it had any");
  say(dry_run ? "Would repair " : "Repaired ", dataset, ": ", steps, ", from ",
      repair.steps.front().step, " to ", repair.steps.back().step,
      ". What is left of the old manifest and log is kept in ", quote_path(repair.kept_in));
}

}  // namespace

void repair(const Arguments& arguments) {
  if (!scheme_of(arguments.input).empty()) {
    reject("a URL can only be read; repair needs a path on this machine");
  }
  const Repair result(arguments.input, {arguments.dry_run, arguments.adopt});
  (arguments.json ? print_json : print_text)(result, arguments.dry_run);
}

}  // namespace wavepatch::cli
