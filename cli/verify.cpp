#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "wavepatch/convert/progress_line.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/verify.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

Json to_json(const Finding& finding) {
  Json json{{"file", finding.file}, {"step", finding.step ? Json(*finding.step) : Json()}};
  if (finding.mesh) json[finding.mesh->kind] = finding.mesh->name;
  if (finding.field) json["field"] = *finding.field;
  if (!finding.aid.empty()) json["only"] = finding.aid;
  if (finding.box) {
    if (!finding.place.empty()) json["place"] = finding.place;
    json["level"] = finding.level;
    for (int axis = 0; axis < 3; ++axis) {
      json["box"].push_back({finding.box->lo[axis], finding.box->hi[axis]});
    }
  }
  if (finding.rows > 0) {
    json["count"] = finding.rows;
    json["places"] = {finding.places.first, finding.places.end};
    for (const Interval& range : finding.bounds) json["bounds"].push_back({range.min, range.max});
  }
  json["message"] = finding.message();
  return json;
}

void print_json(const Verification& verdict) {
  Json json{{"intact", verdict.findings.empty()},
            {"steps_checked", verdict.steps},
            {"steps_not_copied", verdict.steps_not_copied},
            {"intact_steps", verdict.intact_steps},
            {"bytes_read", verdict.bytes_read},
            {"damage", Json::array()}};
  for (const Finding& finding : verdict.findings) {
    json["damage"].push_back(to_json(finding));
  }
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_findings(const Verification& verdict) {
  constexpr int kMostPerFile = 20;
  std::map<std::string, int> told;
  for (const Finding& finding : verdict.findings) {
    const int before = told[finding.file]++;
    if (before > kMostPerFile) continue;
    std::cerr << concat(finding.step ? concat("step ", *finding.step, ": ") : "",
                        before < kMostPerFile
                            ? finding.message()
                            : concat("more of ", quote(finding.file), " is lost; --json lists all"),
                        '\n');
  }
}

}  // namespace

void verify(const Arguments& arguments) {
  const Verification verdict = [&] {
    convert::ProgressLine progress("Verifying", true, false);
    return Verification(arguments.input, {arguments.step, arguments.threads,
                                          [&](double fraction) { progress.show(fraction); }});
  }();
  const std::string name = quote(shown_location(arguments.input));
  arguments.json ? print_json(verdict) : print_findings(verdict);
  if (!verdict.findings.empty()) {
    if (verdict.steps == 0) fail(ErrorKind::damaged, "the steps of ", name, " cannot be listed");
    if (verdict.steps == std::ssize(verdict.intact_steps) && verdict.is_unfinished_copy) {
      fail(ErrorKind::damaged, name, " is an unfinished copy; copy the rest");
    }
    if (verdict.steps == std::ssize(verdict.intact_steps)) {
      fail(ErrorKind::damaged, name, " needs repair, but has lost no step");
    }
    fail(ErrorKind::damaged, name, " has damage in ",
         verdict.steps - std::ssize(verdict.intact_steps), " of ", counted(verdict.steps, "step"));
  }
  if (arguments.json) return;
  std::cerr << concat(name, " is intact: ", counted(verdict.steps, "step"), ", ",
                      byte_size(static_cast<double>(verdict.bytes_read)), " checked\n");
  if (verdict.steps_not_copied == 0) return;
  std::cerr << concat(
      "It is a copy of a dataset that was still being written, and the original has ",
      counted(verdict.steps_not_copied, "later step"), " or more\n");
}

}  // namespace wavepatch::cli
