#include "writer/repair/survey.hpp"

#include <algorithm>

#include "core/format/log_file.hpp"
#include "core/format/step_metadata.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/commit/flaws.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/local_files.hpp"
#include "writer/commit/side_files.hpp"

namespace wavepatch::detail {
namespace {

/// By folder and checksum, so that each shared part is examined once.
using SharedFlaws = std::map<std::pair<std::string, std::uint64_t>, std::string>;

void examine_step(const fs::path& dataset, FoundStep& found, SharedFlaws& shared_flaws) {
  const fs::path folder = dataset / found.record.directory();
  StepMetadata step;
  found.flaw = flaw_of(kStepMetadataName, [&] {
    const Bytes text = json_as_written(read_file(folder / kStepMetadataName, kMostMetadataBytes));
    step = parse_step_metadata(text);
    expect(step.step == found.record.step, "its number");
    found.record.time = step.time;
    found.version = step.own->version;
    found.record.metadata_checksum = checksum(text);
    found.described = true;
  });
  if (!found.described) return;
  std::error_code error;
  found.written = fs::last_write_time(folder / kStepMetadataName, error);
  check(error, "examine", folder / kStepMetadataName);
  found.flaw = flaw_in_files(folder, *step.own);
  for_each_shared(step, [&](const SharedReference& shared) {
    const auto [known, is_new] = shared_flaws.try_emplace({shared.folder, shared.checksum.value()});
    if (is_new) known->second = flaw_in_shared_part(dataset, shared);
    if (found.flaw.empty()) found.flaw = known->second;
  });
}

void find_steps(const fs::path& dataset, Survey& survey) {
  SharedFlaws shared_flaws;
  for (const std::string& name : names_in(dataset / "steps")) {
    const std::optional<StepRecord> record = parse_folder_name(name);
    const fs::path folder = dataset / "steps" / name;
    if (!record || type_at(folder / ".") != fs::file_type::directory) continue;
    // Someone's own files may be all that is left of a step that was overwritten.
    const std::vector<std::string> files = names_in(folder);
    if (!files.empty() && std::none_of(files.begin(), files.end(), is_step_file)) continue;
    examine_step(dataset, survey.folders[record->directory()] = {*record}, shared_flaws);
  }
}

FoundLog read_log(const fs::path& dataset, const std::string& name) {
  constexpr std::int64_t kLinesPerRead = 1 << 14;
  LocalFiles files(dataset);
  FoundLog lines;
  flaw_of(name, [&] {
    const LogFile log = open_log_file(files, name);
    while (std::ssize(lines) < log.lines) {
      Bytes text(std::min(kLinesPerRead, log.lines - std::ssize(lines)) * kLogLineSize);
      log.read(lines.size() * kLogLineSize, text);
      for (std::size_t at = 0; at < text.size(); at += kLogLineSize) {
        lines.push_back(parse_line(text_of(text).substr(at, kLogLineSize), std::ssize(lines)));
      }
    }
    if (log.ends_within_a_line) lines.emplace_back();
  });
  return lines;
}

void examine_log(const fs::path& dataset, std::uint64_t log, Survey& survey) {
  const FoundLog& lines = survey.logs[log] = read_log(dataset, log_name(log));
  std::error_code gone;
  survey.log_times[log] = fs::last_write_time(dataset / log_name(log), gone);
  if (path_exists(dataset / closed_mark_name(log, std::ssize(lines)))) {
    survey.closed_logs.insert(log);
  }
}

}  // namespace

Survey survey_dataset(const fs::path& dataset) {
  Survey survey;
  survey.manifest_flaw =
      flaw_of(kManifestName, [&] { survey.manifest = read_manifest_of(dataset); });
  survey.is_copy = survey.manifest && is_copy(dataset, *survey.manifest);
  for (const std::string& name : names_in(dataset)) {
    if (const auto log = log_token(name)) examine_log(dataset, *log, survey);
    if (const auto log = attributes_copy_token(name)) {
      survey.attribute_copies[*log] = read_attributes_copy(dataset, *log);
    }
  }
  for (const fs::path& staging : all_staging_folders(dataset)) {
    if (auto journal = read_journal(staging)) survey.journals.push_back(std::move(*journal));
  }
  find_steps(dataset, survey);
  return survey;
}

}  // namespace wavepatch::detail
