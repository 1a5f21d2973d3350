#include <netcdf.h>
#include <netcdf_filter.h>

#include <algorithm>
#include <optional>

#include "convert/netcdf/module/library.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert::libnetcdf {
namespace {

using namespace detail;
using Name = std::array<char, NC_MAX_NAME + 1>;

/// `ask` is called for their number, and then for the ids.
template <class Ask>
std::vector<int> listed_ids(const Ask& ask) {
  int count = 0;
  check(ask(&count, nullptr));
  std::vector<int> ids(count);
  if (count > 0) check(ask(&count, ids.data()));
  return ids;
}

std::optional<Type> number_type(nc_type type) {
  const auto* found = std::ranges::find(kTypes, type);
  if (found == kTypes.end()) return std::nullopt;
  return static_cast<Type>(found - kTypes.begin());
}

template <class Get>
std::vector<std::string> fetched_texts(std::size_t count, const Get& get) {
  std::vector<char*> pointers(count);
  if (count > 0) check(get(pointers.data()));
  std::vector<std::string> texts;
  texts.reserve(count);
  for (const char* text : pointers) texts.push_back(utf8_or_latin1(text != nullptr ? text : ""));
  nc_free_string(count, pointers.data());
  return texts;
}

struct UserType {
  UserType(int group, nc_type type) {
    check(nc_inq_user_type(group, type, nullptr, &bytes, &base, &members, &kind));
  }
  [[nodiscard]] const char* description() const {
    return kind == NC_COMPOUND ? "a compound type"
           : kind == NC_VLEN   ? "a type of variable length"
                               : "an opaque type";
  }

  std::size_t bytes = 0;
  nc_type base = NC_NAT;
  std::size_t members = 0;
  int kind = 0;
};

/// The type of its parts, if it is a pair of floats as netCDF4 and h5py write complex numbers.
std::optional<Type> complex_parts(int group, nc_type type, const UserType& user) {
  if (user.kind != NC_COMPOUND || user.members != 2) return std::nullopt;
  const nc_type part = user.bytes == 8 ? NC_FLOAT : NC_DOUBLE;
  std::array<Name, 2> names{};
  for (int i = 0; i < 2; ++i) {
    std::size_t offset = 0;
    nc_type own = NC_NAT;
    int axes = 0;
    check(nc_inq_compound_field(group, type, i, names[i].data(), &offset, &own, &axes, nullptr));
    if (own != part || axes != 0 || offset != i * user.bytes / 2) return std::nullopt;
  }
  const bool is_complex = user.bytes <= 16 && are_complex_parts(names[0].data(), names[1].data());
  return is_complex ? number_type(part) : std::nullopt;
}

void name_enumerators(int group, nc_type type, const UserType& user, ArrayEntry& entry) {
  std::vector<std::byte> values(user.members * user.bytes);
  std::vector<std::string> names(user.members);
  for (std::size_t i = 0; i < user.members; ++i) {
    Name name{};
    check(
        nc_inq_enum_member(group, type, static_cast<int>(i), name.data(), &values[i * user.bytes]));
    names[i] = name.data();
  }
  add_flags(names, values.data(), entry);
}

void describe_type(int group, nc_type type, ArrayEntry& entry) {
  if (type == NC_CHAR || type == NC_STRING) {
    entry.type = Type::uint8;
    entry.meaning = type == NC_CHAR ? Meaning::character : Meaning::text;
  } else if (const std::optional<Type> plain = number_type(type)) {
    entry.type = *plain;
  } else if (const UserType user(group, type); user.kind == NC_ENUM) {
    entry.type = number_type(user.base).value_or(Type::int32);
    name_enumerators(group, type, user, entry);
  } else if (const std::optional<Type> part = complex_parts(group, type, user)) {
    entry.type = *part;
    entry.meaning = Meaning::complex;
  } else {
    entry.obstacle = concat("it has ", user.description());
  }
}

/// Nothing if it is neither numbers nor text.
std::optional<Attribute> read_attribute(const VariableId& of, const char* name) {
  nc_type type = NC_NAT;
  std::size_t count = 0;
  check(nc_inq_att(of.group, of.variable, name, &type, &count));
  if (type == NC_STRING) {
    const auto texts = fetched_texts(
        count, [&](char** out) { return nc_get_att_string(of.group, of.variable, name, out); });
    return count == 1 ? Attribute(texts[0]) : Attribute(texts);
  }
  if (type > NC_MAX_ATOMIC_TYPE) {
    const UserType user(of.group, type);
    if (user.kind != NC_ENUM) return std::nullopt;
    type = user.base;
  }
  const Type stored = number_type(type).value_or(Type::uint8);
  std::string bytes(count * size_of(stored), '\0');
  if (count > 0) check(nc_get_att(of.group, of.variable, name, bytes.data()));
  if (type == NC_CHAR && (count != 1 || std::string_view(name) != kFillAttribute))
    return utf8_or_latin1(bytes.erase(bytes.find_last_not_of('\0') + 1));
  std::vector<std::int64_t> shape(count == 1 ? 0 : 1, static_cast<std::int64_t>(count));
  return attribute_from_samples(stored, bytes.data(), std::move(shape));
}

/// Returns the names of those that cannot be read.
std::vector<std::string> read_attributes(const VariableId& of, Attributes& attributes) {
  int count = 0;
  check(nc_inq_varnatts(of.group, of.variable, &count));
  std::vector<std::string> others;
  for (int i = 0; i < count; ++i) {
    Name name{};
    check(nc_inq_attname(of.group, of.variable, i, name.data()));
    if (std::optional<Attribute> value = read_attribute(of, name.data())) {
      attributes[utf8_or_latin1(name.data())] = std::move(*value);
    } else {
      others.emplace_back(name.data());
    }
  }
  return others;
}

std::vector<std::int64_t> compressed_chunk(const VariableId& of, std::size_t axes) {
  std::size_t filters = 0;
  if (nc_inq_var_filter_ids(of.group, of.variable, &filters, nullptr) != NC_NOERR || filters == 0)
    return {};
  std::vector<std::size_t> sizes(axes + 1);
  int storage = NC_CONTIGUOUS;
  check(nc_inq_var_chunking(of.group, of.variable, &storage, sizes.data()));
  if (storage != NC_CHUNKED) return {};
  return {sizes.begin(), sizes.end() - 1};
}

class OpenFile final : public ArrayFile {
 public:
  explicit OpenFile(const std::filesystem::path& path) : handle_(path, Handle::Access::read) {
    const auto lock = lock_library();
    add_group(handle_.id(), "", 0);
  }

