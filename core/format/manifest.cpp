#include "core/format/manifest.hpp"

#include "core/format/json.hpp"
#include "core/format/line_ends.hpp"

namespace wavepatch::detail {
namespace {

/// From the two members that every version has, whatever its checksums are like; else 0.
std::uint64_t claimed_version(ByteSpan text) {
  constexpr int kDeepest = 64;
  const auto keep = [](int depth, Json::parse_event_t event, const Json& parsed) {
    expect(depth <= kDeepest, "it is nested too deeply");
    if (event == Json::parse_event_t::key) return parsed == "format" || parsed == "version";
    return depth == 0 || (depth == 1 && event == Json::parse_event_t::value);
  };
  try {
    const Json json = parse_stored([&] { return Json::parse(text_of(text), keep); });
    const bool fits = json.contains("format") && json.contains("version") &&
                      json["format"] == "wavepatch" && json["version"].is_number_unsigned();
    return fits ? json["version"].get<std::uint64_t>() : 0;
  } catch (const Error&) {
    return 0;
  }
}

/// A flipped bit can turn the version's digit into a higher one.
bool only_the_version_is_damaged(ByteSpan text) {
  constexpr std::string_view kMember = "\n \"version\": ";
  const std::size_t member = text_of(text).rfind(kMember);
  if (member == std::string_view::npos) return false;
  Bytes mended(text.begin(), text.end());
  for (int version = 1; version <= kFormatVersion; ++version) {
    mended.at(member + kMember.size()) = static_cast<std::byte>('0' + version);
    try {
      if (parse_stored([&] { return unseal(mended).contains("version"); }))
        return text_of(mended) != text_of(text);
    } catch (const Error&) {
      continue;
    }
  }
  return false;
}

std::vector<StepRecord> parse_last_lines(const Json& lines, std::int64_t steps) {
  std::int64_t index = steps - static_cast<std::int64_t>(lines.size());
  expect(index >= 0, "it has more lines than steps");
  std::vector<StepRecord> records;
  for (const Json& line : lines) {
    const std::optional<StepRecord> record = parse_line(line.get<std::string>(), index++);
    if (!record) fail(ErrorKind::damaged, "one of its last lines is no line of the log");
    records.push_back(*record);
  }
  return records;
}

}  // namespace

Bytes serialise(const Manifest& manifest) {
  Json json{{"format", "wavepatch"},
            {"version", manifest.version},
            {"log", hex(manifest.log)},
            {"steps", manifest.steps},
            {"attributes", attributes_to_json(manifest.attributes)}};
  if (manifest.inode) json["inode"] = hex(*manifest.inode);
  if (manifest.written) json["written"] = hex(*manifest.written);
  std::int64_t index = manifest.steps - std::ssize(manifest.last_steps);
  for (const StepRecord& record : manifest.last_steps) {
    json["last_lines"].push_back(format_line(record, index++));
  }
  return seal(json);
}

Manifest parse_manifest(ByteSpan stored) {
  const Bytes text = json_as_written({stored.begin(), stored.end()});
  try {
    return parse_stored([&] {
      const Json json = unseal(text);
      expect(json.at("format") == "wavepatch", "it is not a manifest");

      Manifest manifest{get_hex(json.at("log")), get_integer(json.at("steps"), 0, kMostLogLines),
                        attributes_from_json(json.at("attributes"))};
      manifest.version = static_cast<int>(get_integer(json.at("version"), 1, kFormatVersion));
      if (json.contains("inode")) manifest.inode = get_hex(json.at("inode"));
      if (json.contains("written")) manifest.written = get_hex(json.at("written"));
      if (json.contains("last_lines")) {
        manifest.last_steps = parse_last_lines(json.at("last_lines"), manifest.steps);
      }
      return manifest;
    });
  } catch (const Error& error) {
    if (const std::uint64_t version = claimed_version(text);
        version > kFormatVersion && !only_the_version_is_damaged(text)) {
      refuse_version(version);
    }
    if (error.kind() != ErrorKind::damaged) throw;
    fail(error.kind(), error.what(), kRepairHint);
  }
}

std::string closed_mark_name(std::uint64_t log, std::int64_t steps) {
  return concat("closed-", hex(log), '-', hex(steps));
}

std::string attributes_copy_name(std::uint64_t log) {
  return concat("attributes-", hex(log), ".json");
}

}  // namespace wavepatch::detail
