#include "core/format/json.hpp"

#include <cmath>

#include "core/format/json_depth.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

constexpr std::string_view kOpening = R"({"checksum": ")";
constexpr std::size_t kSealSize = kOpening.size() + 16;

/// JSON has no NaN and no infinity.
Json number_to_json(const Number& number) {
  const auto* real = std::get_if<double>(&number);
  if (real != nullptr && !std::isfinite(*real)) return {{"float64", hex(bits_of(*real))}};
  return std::visit([](auto plain) { return Json(plain); }, number);
}

Number number_from_json(const Json& json) {
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  return json.is_object() ? from_bits<double>(get_hex(json.at("float64"))) : json.get<double>();
}

struct AttributeToJson {
  Json operator()(const auto& plain) const { return plain; }
  Json operator()(double real) const { return number_to_json(real); }
  Json operator()(const Numbers& numbers) const {
    Json values = Json::array();
    for (const Number& number : numbers.values)
      values.push_back(number_to_json(to_number(to_sample(number, numbers.type), numbers.type)));
    return {{"type", to_string(numbers.type)}, {"shape", numbers.shape}, {"values", values}};
  }
};

Attribute attribute_from_json(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) return json.get<std::vector<std::string>>();
  if (json.is_number_integer())
    return get_integer(json, json.is_number_unsigned() ? 0 : INT64_MIN, INT64_MAX);
  if (!json.contains("values")) return std::get<double>(number_from_json(json));
  Numbers numbers;
  numbers.type = get_enum<Type>(json.at("type"));
  json.at("shape").get_to(numbers.shape);
  for (const Json& value : json.at("values")) {
    numbers.values.push_back(
        to_number(to_sample(number_from_json(value), numbers.type), numbers.type));
  }
  return numbers;
}

Json labels_to_json(const Labels& labels) {
  Json json = Json::object();
  const Labels usual;
  if (!labels.dimensions.empty()) json["dimensions"] = labels.dimensions;
  if (labels.step_dimension != usual.step_dimension) json["step_dimension"] = labels.step_dimension;
  if (labels.step_axis != 0) json["step_axis"] = labels.step_axis;
  if (labels.is_coordinate) json["is_coordinate"] = true;
  return json;
}

Labels labels_from_json(const Json& json) {
  const Labels usual;
  return {json.value("dimensions", usual.dimensions),
          json.value("step_dimension", usual.step_dimension),
          static_cast<int>(get_integer(json.value("step_axis", Json(0)), 0, kMostDimensions)),
          json.value("is_coordinate", false)};
}

}  // namespace

Bytes seal(const Json& object) {
  std::string body = "\"";
  for (const auto& member : object.items()) {
    body += concat(",\n ", Json(member.key()).dump(), ": ", member.value().dump());
  }
  body += "\n}\n";
  Bytes text;
  put_bytes(text, bytes_of(concat(kOpening, hex(checksum(bytes_of(body))), body)));
  if (text.size() > kMostMetadataBytes) {
    fail(ErrorKind::unsupported, "the metadata has ", text.size(), " bytes; the limit is ",
         kMostMetadataBytes);
  }
  return text;
}

Json unseal(ByteSpan text) {
  expect(text.size() > kSealSize && text_of(text).starts_with(kOpening),
         "it does not start as wavepatch metadata does");
  expect(text_of(text).substr(kOpening.size(), 16) == hex(checksum(text.subspan(kSealSize))),
         "its checksum does not match");
  check_json_depth(text_of(text));
  return Json::parse(text_of(text));
}

std::int64_t get_integer(const Json& value, std::int64_t lowest, std::int64_t highest) {
  expect(value.is_number_integer(), "a whole number is expected");
  const auto number = value.get<std::int64_t>();
  expect(number >= lowest && number <= highest, "a number is out of range");
  return number;
}

Index3 get_index(const Json& value, std::int64_t lowest) {
  Index3 index{};
  for (int axis = 0; axis < 3; ++axis) index[axis] = get_integer(value.at(axis), lowest, INT32_MAX);
  return index;
}

