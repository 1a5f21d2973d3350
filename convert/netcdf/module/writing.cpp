#include <algorithm>

#include "convert/netcdf/module/library.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::convert::libnetcdf {
namespace {

using namespace detail;

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) {
    if (text.find('\0') != std::string::npos) reject("its text has a null character");
    pointers.push_back(text.c_str());
  }
  return pointers;
}

const char* checked_name(const std::string& name) {
  if (name.find('\0') != std::string::npos) check(NC_EBADNAME);
  return name.c_str();
}

/// Numbers have the type `forced`, unless that is NC_NAT.
void put_attribute(const VariableId& of, const char* name, const Attribute& value, nc_type forced) {
  const auto put = [&](nc_type type, std::size_t count, const void* values) {
    check(nc_put_att(of.group, of.variable, name, type, count, values));
  };
  if (const auto* text = std::get_if<std::string>(&value)) {
    const char* only = text->c_str();
    if (forced == NC_STRING) return put(NC_STRING, 1, static_cast<const void*>(&only));
    put(NC_CHAR, text->size(), text->data());
  } else if (const auto* real = std::get_if<double>(&value)) {
    put(NC_DOUBLE, 1, real);
  } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    put(NC_INT64, 1, whole);
  } else if (const auto* numbers = std::get_if<Numbers>(&value)) {
    put(forced == NC_CHAR ? NC_CHAR : kTypes[static_cast<int>(numbers->type)],
        numbers->values.size(), samples_of(*numbers).data());
  } else {
    const auto& texts = std::get<std::vector<std::string>>(value);
    put(NC_STRING, texts.size(), pointers_to(texts).data());
  }
}

/// A fill value has the `type` of its variable.
void put_attributes(const VariableId& of, const Attributes& attributes, nc_type type) {
  for (const auto& attribute : attributes) {
    const std::string& name = attribute.first;
    in_context([&] { return concat("the attribute ", quote(name)); },
               [&] {
                 put_attribute(of, checked_name(name), attribute.second,
                               name == kFillAttribute ? type : NC_NAT);
               });
  }
}

class CreatedFile final : public NewArrayFile {
 public:
  CreatedFile(const std::filesystem::path& path, const FileContents& contents)
      : handle_(path, Handle::Access::create), groups_{{"", handle_.id()}} {
    const auto lock = lock_library();
    for (const auto& [name, attributes] : contents.groups)
      put_attributes({group(name)}, attributes, NC_NAT);
    for (const ArrayEntry& entry : contents.arrays) {
      in_context([&] { return quote(entry.path); },
                 [&] { define_dimensions(entry, contents.unlimited); });
    }
    for (const ArrayEntry& entry : contents.arrays)
      in_context([&] { return quote(entry.path); }, [&] { define_variable(entry); });
    check(nc_enddef(handle_.id()));
  }

  void write(std::size_t array, const Slab& slab, const void* values) override {
    const auto lock = lock_library();
    check_writing(nc_put_vara(ids_[array].group, ids_[array].variable, as_sizes(slab.start).data(),
                              as_sizes(slab.count).data(), values));
  }

  void write_texts(std::size_t array, const Slab& slab,
                   const std::vector<std::string>& texts) override {
    write(array, slab, static_cast<const void*>(pointers_to(texts).data()));
  }

  void close() override { handle_.close(); }

 private:
  static void check_writing(int status) {
    if (status == NC_EHDFERR) fail(ErrorKind::io, "HDF5 failed to write; the disk may be full");
    check(status);
  }

  /// The group that `path` is in, and the rest of the path.
  std::pair<int, std::string> place_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string::npos) return {handle_.id(), path};
    return {group(path.substr(0, slash)), path.substr(slash + 1)};
  }

  int group(const std::string& path) {
    if (!groups_.contains(path)) {
      const auto place = place_of(path);
      in_context(
          [&] { return concat("the group ", quote(path)); },
          [&] { check(nc_def_grp(place.first, checked_name(place.second), &groups_[path])); });
    }
    return groups_[path];
  }

  void define_dimensions(const ArrayEntry& entry, const std::vector<std::string>& unlimited) {
    for (std::size_t axis = 0; axis < entry.shape.size(); ++axis) {
      const std::string& path = entry.dimensions[axis];
      if (dimensions_.contains(path)) continue;
      const auto [parent, name] = place_of(path);
      const bool grows = std::ranges::count(unlimited, path) > 0;
      check(nc_def_dim(parent, checked_name(name), grows ? NC_UNLIMITED : entry.shape[axis],
                       &dimensions_[path]));
    }
  }

  /// As netCDF4 and h5py have it.
  nc_type complex_type(Type part) {
    nc_type& type = complex_types_[part];
    if (type != NC_NAT) return type;
    const std::size_t width = size_of(part);
    check(nc_def_compound(handle_.id(), 2 * width,
                          width == 4 ? "_PFNC_FLOAT_COMPLEX_TYPE" : "_PFNC_DOUBLE_COMPLEX_TYPE",
                          &type));
    check(nc_insert_compound(handle_.id(), type, "r", 0, kTypes[static_cast<int>(part)]));
    check(nc_insert_compound(handle_.id(), type, "i", width, kTypes[static_cast<int>(part)]));
    return type;
  }

  void define_variable(const ArrayEntry& entry) {
    const nc_type type = entry.meaning == Meaning::text        ? NC_STRING
                         : entry.meaning == Meaning::character ? NC_CHAR
                         : entry.meaning == Meaning::complex   ? complex_type(entry.type)
                                                             : kTypes[static_cast<int>(entry.type)];
    std::vector<int> dimensions;
    dimensions.reserve(entry.dimensions.size());
    for (const std::string& path : entry.dimensions) dimensions.push_back(dimensions_[path]);
    const auto [parent, name] = place_of(entry.path);
    VariableId& id = ids_.emplace_back(VariableId{parent});
    check(nc_def_var(parent, checked_name(name), type, static_cast<int>(dimensions.size()),
                     dimensions.data(), &id.variable));
    if (!entry.chunk.empty()) {
      check(nc_def_var_chunking(parent, id.variable, NC_CHUNKED, as_sizes(entry.chunk).data()));
      check(nc_def_var_deflate(parent, id.variable, 1, 1, kDeflateLevel));
    }
    put_attributes(id, entry.attributes, type);
  }

  Handle handle_;
  std::map<std::string, int> groups_;
  std::map<std::string, int> dimensions_;
  std::map<Type, nc_type> complex_types_;
  std::vector<VariableId> ids_;
};

}  // namespace

std::unique_ptr<NewArrayFile> create_file(const std::filesystem::path& path,
                                          const FileContents& contents) {
  return std::make_unique<CreatedFile>(path, contents);
}

}  // namespace wavepatch::convert::libnetcdf
