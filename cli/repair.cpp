#include "writer/repair/repair.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "reader/sources/location.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

/// Those that a sound manifest counts beyond what the log names and the folders hold.
std::int64_t unnamed_losses(const RepairPlan& plan) {
  if (!plan.manifest) return 0;
  const auto found = plan.steps.size() + plan.lost.size() + plan.unused.size();
  return std::max<std::int64_t>(plan.manifest->steps - static_cast<std::int64_t>(found), 0);
}

void print_json(const RepairPlan& plan, const Arguments& arguments) {
  const fs::path dataset = arguments.input;
  const bool healthy = plan.faults.empty();
  Json json{{"needed", !healthy},
            {"repaired", !healthy && !arguments.dry_run},
            {"faults", plan.faults},
            {"steps", Json::array()},
            {"set_aside", Json::array()},
            {"unlisted_steps", healthy ? Json(plan.unlisted) : Json::array()},
            {"lost_steps", plan.lost},
            {"unnamed_lost_steps", unnamed_losses(plan)},
            {"attributes_lost", !plan.attributes},
            {"kept_in", healthy ? Json() : Json((dataset / plan.kept).string())}};
  for (const StepRecord& record : plan.steps) {
    json["steps"].push_back({{"step", record.step}, {"time", record.time}});
  }
  for (const UnusedStep& unused : healthy ? std::vector<UnusedStep>() : plan.unused) {
    json["set_aside"].push_back({{"step", unused.found.record.step},
                                 {"folder", unused.found.record.directory()},
                                 {"reason", unused.reason},
                                 {"moved_to", (dataset / unused.place).string()}});
  }
  // A path need not be UTF-8.
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_text(const RepairPlan& plan, const Arguments& arguments) {
  const auto say = [](const auto&... parts) { std::cerr << concat(parts..., '\n'); };
  const auto within = [&](const fs::path& part) {
    return quote((arguments.input / part).string());
  };
  const std::string steps = counted(std::ssize(plan.steps), "whole step");
  if (plan.faults.empty()) {
    for (const std::int64_t step : plan.unlisted) {
      say("Step ", step, " is whole, but the log does not have it; --adopt lists it");
    }
    return say(quote(arguments.input), " needs no repair: it has ", steps,
               "; `wavepatch verify` checks their contents");
  }
  for (const std::string& fault : plan.faults) say("Found: ", fault);
  for (const UnusedStep& unused : plan.unused) {
    say(arguments.dry_run ? "Would move " : "Moved ", unused.found.record.directory(), " to ",
        within(unused.place), ": ", unused.reason);
  }
  for (const std::int64_t step : plan.lost) say("Not recovered: step ", step);
  if (const std::int64_t more = unnamed_losses(plan); more > 0) {
    say("Not recovered: ", counted(more, "step"), " of unknown number");
  }
  if (!plan.attributes) say("Not recovered: the dataset's attributes, if it had any");
  say(arguments.dry_run ? "Would repair " : "Repaired ", quote(arguments.input), ": ", steps,
      ", from ", plan.steps.front().step, " to ", plan.steps.back().step,
      ". What is left of the old manifest and log is kept in ", within(plan.kept));
}

}  // namespace

void repair(const Arguments& given) {
  Arguments arguments = given;
  if (!scheme_of(arguments.input).empty()) {
    fail(ErrorKind::invalid_argument,
         "a URL can only be read; repair needs a path on this machine");
  }
  if (const fs::path path = given.input; path.filename() == kManifestName) {
    arguments.input = path.has_parent_path() ? path.parent_path() : ".";
  }
  const RepairPlan plan = repair_dataset(arguments.input, {arguments.dry_run, arguments.adopt});
  (arguments.json ? print_json : print_text)(plan, arguments);
}

}  // namespace wavepatch::cli
