#pragma once

#include <nlohmann/json.hpp>

#include "core/format/step_metadata.hpp"
#include "core/util/bytes.hpp"
#include "core/util/names.hpp"
#include "wavepatch/info.hpp"

// The JSON that the metadata files have in common.
namespace wavepatch::detail {

using Json = nlohmann::json;

/// The object as text that starts with its own checksum, a top-level member to a line.
Bytes seal(const Json& object);
/// Verifies the checksum, and only then parses.
Json unseal(ByteSpan text);

/// Runs `work`, which takes stored JSON apart, and reports whatever it finds amiss as damage.
template <class Work>
auto parse_stored(const Work& work) {
  try {
    return work();
  } catch (const Json::exception& error) {
    fail(ErrorKind::damaged, error.what());
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_argument) throw;
    fail(ErrorKind::damaged, error.what());
  }
}

std::int64_t get_integer(const Json& value, std::int64_t lowest, std::int64_t highest);
std::uint64_t get_byte_count(const Json& value);
std::uint64_t get_hex(const Json& value);

template <class Enum>
Enum get_enum(const Json& value) {
  return parse_enum<Enum>(value.get<std::string>(), ErrorKind::unsupported);
}

/// Null if it is empty.
Json interval_to_json(const Interval& range);
Interval interval_from_json(const Json& json);

Json attributes_to_json(const Attributes& attributes);
Attributes attributes_from_json(const Json& json);

// What is known before anything is encoded: a grid without its fields, and a field without its
// tolerance, ranges and size.
Json grid_to_json(const GridInfo& grid);
GridInfo grid_from_json(const Json& json);
Json field_to_json(const FieldInfo& field);
FieldInfo field_from_json(const Json& json);

Json stored_field_to_json(const FieldInfo& field);
FieldInfo stored_field_from_json(const Json& json);
// Without its runs.
Json file_record_to_json(const FileRecord& file);
FileRecord file_record_from_json(const Json& json);

}  // namespace wavepatch::detail