std::uint64_t get_byte_count(const Json& value) {
  return get_integer(value, 0, std::int64_t{1} << 60);
}

std::uint64_t get_hex(const Json& value) {
  const std::optional<std::uint64_t> number = parse_hex(value.get<std::string>());
  expect(number.has_value(), "16 hexadecimal digits are expected");
  return *number;
}

Json interval_to_json(const Interval& range) {
  return range.empty() ? Json() : Json{range.min, range.max};
}

Interval interval_from_json(const Json& json) {
  return json.is_null() ? Interval{} : Interval{json.at(0).get<double>(), json.at(1).get<double>()};
}

Json attributes_to_json(const Attributes& attributes) {
  check_attributes(attributes);  // They may have been merged since they were first checked.
  Json json = Json::object();
  for (const auto& [name, value] : attributes) json[name] = std::visit(AttributeToJson(), value);
  return json;
}

Attributes attributes_from_json(const Json& json) {
  Attributes attributes;
  for (const auto& member : json.items())
    attributes[member.key()] = attribute_from_json(member.value());
  check_attributes(attributes);
  return attributes;
}

Json field_to_json(const FieldInfo& field) {
  Json json{{"name", field.name},
            {"type", to_string(field.type)},
            {"components", field.components},
            {"centering", to_string(field.centering)},
            {"codec", to_string(field.codec)},
            {"fill", field.fill ? Json(hex(to_sample(*field.fill, field.type))) : Json()},
            {"attributes", attributes_to_json(field.attributes)}};
  if (field.meaning != Meaning::number) json["meaning"] = to_string(field.meaning);
  if (field.labels != Labels()) json["labels"] = labels_to_json(field.labels);
  return json;
}

FieldInfo field_from_json(const Json& json) {
  FieldInfo field;
  json.at("name").get_to(field.name);
  field.type = get_enum<Type>(json.at("type"));
  field.components = static_cast<int>(get_integer(json.at("components"), 1, kMostComponents));
  field.centering = get_enum<Centering>(json.at("centering"));

  if (!json.at("fill").is_null()) field.fill = to_number(get_hex(json.at("fill")), field.type);
  field.attributes = attributes_from_json(json.at("attributes"));
  field.meaning = get_enum<Meaning>(json.value("meaning", Json("number")));
  field.labels = labels_from_json(json.value("labels", Json::object()));
  check_field(field);
  const auto& codecs = Names<Codec>::all;
  field.codec = static_cast<Codec>(std::ranges::find(codecs, json.at("codec").get<std::string>()) -
                                   codecs.begin());
  return field;
}

Json stored_field_to_json(const FieldInfo& field) {
  Json json = field_to_json(field);
  json["tolerance"] = field.tolerance;
  if (field.pointwise_tolerance > 0) json["pointwise_tolerance"] = field.pointwise_tolerance;
  json["bytes"] = field.stored_bytes;
  for (const Interval& range : field.range) json["range"].push_back(interval_to_json(range));
  if (field.components > 1) json["magnitude_range"] = interval_to_json(field.magnitude_range);
  return json;
}

FieldInfo stored_field_from_json(const Json& json) {
  FieldInfo field = field_from_json(json);
  json.at("tolerance").get_to(field.tolerance);
  field.pointwise_tolerance = json.value("pointwise_tolerance", 0.0);
  field.stored_bytes = get_byte_count(json.at("bytes"));
  for (const Json& range : json.at("range")) field.range.push_back(interval_from_json(range));
  expect(std::ssize(field.tolerance) == field.components &&
             std::ssize(field.range) == field.components,
         "a field needs a tolerance and a range for each component");
  expect(std::ranges::min(field.tolerance) >= 0 && field.pointwise_tolerance >= 0,
         "a tolerance is negative");
  if (field.components > 1) field.magnitude_range = interval_from_json(json.at("magnitude_range"));
  return field;
}

}  // namespace wavepatch::detail
