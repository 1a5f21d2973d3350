#include "convert/hdf5/module/attributes.hpp"

#include <algorithm>

#include "convert/hdf5/module/values.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert::hdf5 {
namespace {

using namespace detail;

/// Values of one type in memory.
struct Items {
  hid_t type;
  std::vector<const std::byte*> starts;
  std::vector<std::int64_t> shape;
};

/// The `count` values of `type` that lie side by side at each start, as one more axis.
Items elements_of(Items outer, hid_t type, const std::vector<hsize_t>& axes) {
  std::size_t count = 1;
  for (const hsize_t length : axes) count *= length;
  Items inner{type, {}, std::move(outer.shape)};
  inner.shape.insert(inner.shape.end(), axes.begin(), axes.end());
  const std::size_t width = H5Tget_size(type);
  for (const std::byte* start : outer.starts) {
    for (std::size_t i = 0; i < count; ++i) inner.starts.push_back(start + i * width);
  }
  return inner;
}

Attribute as_numbers(const Items& items, Type type) {
  const std::size_t width = H5Tget_size(items.type);
  std::vector<std::byte> packed((items.starts.size() + 1) * std::max(width, size_of(type)));
  for (std::size_t i = 0; i < items.starts.size(); ++i)
    std::memcpy(&packed[i * width], items.starts[i], width);
  checked(H5Tconvert(items.type, number_in_memory(items.type, type), items.starts.size(),
                     packed.data(), nullptr, H5P_DEFAULT));
  return attribute_from_samples(type, packed.data(), items.shape);
}

std::string path_of_reference(hid_t object, const std::byte* reference) {
  if (load<hobj_ref_t>(reference) == 0) return "";
  std::string path(checked(H5Rget_name(object, H5R_OBJECT, reference, nullptr, 0)), '\0');
  checked(H5Rget_name(object, H5R_OBJECT, reference, path.data(), path.size() + 1));
  return utf8_or_latin1(path);
}

void add_items(hid_t object, const std::string& name, const Items& items, Attributes& out) {
  const H5T_class_t kind = H5Tget_class(items.type);
  const bool are_paths = kind == H5T_REFERENCE && H5Tequal(items.type, H5T_STD_REF_OBJ) > 0;
  if (const std::optional<Type> type = number_type(items.type); type || kind == H5T_FLOAT) {
    out[name] = as_numbers(items, type.value_or(Type::float64));
  } else if (kind == H5T_STRING || are_paths) {
    std::vector<std::string> texts(items.starts.size());
    std::ranges::transform(items.starts, texts.begin(), [&](const std::byte* start) {
      return are_paths ? path_of_reference(object, start) : text_at(items.type, start);
    });
    out[name] = items.shape.empty() ? Attribute(texts[0]) : Attribute(texts);
  } else if (kind == H5T_OPAQUE) {
    add_items(object, name, elements_of(items, H5T_NATIVE_UINT8, {H5Tget_size(items.type)}), out);
  } else if (kind == H5T_ARRAY) {
    std::vector<hsize_t> axes(checked(H5Tget_array_ndims(items.type)));
    checked(H5Tget_array_dims2(items.type, axes.data()));
    add_items(object, name, elements_of(items, Handle(H5Tget_super(items.type)), axes), out);
  } else if (kind == H5T_VLEN) {
    const Handle element(H5Tget_super(items.type));
    for (std::size_t i = 0; i < items.starts.size(); ++i) {
      const auto list = load<hvl_t>(items.starts[i]);
      const Items first{element, {static_cast<const std::byte*>(list.p)}, {}};
      add_items(object, concat(name, '.', i), elements_of(first, element, {list.len}), out);
    }
  } else if (kind == H5T_COMPOUND) {
    for (int member = 0; member < H5Tget_nmembers(items.type); ++member) {
      const Handle of_member(H5Tget_member_type(items.type, member));
      Items members{of_member, items.starts, items.shape};
      for (const std::byte*& start : members.starts)
        start += H5Tget_member_offset(items.type, member);
      add_items(object, concat(name, '.', utf8_or_latin1(member_name(items.type, member))), members,
                out);
    }
  } else {
    fail(ErrorKind::unsupported, "its type is neither numbers, text nor references to objects");
  }
}

void add_attribute(hid_t object, const std::string& name, Attributes& out) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Handle space(H5Aget_space(attribute));
  const Handle type(H5Tget_native_type(Handle(H5Aget_type(attribute)), H5T_DIR_ASCEND));
  ValueBuffer values(type, space);
  if (values.data() != nullptr) checked(H5Aread(attribute, type, values.data()));
  add_items(object, utf8_or_latin1(name), {type, values.items(), shape_of(space)}, out);
}

void write_attribute(hid_t object, const std::string& name, hid_t type,
                     const std::vector<std::int64_t>& shape, const void* values) {
  const std::vector<hsize_t> axes(shape.begin(), shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(axes.size()), axes.data(), nullptr));
  const Handle attribute(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  if (values != nullptr) checked(H5Awrite(attribute, type, values));
}

/// Of a fixed length, and ASCII where they can be, since VTK reads no others.
void write_strings(hid_t object, const std::string& name, const std::vector<std::string>& texts,
                   const std::vector<std::int64_t>& shape) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(width - text.size(), '\0');
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, width));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  if (std::ranges::any_of(padded, [](char c) { return (c & 0x80) != 0; }))
    checked(H5Tset_cset(type, H5T_CSET_UTF8));
  write_attribute(object, name, type, shape, padded.data());
}

}  // namespace

ObjectAttributes read_attributes(hid_t object) {
  std::vector<std::string> names;
  const auto list = [](hid_t, const char* name, const H5A_info_t*, void* all) -> herr_t {
    static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, list, &names));
  ObjectAttributes attributes;
  for (const std::string& name : names) {
    // A dimension scale lists its users, each of which names it in turn.
    if (name == "REFERENCE_LIST") continue;
    try {
      add_attribute(object, name, attributes.values);
    } catch (const Error& error) {
      attributes.obstacles[utf8_or_latin1(name)] = error.what();
    }
  }
  return attributes;
}

void write_attributes(hid_t object, const Attributes& attributes) {
  for (const auto& [name, value] : attributes) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      write_strings(object, name, {*text}, {});
    } else if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
      write_strings(object, name, *texts, {std::ssize(*texts)});
    } else if (const auto* numbers = std::get_if<Numbers>(&value)) {
      write_attribute(object, name, native_type(numbers->type), numbers->shape,
                      samples_of(*numbers).data());
    } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      write_attribute(object, name, H5T_NATIVE_INT64, {}, whole);
    } else {
      write_attribute(object, name, H5T_NATIVE_DOUBLE, {}, &std::get<double>(value));
    }
  }
}

}  // namespace wavepatch::convert::hdf5
