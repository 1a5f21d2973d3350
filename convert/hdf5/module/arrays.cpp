#include "convert/hdf5/module/arrays.hpp"

#include "convert/hdf5/module/attributes.hpp"
#include "convert/hdf5/module/values.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert::hdf5 {
namespace {

using namespace detail;

/// The type of both parts, if the compound is a complex number.
std::optional<Type> complex_type(hid_t stored) {
  if (H5Tget_class(stored) != H5T_COMPOUND || H5Tget_nmembers(stored) != 2) return std::nullopt;
  if (!are_complex_parts(member_name(stored, 0), member_name(stored, 1))) return std::nullopt;
  const std::optional<Type> type = number_type(Handle(H5Tget_member_type(stored, 0)));
  const bool are_alike = type == number_type(Handle(H5Tget_member_type(stored, 1)));
  return are_alike && type && is_float(*type) ? type : std::nullopt;
}

std::string type_obstacle(hid_t stored) {
  switch (H5Tget_class(stored)) {
    case H5T_COMPOUND:
      return "it has a compound type other than a complex number";
    case H5T_REFERENCE:
      return "it holds references";
    case H5T_VLEN:
      return "it holds lists of varying length";
    case H5T_ARRAY:
      return "each of its values is an array";
    case H5T_FLOAT:
    case H5T_INTEGER:
      return "its numbers have more than 64 bits";
    default:
      return "its type is neither numbers nor text";
  }
}

/// The library would open whatever files the array names, and give fill values for a missing one.
std::string storage_obstacle(hid_t properties) {
  if (H5Pget_layout(properties) == H5D_VIRTUAL)
    return "it is a virtual dataset, whose values are elsewhere";
  if (checked(H5Pget_external_count(properties)) > 0) return "its values are in external files";
  for (int i = 0; i < checked(H5Pget_nfilters(properties)); ++i) {
    std::array<char, 32> name{};
    const H5Z_filter_t filter = checked(H5Pget_filter2(properties, i, nullptr, nullptr, nullptr,
                                                       name.size(), name.data(), nullptr));
    if (H5Zfilter_avail(filter) > 0) continue;
    return concat("it needs the filter ", filter, name[0] != 0 ? ' ' + quote(name.data()) : "",
                  ", and libhdf5 finds no such plugin in HDF5_PLUGIN_PATH");
  }
  return "";
}

void name_enumerators(hid_t stored, ArrayEntry& entry) {
  const Handle base(H5Tget_super(stored));
  const int count = checked(H5Tget_nmembers(stored));
  std::vector<std::byte> values(count * size_of(entry.type));
  std::vector<std::string> names(count);
  for (int i = 0; i < count; ++i) {
    SampleBits value = 0;
    checked(H5Tget_member_value(stored, i, &value));
    checked(H5Tconvert(base, native_type(entry.type), 1, &value, nullptr, H5P_DEFAULT));
    std::memcpy(&values[i * size_of(entry.type)], &value, size_of(entry.type));
    names[i] = member_name(stored, i);
  }
  add_flags(names, values.data(), entry);
}

/// Many programs state the default of 0, which does not mark anything as missing.
void add_fill_value(hid_t properties, ArrayEntry& entry) {
  H5D_fill_value_t state{};
  checked(H5Pfill_value_defined(properties, &state));
  if (state != H5D_FILL_VALUE_USER_DEFINED) return;
  SampleBits fill = 0;
  checked(H5Pget_fill_value(properties, native_type(entry.type), &fill));
  if (fill != 0)
    entry.attributes.emplace(kFillAttribute, attribute_from_samples(entry.type, &fill, {}));
}

}  // namespace

ArrayEntry describe_array(hid_t array) {
  const Handle properties(H5Dget_create_plist(array));
  ArrayEntry entry;
  entry.obstacle = storage_obstacle(properties);
  if (!entry.obstacle.empty()) return entry;
  entry.shape = shape_of(Handle(H5Dget_space(array)));
  ObjectAttributes attributes = read_attributes(array);
  entry.attributes = std::move(attributes.values);
  for (const auto& [name, cause] : attributes.obstacles)
    entry.obstacle = concat("attribute ", quote(name), ": ", cause);
  if (H5Pget_nfilters(properties) > 0 && H5Pget_layout(properties) == H5D_CHUNKED) {
    std::vector<hsize_t> chunk(entry.shape.size());
    checked(H5Pget_chunk(properties, static_cast<int>(chunk.size()), chunk.data()));
    entry.chunk.assign(chunk.begin(), chunk.end());
  }

  const Handle stored(H5Dget_type(array));
  const H5T_class_t kind = H5Tget_class(stored);
  if (const std::optional<Type> number = number_type(stored)) {
    entry.type = *number;
    if (kind == H5T_ENUM) name_enumerators(stored, entry);
    if (kind == H5T_INTEGER || kind == H5T_FLOAT) add_fill_value(properties, entry);
  } else if (const std::optional<Type> part = complex_type(stored)) {
    entry.type = *part;
    entry.meaning = Meaning::complex;
  } else if (kind == H5T_STRING) {
    entry.type = Type::uint8;
    entry.meaning = Meaning::text;
  } else {
    entry.obstacle = type_obstacle(stored);
  }
  return entry;
}

Handle type_in_memory(hid_t array, const ArrayEntry& entry) {
  const Handle stored(H5Dget_type(array));
  if (entry.meaning == Meaning::text) return Handle(H5Tget_native_type(stored, H5T_DIR_ASCEND));
  if (entry.meaning != Meaning::complex)
    return Handle(H5Tcopy(number_in_memory(stored, entry.type)));
  const std::size_t width = size_of(entry.type);
  Handle pair(H5Tcreate(H5T_COMPOUND, 2 * width));
  for (const unsigned part : {0, 1}) {
    checked(
        H5Tinsert(pair, member_name(stored, part).c_str(), part * width, native_type(entry.type)));
  }
  return pair;
}

}  // namespace wavepatch::convert::hdf5
