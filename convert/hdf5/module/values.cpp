#include "convert/hdf5/module/values.hpp"

#include <bit>
#include <memory>

#include "wavepatch/support/sample.hpp"

namespace wavepatch::convert::hdf5 {

using namespace detail;

hid_t native_type(Type type) {
  // In the order of Type.
  const std::array types{H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                         H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                         H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  return types[static_cast<std::size_t>(type)];
}

std::optional<Type> number_type(hid_t stored) {
  const H5T_class_t kind = H5Tget_class(stored);
  const std::size_t bytes = H5Tget_size(stored);
  if (bytes > 8) return std::nullopt;
  if (kind == H5T_ENUM) return number_type(Handle(H5Tget_super(stored)));
  if (kind == H5T_FLOAT) return bytes <= 4 ? Type::float32 : Type::float64;
  if (kind != H5T_INTEGER && kind != H5T_BITFIELD) return std::nullopt;
  const bool is_signed = kind == H5T_INTEGER && H5Tget_sign(stored) == H5T_SGN_2;
  return with_width(std::bit_ceil(bytes), [&]<class Word>(Word /*zero*/) {
    return is_signed ? type_of<std::make_signed_t<Word>>() : type_of<Word>();
  });
}

hid_t number_in_memory(hid_t stored, Type type) {
  if (H5Tget_class(stored) != H5T_BITFIELD) return native_type(type);
  const std::array types{H5T_NATIVE_B8, H5T_NATIVE_B16, H5T_NATIVE_B32, H5T_NATIVE_B64};
  return types[std::countr_zero(size_of(type))];
}

std::string member_name(hid_t type, unsigned member) {
  const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type, member),
                                                      H5free_memory);
  if (!name) fail_with_cause();
  return name.get();
}

std::string text_at(hid_t type, const std::byte* string) {
  if (checked(H5Tis_variable_str(type)) > 0) {
    const auto* characters = load<const char*>(string);
    return characters != nullptr ? utf8_or_latin1(characters) : "";
  }
  const std::string_view padded(reinterpret_cast<const char*>(string), H5Tget_size(type));
  const H5T_str_t padding = H5Tget_strpad(type);
  const std::size_t length =
      padding == H5T_STR_NULLTERM
          ? padded.find('\0')
          : padded.find_last_not_of(padding == H5T_STR_SPACEPAD ? ' ' : '\0') + 1;
  return utf8_or_latin1(padded.substr(0, length));
}

std::vector<std::int64_t> shape_of(hid_t space) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::vector<hsize_t> shape(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return {shape.begin(), shape.end()};
}

SlabSpaces::SlabSpaces(hid_t array, const Slab& slab) : file(H5Dget_space(array)) {
  const std::vector<hsize_t> start(slab.start.begin(), slab.start.end());
  const std::vector<hsize_t> count(slab.count.begin(), slab.count.end());
  memory = Handle(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  if (count.empty()) return;
  checked(H5Sselect_hyperslab(file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
}

ValueBuffer::ValueBuffer(hid_t type, hid_t space) : type_(type), space_(space) {
  const auto count = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space)));
  const std::size_t width = H5Tget_size(type);
  if (width == 0 || count > (std::size_t{1} << 30) / width)
    fail(ErrorKind::unsupported, "its values pass the limit of 1 GiB");
  bytes_.resize(count * width);
}

ValueBuffer::~ValueBuffer() {
  if (bytes_.empty()) return;
#if H5_VERSION_GE(1, 12, 0)
  H5Treclaim(type_, space_, H5P_DEFAULT, bytes_.data());
#else
  H5Dvlen_reclaim(type_, space_, H5P_DEFAULT, bytes_.data());
#endif
}

std::vector<const std::byte*> ValueBuffer::items() const {
  std::vector<const std::byte*> starts;
  const std::size_t width = H5Tget_size(type_);
  for (std::size_t at = 0; at < bytes_.size(); at += width) starts.push_back(&bytes_[at]);
  return starts;
}

}  // namespace wavepatch::convert::hdf5
