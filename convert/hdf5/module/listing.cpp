#include "convert/hdf5/module/listing.hpp"

#include <set>

#include "convert/hdf5/module/arrays.hpp"
#include "convert/hdf5/module/attributes.hpp"
#include "convert/hdf5/module/values.hpp"

namespace wavepatch::convert::hdf5 {
namespace {

using namespace detail;

constexpr std::size_t kDeepestGroup = 256;
/// A few groups that all link to each other have more paths than could ever be listed.
constexpr int kMostFurtherNames = 1 << 16;

std::vector<std::string> links_in(hid_t group) {
  std::vector<std::string> names;
  const auto list = [](hid_t, const char* name, const H5L_info_t*, void* all) -> herr_t {
    static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, list, &names));
  return names;
}

/// Nothing for another kind of link.
std::optional<std::string> soft_link_target(hid_t group, const std::string& name) {
  H5L_info_t link{};
  checked(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT));
  if (link.type != H5L_TYPE_SOFT) return std::nullopt;
  std::vector<char> target(link.u.val_size + 1);
  checked(H5Lget_val(group, name.c_str(), target.data(), link.u.val_size, H5P_DEFAULT));
  return utf8_or_latin1(target.data());
}

class Lister {
 public:
  Lister() {
    const auto refuse = [](const char*, const char*, const char* file, const char*, unsigned*,
                           hid_t, void* lister) -> herr_t {
      static_cast<Lister*>(lister)->other_file_ = file;
      return -1;
    };
    checked(H5Pset_elink_cb(within_file_, refuse, this));
  }

  /// Returns the path of the group that the object is, if it is one of those around `path`.
  std::optional<std::string> add_object(hid_t object, const std::string& path) {
    hobj_ref_t reference = 0;
    checked(H5Rcreate(&reference, object, ".", H5R_OBJECT, -1));
    if (open_groups_.contains(reference)) return '/' + open_groups_[reference];
    if (!seen_.insert(reference).second && ++further_names_ > kMostFurtherNames) {
      fail(ErrorKind::unsupported, "its links give its objects more than the limit of ",
           kMostFurtherNames, " further names");
    }
    if (H5Iget_type(object) == H5I_DATASET) {
      add_array(in_context([&] { return quote(path); }, [&] { return describe_array(object); }),
                path, reference);
    } else if (H5Iget_type(object) == H5I_GROUP) {
      if (open_groups_.size() > kDeepestGroup)
        fail(ErrorKind::unsupported, "its groups are nested more than ", kDeepestGroup, " deep");
      open_groups_[reference] = path;
      add_group(object, path);
      open_groups_.erase(reference);
    }
    return std::nullopt;
  }

  Listing listing;

 private:
  void add_array(ArrayEntry entry, const std::string& path, hobj_ref_t reference = 0) {
    entry.path = path;
    listing.contents.arrays.push_back(std::move(entry));
    listing.references.push_back(reference);
  }

  void add_obstacle(const std::string& path, const std::string& obstacle) {
    add_array({.path = {}, .obstacle = obstacle}, path);
  }

  void add_group(hid_t group, const std::string& path) {
    const std::string prefix = path.empty() ? "" : path + '/';
    ObjectAttributes attributes = read_attributes(group);
    for (const auto& [name, cause] : attributes.obstacles)
      add_obstacle(prefix + name, "it is an attribute, and " + cause);
    for (const std::string& link : links_in(group)) {
      const std::string name = utf8_or_latin1(link);
      if (const std::optional<std::string> target = follow(group, link, prefix + name))
        attributes.values.emplace(name, "link to " + *target);
    }
    listing.contents.groups[path] = std::move(attributes.values);
  }

  /// Returns the target of a link that adds nothing.
  std::optional<std::string> follow(hid_t group, const std::string& link, const std::string& path) {
    std::optional<std::string> target = soft_link_target(group, link);
    other_file_.reset();
    // A soft link to a damaged object fails too, and the object's own name reports that.
    const hid_t object = H5Oopen(group, link.c_str(), within_file_);
    if (object < 0 && other_file_) {
      add_obstacle(path, "it is a link to the file " + quote(*other_file_));
      return std::nullopt;
    }
    if (object < 0 && target) return target;
    return add_object(in_context([&] { return quote(path); }, [&] { return Handle(object); }),
                      path);
  }

  Handle within_file_{H5Pcreate(H5P_LINK_ACCESS)};
  /// That which the latest link led to.
  std::optional<std::string> other_file_;
  std::map<hobj_ref_t, std::string> open_groups_;
  std::set<hobj_ref_t> seen_;
  int further_names_ = 0;
};

}  // namespace

Listing list_file(hid_t file) {
  Lister lister;
  lister.add_object(Handle(H5Gopen2(file, "/", H5P_DEFAULT)), "");
  return std::move(lister.listing);
}

}  // namespace wavepatch::convert::hdf5
