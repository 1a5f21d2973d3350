#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "wavepatch/info.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/text.hpp"

// Python's values as JSON. A number that is not finite is {"real": "nan"} or the like, so mappings
// with a user's keys are lists of pairs. Arrays stay where they are, and go by their address.
namespace wavepatch::python {

using Json = nlohmann::json;
// Types and centerings go by their names.
using detail::parse_enum;

/// A NumPy array, which Python keeps alive while it is used. A complex one has the real and the
/// imaginary part as a further axis.
struct Array {
  std::byte* data = nullptr;
  std::string type;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  /// In place of `data` and `strides`: a scratch file that has it packed, from a byte on.
  std::string file;
  std::int64_t offset = 0;

  /// Throws unless it is packed in C's order, and has room for just `count` samples of `samples`.
  [[nodiscard]] void* packed(Type samples, std::int64_t count) const;
};

/// Any bytes, such as a path's, as a list of numbers.
struct ByteString {
  std::string bytes;
};

[[noreturn]] void reject_value(const Json& json, const char* expected);

// nlohmann's own conversions would round and wrap numbers without a word.
inline void read(const Json& json, Json& value) {
  value = json;
}
void read(const Json& json, bool& value);
void read(const Json& json, double& value);
void read(const Json& json, std::string& value);
void read(const Json& json, Number& value);
void read(const Json& json, Attribute& value);
void read(const Json& json, Array& value);
void read(const Json& json, ByteString& value);
void read(const Json& json, Labels& value);

template <class T>
T as(const Json& json);

template <std::integral T>
void read(const Json& json, T& value) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<T>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
  if (!fits) reject_value(json, json.is_number_integer() ? "in range" : "a 64-bit integer");
  value = json.get<T>();
}

template <class T>
void read(const Json& json, std::optional<T>& value) {
  if (!json.is_null()) value = as<T>(json);
}

template <class T>
void read(const Json& json, std::vector<T>& values) {
  if (!json.is_array()) reject_value(json, "a list");
  values.reserve(json.size());
  for (const Json& item : json) values.push_back(as<T>(item));
}

/// A pair, a tuple or a std::array.
template <class Tuple>
requires requires {
  std::tuple_size<Tuple>::value;
}
void read(const Json& json, Tuple& values) {
  if (!json.is_array() || json.size() != std::tuple_size_v<Tuple>) {
    reject_value(json, "a list of the right length");
  }
  auto item = json.begin();
  std::apply([&]<class... T>(T&... value) { ((value = as<T>(*item++)), ...); }, values);
}

template <class T, class Less>
void read(const Json& json, std::map<std::string, T, Less>& values) {
  for (auto& pair : as<std::vector<std::pair<std::string, T>>>(json))
    values.insert(std::move(pair));
}

template <class T>
T as(const Json& json) {
  T value{};
  read(json, value);
  return value;
}

Json plain(double value);
Json plain(const Number& value);
Json plain(const Interval& interval);
Json plain(const Attributes& attributes);
Json plain(const FieldInfo& field);
/// Without its texts.
Json plain(const VariableInfo& variable);
Json plain(const Geometry& geometry);
Json plain(const GridInfo& grid);
Json plain(const CurvilinearInfo& mesh);
Json plain(const UnstructuredInfo& mesh);
/// Without its boxes.
Json plain(const AmrInfo& mesh);
inline Json address_of(const void* memory) {
  return reinterpret_cast<std::uintptr_t>(memory);
}

template <class Items>
Json plain_list(const Items& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(plain(item));
  return list;
}

}  // namespace wavepatch::python