  [[nodiscard]] const FileContents& contents() const override { return contents_; }

  void read(std::size_t array, const Slab& slab, void* out) const override {
    const auto lock = lock_library();
    check_reading(nc_get_vara(ids_[array].group, ids_[array].variable, as_sizes(slab.start).data(),
                              as_sizes(slab.count).data(), out));
  }

  [[nodiscard]] std::vector<std::string> read_texts(std::size_t array,
                                                    const Slab& slab) const override {
    const auto lock = lock_library();
    return fetched_texts(slab.volume(), [&](char** out) {
      read(array, slab, static_cast<void*>(out));
      return NC_NOERR;
    });
  }

 private:
  static constexpr int kDeepestGroup = 64;

  static void check_reading(int status) {
    if (status == NC_EHDFERR)
      fail(ErrorKind::damaged, "it is damaged, or compressed by a filter that HDF5 lacks here");
    check(status);
  }

  void add_group(int group, const std::string& path, int depth) {
    if (depth > kDeepestGroup) reject("its groups are more than ", kDeepestGroup, " deep");
    const std::string prefix = path.empty() ? path : path + '/';
    Name name{};
    for (const int id :
         listed_ids([&](int*n, int*ids) { return nc_inq_dimids(group, n, ids, 0); })) {
      std::size_t size = 0;
      check(nc_inq_dim(group, id, name.data(), &size));
      dimensions_[id] = {prefix + utf8_or_latin1(name.data()), static_cast<std::int64_t>(size)};
    }
    for (const int id : listed_ids([&](int*n, int*ids) { return nc_inq_unlimdims(group, n, ids); }))
      contents_.unlimited.push_back(dimensions_[id].first);
    for (const std::string& other : read_attributes({group}, contents_.groups[path])) {
      contents_.arrays.push_back({.path = concat(prefix, ':', other),
                                  .obstacle = "it is an attribute of neither numbers nor text"});
      ids_.push_back({group});
    }
    for (const int id : listed_ids([&](int*n, int*ids) { return nc_inq_varids(group, n, ids); }))
      add_variable({group, id}, prefix);
    for (const int id : listed_ids([&](int*n, int*ids) { return nc_inq_grps(group, n, ids); })) {
      check(nc_inq_grpname(id, name.data()));
      add_group(id, prefix + utf8_or_latin1(name.data()), depth + 1);
    }
  }

  void add_variable(const VariableId& id, const std::string& prefix) {
    Name name{};
    nc_type type = NC_NAT;
    int axes = 0;
    std::array<int, NC_MAX_VAR_DIMS> dimensions{};
    check(nc_inq_var(id.group, id.variable, name.data(), &type, &axes, dimensions.data(), nullptr));
    ArrayEntry entry{.path = prefix + utf8_or_latin1(name.data())};
    for (int axis = 0; axis < axes; ++axis) {
      const auto found = dimensions_.find(dimensions[axis]);
      if (found == dimensions_.end()) {
        entry.obstacle = "it has a dimension of a group that it is not in";
        continue;
      }
      entry.dimensions.push_back(found->second.first);
      entry.shape.push_back(found->second.second);
    }
    for (const std::string& other : read_attributes(id, entry.attributes))
      entry.obstacle = concat("its attribute ", quote(other), " is neither numbers nor text");
    describe_type(id.group, type, entry);
    entry.chunk = compressed_chunk(id, axes);
    contents_.arrays.push_back(std::move(entry));
    ids_.push_back(id);
  }

  Handle handle_;
  FileContents contents_;
  std::vector<VariableId> ids_;
  std::map<int, std::pair<std::string, std::int64_t>> dimensions_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_file(const std::filesystem::path& path) {
  return std::make_unique<OpenFile>(path);
}

}  // namespace wavepatch::convert::libnetcdf
