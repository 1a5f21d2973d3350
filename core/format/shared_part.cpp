#include "core/format/shared_part.hpp"

#include "core/format/line_ends.hpp"
#include "core/format/part_json.hpp"
#include "wavepatch/support/checksum.hpp"

namespace wavepatch::detail {
namespace {

std::shared_ptr<Part> parse_part(ByteSpan text) {
  return parse_stored([&] {
    Json json = unseal(text);
    const auto part = std::make_shared<Part>(part_from_json(json));
    part->description = std::make_shared<Json>(std::move(json.at("description")));
    return part;
  });
}

}  // namespace

std::string shared_folder_name(const StepRecord& first_user, std::int64_t number) {
  const std::string step = first_user.directory();
  return concat(step.substr(step.find('/') + 1), '-', number);
}

std::optional<StepRecord> first_user_of(std::string_view folder) {
  const std::size_t dash = folder.rfind('-');
  const std::optional<StepRecord> record = parse_folder_name(folder.substr(0, dash));
  const auto number = parse_number<std::int64_t>(folder.substr(dash + 1));
  return record && number && shared_folder_name(*record, *number) == folder ? record : std::nullopt;
}

Bytes serialise(const Part& shared) {
  Json json = part_to_json(shared);
  json["description"] = *shared.description;
  return seal_readable(std::move(json), parse_part);
}

std::shared_ptr<Part> parse_shared_part(const SharedReference& reference, Bytes text) {
  text = json_as_written(std::move(text));
  expect(checksum(text) == reference.checksum,
         "it does not match its checksum, or it belongs to another step");
  return parse_part(text);
}

}  // namespace wavepatch::detail
