#include "core/format/step_listing.hpp"
#include "reader/catalogue/catalogue.hpp"
#include "reader/verify/findings.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch {

using namespace detail;

namespace {

/// `file` is the one that `work` was reading when it failed.
template <class Work>
void noting(Verification& result, const std::optional<std::int64_t>& step, const std::string& file,
            const Work& work) {
  if (const auto fault = fault_of(work)) {
    result.findings.push_back({.file = file, .cause = *fault, .step = step});
  }
}

void check_steps(const std::shared_ptr<ReadContext>& context, const Catalogue& catalogue,
                 const VerifyOptions& options, Verification& result) {
  const StepLog& log = catalogue.log;
  result.steps = options.step ? 1 : log.size();
  std::set<std::uint64_t> intact_parts;
  for (std::int64_t i = 0; i < result.steps; ++i) {
    std::string file = log_name(catalogue.manifest.log);
    std::optional<std::int64_t> step = options.step;
    noting(result, step, file, [&] {
      const std::optional<StepRecord> record = step ? log.find(*step) : log.at(i);
      if (!record) {
        fail(ErrorKind::not_found, quote(context->storage.locate("")), " has no step ", *step);
      }
      step = record->step;
      file = concat(record->directory(), '/', kStepMetadataName);
      const auto show = [&](double part) {
        if (options.progress)
          options.progress((static_cast<double>(i) + part) / static_cast<double>(result.steps));
      };
      const auto found = find_damage(StoredStep(context, *record), show, intact_parts);
      for (const Finding& finding : found) result.findings.emplace_back(finding).step = step;
      if (found.empty()) result.intact_steps.push_back(record->step);
    });
  }
}

/// Finds the damage that keeps no step from being read.
void check_catalogue(Source& source, const Catalogue& catalogue, Verification& result) {
  const auto note = [&](const std::string& file, const char* flaw) {
    result.findings.push_back({file, concat(quote(source.locate(file)), flaw, kRepairHint)});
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
  result.steps_not_copied = std::max<std::int64_t>(manifest.steps - catalogue.log.size(), 0);
  if (result.steps_not_copied > 0 && !was_copied_while_growing(source, manifest)) {
    result.findings.push_back(
        {"steps",
         concat("the last ", counted(result.steps_not_copied, "step"), " did not arrive whole")});
    result.is_unfinished_copy = true;
  }
}

}  // namespace

Verification::Verification(const std::string& location, const VerifyOptions& options) {
  std::string file = kManifestName;
  try {
    const auto context = std::make_shared<ReadContext>(location, ReadOptions{});
    context->threads = threads_or_all(options.threads);
    Source& source = context->storage.source();
    file = log_name(read_manifest(source).log);
    const Catalogue catalogue = read_catalogue(source, Look::thorough);
    if (!options.step) check_catalogue(source, catalogue, *this);
    check_steps(context, catalogue, options, *this);
    bytes_read = source.bytes_read;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    findings.push_back({file, error.what()});
  }
}

}  // namespace wavepatch
