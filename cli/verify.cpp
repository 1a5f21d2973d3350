#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "core/format/step_listing.hpp"
#include "core/util/parallel.hpp"
#include "reader/catalogue/catalogue.hpp"
#include "reader/sources/location.hpp"
#include "reader/verify/findings.hpp"
#include "wavepatch/reader.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

struct Verdict {
  /// Without a step for the manifest and the log.
  std::vector<std::pair<std::optional<std::int64_t>, Finding>> findings;
  std::int64_t steps = 0;
  /// The last steps that this copy has not got.
  std::int64_t not_copied = 0;
  /// They were not written while the copy was made.
  bool is_unfinished = false;
  std::vector<std::int64_t> intact;
  std::uint64_t bytes_read = 0;
};

/// `file` is the one that `work` was reading when it failed.
template <class Work>
void noting(Verdict& verdict, const std::optional<std::int64_t>& step, const std::string& file,
            const Work& work) {
  if (const auto fault = fault_of(work)) verdict.findings.emplace_back(step, Finding{file, *fault});
}

void check_steps(const std::shared_ptr<ReadContext>& context, const Catalogue& catalogue,
                 const Arguments& arguments, Verdict& verdict) {
  const StepLog& log = catalogue.log;
  verdict.steps = arguments.step ? 1 : log.size();
  Progress progress("Verifying", true, false);
  for (std::int64_t i = 0; i < verdict.steps; ++i) {
    std::string file = log_name(catalogue.manifest.log);
    std::optional<std::int64_t> step = arguments.step;
    noting(verdict, step, file, [&] {
      const std::optional<StepRecord> record = step ? log.find(*step) : log.at(i);
      if (!record) {
        fail(ErrorKind::not_found, quote(context->storage.locate("")), " has no step ", *step);
      }
      step = record->step;
      file = concat(record->directory(), '/', kStepMetadataName);
      const auto found =
          find_damage(std::make_shared<StoredStep>(context, *record), [&](double part) {
            progress.show((static_cast<double>(i) + part) / static_cast<double>(verdict.steps));
          });
      for (const Finding& finding : found) verdict.findings.emplace_back(step, finding);
      if (found.empty()) verdict.intact.push_back(record->step);
    });
  }
}

/// Finds the damage that keeps no step from being read.
void check_catalogue(detail::Source& source, const Catalogue& catalogue, Verdict& verdict) {
  const auto note = [&](const std::string& file, const char* flaw) {
    verdict.findings.emplace_back(
        std::nullopt, Finding{file, concat(quote(source.locate(file)), flaw, kRepairHint)});
  };
  const Manifest& manifest = catalogue.manifest;
  if (catalogue.manifest_is_old) {
    note(kManifestName, " is older than its log, and leaves out steps");
  }
  if (catalogue.log_is_short) note(log_name(manifest.log), " is cut short, and leaves out steps");
  const std::string copy = attributes_copy_name(manifest.log);
  if (!manifest.attributes.empty() && source.size_if_present(copy) &&
      fault_of([&] { parse_manifest(source.read_whole(copy)); })) {
    note(copy, " is damaged");
  }
  verdict.not_copied = std::max<std::int64_t>(manifest.steps - catalogue.log.size(), 0);
  if (verdict.not_copied > 0 && !was_copied_while_growing(source, manifest)) {
    verdict.findings.emplace_back(
        std::nullopt, Finding{"steps", concat("the last ", counted(verdict.not_copied, "step"),
                                              " did not arrive whole")});
    verdict.is_unfinished = true;
  }
}

Verdict check_dataset(const Arguments& arguments) {
  Verdict verdict;
  std::string file = kManifestName;
  try {
    const auto context = std::make_shared<ReadContext>(arguments.input, ReadOptions{});
    context->threads = arguments.write.threads > 0 ? arguments.write.threads : available_cores();
    detail::Source& source = context->storage.source();
    file = log_name(read_manifest(source).log);
    const Catalogue catalogue = read_catalogue(source, Look::thorough);
    if (!arguments.step) check_catalogue(source, catalogue, verdict);
    check_steps(context, catalogue, arguments, verdict);
    verdict.bytes_read = source.bytes_read;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    verdict.findings.emplace_back(std::nullopt, Finding{file, error.what()});
  }
  return verdict;
}

Json to_json(const std::optional<std::int64_t>& step, const Finding& finding) {
  Json json{{"file", finding.file}, {"step", step ? Json(*step) : Json()}};
  if (finding.grid) json["grid"] = *finding.grid;
  if (finding.set) json["particles"] = *finding.set;
  if (finding.field) json["field"] = *finding.field;
  if (!finding.aid.empty()) json["only"] = finding.aid;
  if (finding.box) {
    json["level"] = finding.level;
    for (int axis = 0; axis < 3; ++axis) {
      json["box"].push_back({finding.box->lo[axis], finding.box->hi[axis]});
    }
  }
  if (finding.particles > 0) {
    json["count"] = finding.particles;
    json["places"] = {finding.places.first, finding.places.end};
    for (const Interval& range : finding.bounds) json["bounds"].push_back({range.min, range.max});
  }
  json["message"] = finding.message();
  return json;
}

void print_json(const Verdict& verdict) {
  Json json{{"intact", verdict.findings.empty()},     {"steps_checked", verdict.steps},
            {"steps_not_copied", verdict.not_copied}, {"intact_steps", verdict.intact},
            {"bytes_read", verdict.bytes_read},       {"damage", Json::array()}};
  for (const auto& [step, finding] : verdict.findings) {
    json["damage"].push_back(to_json(step, finding));
  }
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_findings(const Verdict& verdict) {
  constexpr int kMostPerFile = 20;
  std::map<std::string, int> told;
  for (const auto& [step, finding] : verdict.findings) {
    const int before = told[finding.file]++;
    if (before > kMostPerFile) continue;
    std::cerr << concat(step ? concat("step ", *step, ": ") : "",
                        before < kMostPerFile
                            ? finding.message()
                            : concat("more of ", quote(finding.file), " is lost; --json lists all"),
                        '\n');
  }
}

}  // namespace

void verify(const Arguments& arguments) {
  const Verdict verdict = check_dataset(arguments);
  const std::string name = quote(shown_location(arguments.input));
  arguments.json ? print_json(verdict) : print_findings(verdict);
  if (!verdict.findings.empty()) {
    if (verdict.steps == 0) fail(ErrorKind::damaged, "the steps of ", name, " cannot be listed");
    if (verdict.steps == std::ssize(verdict.intact) && verdict.is_unfinished) {
      fail(ErrorKind::damaged, name, " is an unfinished copy; copy the rest");
    }
    if (verdict.steps == std::ssize(verdict.intact)) {
      fail(ErrorKind::damaged, name, " needs repair, but has lost no step");
    }
    fail(ErrorKind::damaged, name, " has damage in ", verdict.steps - std::ssize(verdict.intact),
         " of ", counted(verdict.steps, "step"));
  }
  if (arguments.json) return;
  std::cerr << concat(name, " is intact: ", counted(verdict.steps, "step"), ", ",
                      byte_size(static_cast<double>(verdict.bytes_read)), " checked\n");
  if (verdict.not_copied == 0) return;
  std::cerr << concat(
      "It is a copy of a dataset that was still being written, and the original has ",
      counted(verdict.not_copied, "later step"), " or more\n");
}

}  // namespace wavepatch::cli
