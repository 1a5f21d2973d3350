#include "convert/hdf5/hdf5_file.hpp"

#include <cmath>

#include "wavepatch/support/file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// The library says of all these only that they lack its signature.
void refuse_other_format(const File& file) {
  if (file.size() == 0) fail(ErrorKind::damaged, "it is empty");
  // HDF5 lets a program put a block of its own before the signature.
  std::string start(8, '\0');
  for (std::uint64_t at = 0; at + start.size() <= file.size();
       at = std::max<std::uint64_t>(2 * at, 512)) {
    file.read(at, std::as_writable_bytes(std::span(start)));
    if (start == "\x89HDF\r\n\x1a\n") return;
    if (at > 0) continue;
    if (start.starts_with("CDF")) reject("it is a NetCDF 3 file, so let its name end in .nc");
    if (start.starts_with("\x0e\x03\x13\x01"))
      fail(ErrorKind::unsupported, "it is an HDF4 file, which h4toh5 converts to HDF5");
  }
  reject("it is not an HDF5 file");
}

}  // namespace

Hdf5File::Hdf5File(std::string path) : path_(std::move(path)) {
  const File file(to_path(path_), File::Access::read);
  reading([&] {
    refuse_other_format(file);
    file_ = hdf5_library().open(to_path(path_));
  });
  const auto add_name = [&](const std::string& member) {
    const std::size_t slash = member.rfind('/');
    names_[slash == std::string::npos ? "" : member.substr(0, slash)].push_back(
        member.substr(slash + 1));
  };
  for (const ArrayEntry& entry : arrays()) {
    arrays_[entry.path] = &entry;
    add_name(entry.path);
  }
  for (const auto& [group, attributes] : groups()) {
    if (!group.empty()) add_name(group);
  }
  for (auto& [group, names] : names_) std::ranges::sort(names);
}

const ArrayEntry* Hdf5File::array(const std::string& path) const {
  const auto found = arrays_.find(path);
  return found == arrays_.end() ? nullptr : found->second;
}

const Attributes* Hdf5File::attributes(const std::string& path) const {
  if (const ArrayEntry* entry = array(path)) return &entry->attributes;
  const auto found = groups().find(path);
  return found == groups().end() ? nullptr : &found->second;
}

const std::vector<std::string>& Hdf5File::names_in(const std::string& group) const {
  static const std::vector<std::string> none;
  const auto found = names_.find(group);
  return found == names_.end() ? none : found->second;
}

void Hdf5File::read(const ArrayEntry& array, const Slab& slab, void* out) const {
  in_context([&] { return concat("cannot read ", quote(array.path), " of ", quote(path_)); },
             [&] { file_->read(&array - arrays().data(), slab, out); });
}

std::vector<std::string> Hdf5File::read_texts(const ArrayEntry& array) const {
  return file_->read_texts(&array - arrays().data(), whole_slab(array.shape));
}

std::string bare_path(std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  return std::string(path);
}

std::vector<std::string> texts_named(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  if (const auto* text = std::get_if<std::string>(&found->second)) return {*text};
  const auto* texts = std::get_if<std::vector<std::string>>(&found->second);
  return texts != nullptr ? *texts : std::vector<std::string>();
}

std::vector<double> numbers_named(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::vector<double>() : numbers_of(found->second);
}

std::vector<double> required_numbers(const Attributes& attributes, const std::string& name,
                                     std::size_t count) {
  std::vector<double> numbers = numbers_named(attributes, name);
  if (numbers.size() != count ||
      !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    fail(ErrorKind::damaged, "it needs the attribute ", quote(name), " with ",
         counted(static_cast<std::int64_t>(count), "finite number"));
  }
  return numbers;
}

}  // namespace wavepatch::convert
