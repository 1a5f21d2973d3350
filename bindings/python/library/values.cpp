#include "bindings/python/library/values.hpp"

#include <cmath>

namespace wavepatch::python {

using namespace detail;

void* Array::packed(Type samples, std::int64_t count) const {
  auto bytes = static_cast<std::int64_t>(size_of(samples));
  bool fits = type == to_string(samples) && file.empty();
  for (std::size_t axis = shape.size(); axis-- > 0; bytes *= shape[axis]) {
    fits = fits && (count == 0 || shape[axis] == 1 || strides[axis] == bytes);
  }
  if (!fits || std::cmp_not_equal(bytes, count * size_of(samples))) {
    reject("the array is not ", count, " packed samples of ", samples);
  }
  return data;
}

void reject_value(const Json& json, const char* expected) {
  // Text is not shown, since it may be a secret.
  reject(json.is_number() ? json.dump() : "the value", " is not ", expected);
}

void read(const Json& json, bool& value) {
  if (!json.is_boolean()) reject_value(json, "True or False");
  value = json.get<bool>();
}

void read(const Json& json, double& value) {
  const std::optional<double> real = json.is_number() ? json.get<double>()
                                     : json.contains("real")
                                         ? parse_number<double>(as<std::string>(json.at("real")))
                                         : std::nullopt;
  if (!real) reject_value(json, "a number");
  value = *real;
}

void read(const Json& json, std::string& value) {
  if (!json.is_string()) reject_value(json, "text");
  value = json.get<std::string>();
}

void read(const Json& json, Number& value) {
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX) {
    value = json.get<std::uint64_t>();
  } else if (json.is_number_integer()) {
    value = json.get<std::int64_t>();
  } else {
    value = as<double>(json);
  }
}

void read(const Json& json, Attribute& value) {
  if (json.is_string()) {
    value = as<std::string>(json);
  } else if (json.is_number_integer()) {
    value = as<std::int64_t>(json);
  } else if (json.is_array()) {
    value = as<std::vector<std::string>>(json);
  } else if (json.contains("numbers")) {
    Numbers& numbers = value.emplace<Numbers>();
    numbers.type = parse_enum<Type>(as<std::string>(json.at("type")));
    numbers.shape = as<std::vector<std::int64_t>>(json.at("shape"));
    read(json.at("numbers"), numbers.values);
  } else {
    value = as<double>(json);
  }
}

void read(const Json& json, Array& value) {
  if (json.contains("file")) {
    value.file = as<ByteString>(json.at("file")).bytes;
    read(json.at("offset"), value.offset);
  } else {
    if (!json.contains("address")) reject_value(json, "an array");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Python names memory.
    value.data = reinterpret_cast<std::byte*>(as<std::uintptr_t>(json.at("address")));
    read(json.at("strides"), value.strides);
  }
  read(json.at("type"), value.type);
  read(json.at("shape"), value.shape);
}

void read(const Json& json, Labels& value) {
  std::tie(value.dimensions, value.step_dimension, value.step_axis, value.is_coordinate) =
      as<std::tuple<std::vector<std::string>, std::string, int, bool>>(json);
}

void read(const Json& json, ByteString& value) {
  const auto bytes = as<std::vector<std::uint8_t>>(json);
  value.bytes.assign(bytes.begin(), bytes.end());
}

Json plain(double value) {
  if (std::isfinite(value)) return value;
  return {{"real", concat(std::signbit(value) ? "-" : "", std::isnan(value) ? "nan" : "inf")}};
}

Json plain(const Number& value) {
  if (const auto* real = std::get_if<double>(&value)) return plain(*real);
  return std::visit([](auto integer) { return Json(integer); }, value);
}

Json plain(const Interval& interval) {
  return Json::array({plain(interval.min), plain(interval.max)});
}

Json plain(const Attributes& attributes) {
  Json pairs = Json::array();
  const auto to_json = []<class T>(const T& held) -> Json {
    if constexpr (std::is_same_v<T, Numbers>) {
      return {{"type", to_string(held.type)},
              {"shape", held.shape},
              {"numbers", plain_list(held.values)}};
    } else if constexpr (std::is_same_v<T, double>) {
      return plain(held);
    } else {
      return held;
    }
  };
  for (const auto& [name, value] : attributes)
    pairs.push_back(Json::array({name, std::visit(to_json, value)}));
  return pairs;
}

Json plain(const FieldInfo& field) {
  return {{"name", field.name},
          {"type", to_string(field.type)},
          {"components", field.components},
          {"centering", to_string(field.centering)},
          {"nodal", field.nodal},
          {"codec", to_string(field.codec)},
          {"tolerance", plain_list(field.tolerance)},
          {"pointwise_tolerance", field.pointwise_tolerance},
          {"coarse_error", plain_list(field.error_at(1))},
          {"fill", field.fill ? plain(*field.fill) : Json()},
          {"range", plain_list(field.range)},
          {"stored_bytes", field.stored_bytes},
          {"attributes", plain(field.attributes)},
          {"meaning", to_string(field.meaning)},
          {"labels", Json::array({field.labels.dimensions, field.labels.step_dimension,
                                  field.labels.step_axis, field.labels.is_coordinate})}};
}

Json plain(const VariableInfo& variable) {
  Json json = plain(static_cast<const FieldInfo&>(variable));
  json["shape"] = variable.shape;
  return json;
}

Json plain(const Geometry& geometry) {
  return {{"dimensions", geometry.dimensions}, {"points", geometry.points},
          {"origin", geometry.origin},         {"spacing", geometry.spacing},
          {"direction", geometry.direction},   {"coordinates", geometry.coordinates}};
}

Json plain(const GridInfo& grid) {
  Json json = plain(grid.geometry);
  json.update({{"name", grid.name},
               {"patch", grid.patch},
               {"max_level", grid.max_level()},
               {"fields", plain_list(grid.fields)}});
  return json;
}

Json plain(const CurvilinearInfo& mesh) {
  return {{"name", mesh.name},
          {"blocks", plain_list(mesh.blocks)},
          {"max_level", mesh.max_level},
          {"attributes", plain(mesh.attributes)},
          {"fields", plain_list(mesh.fields)}};
}

Json plain(const UnstructuredInfo& mesh) {
  Json counts = Json::array();
  for (const auto& [type, count] : mesh.cells_by_type)
    counts.push_back(Json::array({static_cast<int>(type), count}));
  return {{"name", mesh.name},
          {"points", mesh.points},
          {"cells", mesh.cells},
          {"cells_by_type", counts},
          {"is_poly_data", mesh.is_poly_data},
          {"point_id_name", mesh.point_id_name},
          {"cell_id_name", mesh.cell_id_name},
          {"attributes", plain(mesh.attributes)},
          {"fields", plain_list(mesh.fields)}};
}

Json plain(const AmrInfo& mesh) {
  const AmrGeometry& geometry = mesh.geometry;
  return {{"name", mesh.name},
          {"dimensions", geometry.dimensions},
          {"lo", geometry.domain.lo},
          {"hi", geometry.domain.hi},
          {"origin", geometry.origin},
          {"spacing", geometry.spacing},
          {"ratios", geometry.ratios},
          {"patch", mesh.patch},
          {"attributes", plain(mesh.attributes)},
          {"fields", plain_list(mesh.fields)}};
}

}  // namespace wavepatch::python
