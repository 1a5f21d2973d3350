#pragma once

#include <nlohmann/json.hpp>

#include "wavepatch/info.hpp"
#include "wavepatch/support/bytes.hpp"
#include "wavepatch/support/names.hpp"

// The JSON that the metadata files have in common.
namespace wavepatch::detail {

using Json = nlohmann::json;

/// The object as text that starts with its own checksum, a top-level member to a line.
Bytes seal(const Json& object);
/// Verifies the checksum, and only then parses.
Json unseal(ByteSpan text);

/// seal(), but only if `parse` accepts the text, so that nothing is stored that a reader would
/// refuse.
template <class Parse>
Bytes seal_readable(Json object, const Parse& parse) {
  Bytes text = seal(object);
  object = nullptr;
  try {
    parse(text);
  } catch (const Error& error) {
    fail(ErrorKind::unsupported, "the step's metadata could not be read back: ", error.what());
  }
  return text;
}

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
/// Three numbers that fit 32 bits with a sign.
Index3 get_index(const Json& value, std::int64_t lowest = INT32_MIN);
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

/// What is known before anything is encoded: a field without its tolerance, ranges and size.
Json field_to_json(const FieldInfo& field);
/// A codec that a later version has added becomes kUnknownCodec.
FieldInfo field_from_json(const Json& json);

Json stored_field_to_json(const FieldInfo& field);

FieldInfo stored_field_from_json(const Json& json);
}  // namespace wavepatch::detail
