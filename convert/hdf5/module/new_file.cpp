#include <algorithm>

#include "convert/hdf5/module/attributes.hpp"
#include "convert/hdf5/module/files.hpp"
#include "convert/hdf5/module/values.hpp"

namespace wavepatch::convert::hdf5 {
namespace {

using namespace detail;

class NewFile final : public NewArrayFile {
 public:
  NewFile(const std::filesystem::path& path, const FileContents& contents)
      : file_(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
    checked(H5Pset_create_intermediate_group(with_parents_, 1));
    // A group comes before those in it.
    for (const auto& [name, attributes] : contents.groups) {
      const Handle group(
          name.empty() ? H5Gopen2(file_, "/", H5P_DEFAULT)
                       : H5Gcreate2(file_, name.c_str(), with_parents_, H5P_DEFAULT, H5P_DEFAULT));
      write_attributes(group, attributes);
    }
    for (const ArrayEntry& entry : contents.arrays) {
      add_array(entry, !entry.dimensions.empty() &&
                           std::ranges::count(contents.unlimited, entry.dimensions[0]) > 0);
    }
  }

  void write(std::size_t array, const Slab& slab, const void* values) override {
    silence_library();
    if (slab.volume() == 0) return;
    NewArray& target = arrays_[array];
    if (!slab.count.empty() && slab.start[0] + slab.count[0] > std::int64_t(target.shape[0])) {
      target.shape[0] = slab.start[0] + slab.count[0];
      checked(H5Dset_extent(target.handle, target.shape.data()));
    }
    const SlabSpaces spaces(target.handle, slab);
    checked(H5Dwrite(target.handle, target.type, spaces.memory, spaces.file, H5P_DEFAULT, values));
  }

  void write_texts(std::size_t /*array*/, const Slab& /*slab*/,
                   const std::vector<std::string>& /*texts*/) override {
    refuse_all_but_numbers();
  }

  void close() override {
    silence_library();
    for (NewArray& array : arrays_) checked(H5Dclose(array.handle.release()));
    checked(H5Fclose(file_.release()));
  }

 private:
  struct NewArray {
    Handle handle;
    hid_t type;
    std::vector<hsize_t> shape;
  };

  [[noreturn]] static void refuse_all_but_numbers() {
    fail(ErrorKind::unsupported, "only arrays of real numbers are written to HDF5 files");
  }

  void add_array(const ArrayEntry& entry, bool grows) {
    if (entry.meaning != Meaning::number) refuse_all_but_numbers();
    const std::vector<hsize_t> shape(entry.shape.begin(), entry.shape.end());
    std::vector<hsize_t> largest = shape;
    if (grows) largest[0] = H5S_UNLIMITED;
    const Handle space(
        H5Screate_simple(static_cast<int>(shape.size()), shape.data(), largest.data()));
    const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    // So that the same data gives the same file.
    checked(H5Pset_obj_track_times(properties, false));
    if (const std::vector<hsize_t> chunk(entry.chunk.begin(), entry.chunk.end()); !chunk.empty()) {
      checked(H5Pset_chunk(properties, static_cast<int>(chunk.size()), chunk.data()));
      checked(H5Pset_shuffle(properties));
      checked(H5Pset_deflate(properties, kDeflateLevel));
    }
    const hid_t type = native_type(entry.type);
    Handle array(
        H5Dcreate2(file_, entry.path.c_str(), type, space, with_parents_, properties, H5P_DEFAULT));
    write_attributes(array, entry.attributes);
    arrays_.push_back({std::move(array), type, shape});
  }

  Handle file_;
  Handle with_parents_{H5Pcreate(H5P_LINK_CREATE)};
  std::vector<NewArray> arrays_;
};

}  // namespace

std::unique_ptr<NewArrayFile> create_file(const std::filesystem::path& path,
                                          const FileContents& contents) {
  silence_library();
  return std::make_unique<NewFile>(path, contents);
}

}  // namespace wavepatch::convert::hdf5
