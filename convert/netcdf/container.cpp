#include "convert/netcdf/container.hpp"

#include <algorithm>
#include <cmath>

namespace wavepatch::convert::netcdf {
namespace {

using namespace detail;

std::string bytes_at(const File& file, std::uint64_t offset, std::uint64_t most) {
  std::string bytes(std::min(most, file.size() - std::min(offset, file.size())), '\0');
  file.read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

/// The header of NetCDF 3. Sizes are doubles, since a damaged one may overflow any integer.
class ClassicHeader {
 public:
  ClassicHeader(const File& file, int version)
      : file_(file), count_bytes_(version == 5 ? 8 : 4), offset_bytes_(version == 1 ? 4 : 8) {}

  /// Where the last value ends.
  double end_of_data() {
    const double records = count();
    std::vector<double> dimensions;
    for (double left = start_list(); left > 0; --left) {
      skip(count());
      dimensions.push_back(count());
    }
    skip_attributes();
    double end = 0;
    double end_of_first_record = 0;
    std::vector<double> record_parts;
    for (double left = start_list(); left > 0; --left) {
      const Extent variable = next_variable(dimensions);
      double& last = variable.is_in_records ? end_of_first_record : end;
      last = std::max(last, variable.start + variable.bytes);
      if (variable.is_in_records) record_parts.push_back(variable.bytes);
    }
    if (records == 0 || record_parts.empty()) return end;
    double record_bytes = 0;
    for (const double part : record_parts)
      record_bytes += record_parts.size() > 1 ? padded(part) : part;
    return std::max(end, end_of_first_record + (records - 1) * record_bytes);
  }

 private:
  struct Extent {
    double start = 0;
    double bytes = 1;
    bool is_in_records = false;
  };

  static double padded(double bytes) { return 4 * std::ceil(bytes / 4); }

  void require(double bytes) const {
    if (static_cast<double>(at_) + bytes > static_cast<double>(size_))
      fail(ErrorKind::damaged, "it is cut short within its header, or that is damaged");
  }
  double number(int bytes) {
    require(bytes);
    if (at_ + bytes > window_start_ + window_.size())
      window_ = bytes_at(file_, window_start_ = at_, 1 << 16);
    double value = 0;
    for (int i = 0; i < bytes; ++i)
      value = 256 * value + static_cast<unsigned char>(window_[at_++ - window_start_]);
    return value;
  }
  double count() { return number(count_bytes_); }
  void skip(double bytes) {
    require(padded(bytes));
    at_ += static_cast<std::uint64_t>(padded(bytes));
  }
  double start_list() {
    skip(4);
    const double items = count();
    require(8 * items);
    return items;
  }
  double type_bytes() {
    constexpr std::array kWidths{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const double type = number(4);
    expect(type >= 1 && type <= kWidths.size(), "its header is damaged");
    return kWidths[static_cast<int>(type) - 1];
  }
  void skip_attributes() {
    for (double left = start_list(); left > 0; --left) {
      skip(count());
      const double width = type_bytes();
      skip(width * count());
    }
  }
  Extent next_variable(const std::vector<double>& dimensions) {
    Extent variable;
    skip(count());
    for (double axes = count(); axes > 0; --axes) {
      const double id = count();
      expect(id < static_cast<double>(dimensions.size()), "its header is damaged");
      const double size = dimensions[static_cast<std::size_t>(id)];
      variable.is_in_records |= size == 0;
      variable.bytes *= std::max(size, 1.0);
    }
    skip_attributes();
    variable.bytes *= type_bytes();
    skip(count_bytes_);  // Its size, which is wrong above 4 GiB.
    variable.start = number(offset_bytes_);
    return variable;
  }

  const File& file_;
  int count_bytes_;
  int offset_bytes_;
  std::uint64_t size_ = file_.size();
  std::uint64_t at_ = 4;
  std::uint64_t window_start_ = 0;
  std::string window_;
};

/// From HDF5's superblock. The library notices a cut too, but libnetcdf does not pass on why.
double end_of_hdf5(const std::string& superblock) {
  expect(superblock.size() >= 52, "it is cut short within its header");
  const int version = static_cast<unsigned char>(superblock[8]);
  if (version > 3 || superblock[version < 2 ? 13 : 9] != 8) return 0;
  return static_cast<double>(load<std::uint64_t>(&superblock[version < 2 ? 40 + 4 * version : 28]));
}

double stated_size(const File& file) {
  const std::string start = bytes_at(file, 0, 64);
  if (start.empty()) fail(ErrorKind::damaged, "it is empty");
  for (const std::string_view signature : std::span(kSignatures).first(3)) {
    if (start.starts_with(signature)) return ClassicHeader(file, signature.back()).end_of_data();
  }
  // A block of the user's may come first.
  for (std::uint64_t at = 0; at < file.size(); at = std::max<std::uint64_t>(2 * at, 512)) {
    const std::string block = bytes_at(file, at, 64);
    if (block.starts_with(kSignatures.back())) return end_of_hdf5(block);
  }
  constexpr std::array<std::array<std::string_view, 2>, 5> kOthers{{{"\x1f\x8b", "gzip"},
                                                                    {"PK\x03\x04", "zip"},
                                                                    {"GRIB", "GRIB"},
                                                                    {"\x0e\x03\x13\x01", "HDF4"},
                                                                    {"<", "XML or HTML"}}};
  for (const auto& [signature, name] : kOthers) {
    if (start.starts_with(signature)) reject("it is not a NetCDF file, but starts like ", name);
  }
  reject("it is not a NetCDF file: it starts with ", quote(start.substr(0, 8)));
}

}  // namespace

void check_container(const File& file) {
  const double needed = stated_size(file);
  if (needed <= static_cast<double>(file.size())) return;
  fail(ErrorKind::damaged, "it is cut short: it has ", file.size(),
       " bytes, and its header describes ", static_cast<std::uint64_t>(std::min(needed, 0x1p63)));
}

}  // namespace wavepatch::convert::netcdf
