#include "writer/repair/survey.hpp"

#include <algorithm>

#include "core/format/limits.hpp"
#include "core/format/log_file.hpp"
#include "core/format/step_metadata.hpp"
#include "core/util/checksum.hpp"
#include "writer/commit/folder.hpp"
#include "writer/commit/local_files.hpp"
#include "writer/commit/side_files.hpp"

namespace wavepatch::detail {
namespace {

/// What `examine` finds wrong with the file `name`, or nothing.
template <class Examine>
std::string flaw_of(const std::string& name, const Examine& examine) {
  try {
    examine();
    return {};
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::not_found) return name + " is missing";
    if (error.kind() != ErrorKind::damaged) throw;
    return name + " is damaged";
  }
}

std::string flaw_in_files(const fs::path& folder, const StepMetadata& step) {
  std::vector<FileRecord> records = step.files;
  for (const std::vector<FileRecord>& set : step.particle_files) {
    records.insert(records.end(), set.begin(), set.end());
  }
  auto record = records.begin();
  for (const auto& listed : list_files(step)) {
    std::string flaw = flaw_of(listed.first, [&] {
      const File file(folder / listed.first, File::Access::read);
      expect(file.size() == record->size && record->directory_size <= record->size, "its size");
      Bytes directory(record->directory_size);
      file.read(0, directory);
      expect(checksum(directory) == record->directory_checksum, "its directory");
    });
    if (!flaw.empty()) return flaw;
    ++record;
  }
  std::uint64_t end = 0;
  for (const GridStorage& grid : step.storage) {
    for (const std::optional<OverviewRecord>& overview : grid.overviews) {
      if (overview) end = std::max(end, overview->offset + overview->size);
    }
  }
  return flaw_of(kOverviewName, [&] {
    expect(end == 0 || File(folder / kOverviewName, File::Access::read).size() >= end, "its size");
  });
}

void examine_step(const fs::path& folder, FoundStep& found) {
  StepMetadata step;
  found.flaw = flaw_of(kStepMetadataName, [&] {
    const Bytes text = json_as_written(read_file(folder / kStepMetadataName, kMostMetadataBytes));
    step = parse_step_metadata(text);
    expect(step.info.step == found.record.step, "its number");
    found.record.time = step.info.time;
    found.record.metadata_checksum = checksum(text);
    found.described = true;
  });
  if (!found.described) return;
  std::error_code error;
  found.written = fs::last_write_time(folder / kStepMetadataName, error);
  check(error, "examine", folder / kStepMetadataName);
  found.flaw = flaw_in_files(folder, step);
}

void find_steps(const fs::path& dataset, Survey& survey) {
  for (const std::string& name : names_in(dataset / "steps")) {
    const std::optional<StepRecord> record = parse_folder_name(name);
    const fs::path folder = dataset / "steps" / name;
    if (!record || type_at(folder / ".") != fs::file_type::directory) continue;
    // Someone's own files may be all that is left of a step that was overwritten.
    const std::vector<std::string> files = names_in(folder);
    if (!files.empty() && std::none_of(files.begin(), files.end(), is_step_file)) continue;
    examine_step(folder, survey.folders[record->directory()] = {*record});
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

}  // namespace

Survey survey_dataset(const fs::path& dataset) {
  Survey survey;
  survey.manifest_flaw =
      flaw_of(kManifestName, [&] { survey.manifest = read_manifest_of(dataset); });
  survey.is_copy = survey.manifest && is_copy(dataset, *survey.manifest);
  for (const std::string& name : names_in(dataset)) {
    if (const auto log = log_token(name)) survey.logs[*log] = read_log(dataset, name);
    if (const auto log = attributes_copy_token(name)) {
      survey.attribute_copies[*log] = read_attributes_copy(dataset, *log);
    }
  }
  for (const fs::path& desk : all_desks(dataset)) {
    if (auto journal = read_journal(desk)) survey.journals.push_back(std::move(*journal));
  }
  find_steps(dataset, survey);
  return survey;
}

}  // namespace wavepatch::detail
