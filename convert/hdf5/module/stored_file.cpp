#include "convert/hdf5/module/arrays.hpp"
#include "convert/hdf5/module/files.hpp"
#include "convert/hdf5/module/listing.hpp"
#include "convert/hdf5/module/values.hpp"

namespace wavepatch::convert::hdf5 {
namespace {

using namespace detail;

class StoredFile final : public ArrayFile {
 public:
  explicit StoredFile(const std::filesystem::path& path)
      : file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)), listing_(list_file(file_)) {}

  [[nodiscard]] const FileContents& contents() const override { return listing_.contents; }

  void read(std::size_t array, const Slab& slab, void* out) const override {
    open(array);
    if (slab.volume() == 0) return;
    const SlabSpaces spaces(array_, slab);
    checked(H5Dread(array_, type_, spaces.memory, spaces.file, H5P_DEFAULT, out));
  }

  [[nodiscard]] std::vector<std::string> read_texts(std::size_t array,
                                                    const Slab& slab) const override {
    open(array);
    std::vector<std::string> texts;
    if (slab.volume() == 0) return texts;
    const SlabSpaces spaces(array_, slab);
    ValueBuffer values(type_, spaces.memory);
    checked(H5Dread(array_, type_, spaces.memory, spaces.file, H5P_DEFAULT, values.data()));
    for (const std::byte* string : values.items()) texts.push_back(text_at(type_, string));
    return texts;
  }

 private:
  void open(std::size_t array) const {
    silence_library();
    if (number_ == array) return;
    const ArrayEntry& entry = listing_.contents.arrays[array];
    if (!entry.obstacle.empty()) fail(ErrorKind::unsupported, entry.obstacle);
    number_.reset();
    array_ = Handle(H5Rdereference2(file_, H5P_DEFAULT, H5R_OBJECT, &listing_.references[array]));
    type_ = type_in_memory(array_, entry);
    number_ = array;
  }

  Handle file_;
  Listing listing_;
  // Of the array that was read last.
  mutable std::optional<std::size_t> number_;
  mutable Handle array_;
  mutable Handle type_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_stored_file(const std::filesystem::path& path) {
  silence_library();
  return std::make_unique<StoredFile>(path);
}

}  // namespace wavepatch::convert::hdf5
