#pragma once

#include <nlohmann/json.hpp>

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
std::uint64_t get_hex(const Json& value);

template <class Enum>
Enum get_enum(const Json& value) {
  return parse_enum<Enum>(value.get<std::string>(), ErrorKind::unsupported);
}

Json attributes_to_json(const Attributes& attributes);
Attributes attributes_from_json(const Json& json);

// What is known before anything is encoded: a grid without its fields, and a field without its
// tolerance, ranges and size.
Json grid_to_json(const GridInfo& grid);
GridInfo grid_from_json(const Json& json);
Json field_to_json(const FieldInfo& field);
FieldInfo field_from_json(const Json& json, const GridInfo& grid);

}  // namespace wavepatch::detail
