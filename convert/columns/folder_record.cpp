#include "convert/columns/folder_record.hpp"

#include <nlohmann/json.hpp>

#include "core/format/json_depth.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::string stamp_of(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  const fs::file_time_type time = fs::last_write_time(file, error);
  return error ? "" : concat(size, ' ', static_cast<std::int64_t>(time.time_since_epoch().count()));
}

}  // namespace

FolderRecord FolderRecord::read(const fs::path& folder) {
  const fs::path path = folder / kFileName;
  FolderRecord record;
  if (!path_exists(path)) return record;
  const Bytes text = read_file(path, kMostMetadataBytes);
  try {
    check_json_depth(text_of(text));
    const nlohmann::json json = nlohmann::json::parse(text_of(text));
    for (const auto& [name, entry] : json.at("files").items()) {
      record.entries[name] = {entry.at("stamp").get<std::string>(),
                              entry.at("field").get<std::string>()};
    }
  } catch (const std::exception&) {
    fail(ErrorKind::damaged, quote_path(path),
         " is damaged; remove it, and all .npy files there count as your own");
  }
  return record;
}

std::string FolderRecord::text() const {
  nlohmann::json files = nlohmann::json::object();
  for (const auto& [name, entry] : entries) {
    if (is_utf8(name)) files[name] = {{"stamp", entry.stamp}, {"field", entry.field}};
  }
  return nlohmann::json{{"files", files}}.dump(1) + '\n';
}

void FolderRecord::add(const fs::path& file, std::string field) {
  entries[file.filename().string()] = {stamp_of(file), std::move(field)};
}

std::string FolderRecord::field_of(const fs::path& file) const {
  const auto found = entries.find(file.filename().string());
  return found == entries.end() ? "" : found->second.field;
}

bool FolderRecord::is_unchanged(const fs::path& file) const {
  const auto found = entries.find(file.filename().string());
  return found != entries.end() && found->second.stamp == stamp_of(file);
}

}  // namespace wavepatch::convert
