#include "convert/arrays/raw_file.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// A Fortran record has its length before and after its data.
struct MarkerForm {
  std::uint64_t bytes;
  bool big_endian;
};
constexpr std::array kMarkerForms{MarkerForm{4, false}, MarkerForm{4, true}, MarkerForm{8, false},
                                  MarkerForm{8, true}};
constexpr std::size_t kMostRecordsSearched = 4096;

struct FortranRecord {
  MarkerForm form;
  /// Of its data.
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint64_t subrecord_bytes = 0;
  /// Past its last marker.
  std::uint64_t end = 0;
};

std::int64_t read_marker(const File& file, std::uint64_t at, MarkerForm form) {
  Bytes bytes(form.bytes);
  file.read(at, bytes);
  if (form.big_endian) std::ranges::reverse(bytes);
  return form.bytes == 4 ? load<std::int32_t>(bytes.data()) : load<std::int64_t>(bytes.data());
}

/// gfortran and ifort cut a record of 2 GiB or more into equal subrecords and a last one. A
/// negative first marker says that another follows, and a negative second one that another came
/// before.
std::optional<FortranRecord> record_at(const File& file, std::uint64_t start, MarkerForm form) {
  const std::uint64_t size = file.size();
  FortranRecord record{.form = form, .offset = start + form.bytes, .end = start};
  while (record.end <= size && size - record.end > 2 * form.bytes) {
    const std::int64_t head = read_marker(file, record.end, form);
    if (head == 0 || (head < 0 && form.bytes != 4)) break;
    const std::int64_t signed_length = std::abs(head);
    const auto length = static_cast<std::uint64_t>(signed_length);
    const bool first = record.length == 0;
    if (first && head < 0) record.subrecord_bytes = length;
    if (!first && (head < 0 ? length != record.subrecord_bytes : length > record.subrecord_bytes)) {
      break;
    }
    if (length > size - record.end - 2 * form.bytes) break;
    const std::int64_t tail = read_marker(file, record.end + form.bytes + length, form);
    if (tail != (first ? signed_length : -signed_length)) break;
    record.length += length;
    record.end += length + 2 * form.bytes;
    if (head > 0) return record;
  }
  return std::nullopt;
}

/// The records from the start of the file on. None, unless they reach its end or are many.
std::vector<FortranRecord> leading_records(const File& file) {
  for (const MarkerForm form : kMarkerForms) {
    std::vector<FortranRecord> records;
    while (const auto record = record_at(file, records.empty() ? 0 : records.back().end, form)) {
      records.push_back(*record);
      if (record->end == file.size() || records.size() == kMostRecordsSearched) return records;
    }
  }
  return {};
}

/// Joins the first few.
std::string list_numbers(const std::vector<FortranRecord>& records,
                         std::uint64_t FortranRecord::*member) {
  constexpr std::size_t kMostListed = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(records.size(), kMostListed); ++i) {
    text += concat(i > 0 ? ", " : "", records[i].*member);
  }
  return records.size() > kMostListed ? text + " ..." : text;
}

/// Throws if the file is made of records, since no record of the right length starts at the offset.
void refuse_fortran_file(const File& file, const ArrayLayout& layout, bool size_fits) {
  const std::vector<FortranRecord> all = leading_records(file);
  std::vector<FortranRecord> fitting = all;
  std::erase_if(fitting, [&](const FortranRecord& record) {
    return static_cast<double>(record.length) != array_bytes(layout);
  });
  if (all.empty() || (fitting.empty() && size_fits)) return;
  const std::string what =
      concat("it is a Fortran file, with ", all[0].form.big_endian ? "big-endian " : "",
             "record markers of ", all[0].form.bytes, " bytes");
  if (fitting.empty()) {
    reject(what, " and records of ", list_numbers(all, &FortranRecord::length), " bytes, but ",
           describe_array_size(layout));
  }
  reject(what, "; read its samples with --offset ", fitting[0].offset,
         fitting.size() > 1 ? concat(", or choose among the records of that size at ",
                                     list_numbers(fitting, &FortranRecord::offset))
                            : "");
}

}  // namespace

ArrayLayout locate_raw_samples(const File& file, ArrayLayout layout, const RawOptions& options) {
  layout.header_bytes = options.offset.value_or(0);
  layout.big_endian = options.endian == std::endian::big;
  const std::uint64_t size = file.size();
  if (layout.header_bytes > size) {
    reject("it has ", size, " bytes, so --offset ", layout.header_bytes, " is past its end");
  }
  for (const MarkerForm form : kMarkerForms) {
    if (layout.header_bytes < form.bytes) continue;
    const auto record = record_at(file, layout.header_bytes - form.bytes, form);
    if (!record || static_cast<double>(record->length) != array_bytes(layout)) continue;
    layout.subrecord_bytes = record->subrecord_bytes;
    // Compilers write markers and samples in the same order.
    if (!options.endian) layout.big_endian = form.big_endian;
    return layout;
  }
  const std::uint64_t present = size - layout.header_bytes;
  const double excess = static_cast<double>(present) - array_bytes(layout);
  refuse_fortran_file(file, layout, excess == 0);
  if (excess > 0) {
    reject("its size is wrong: it has ", present, " bytes of data, but ",
           describe_array_size(layout), "; if a header comes first, give --offset ",
           size - static_cast<std::uint64_t>(array_bytes(layout)));
  }
  check_data_size(layout, size);
  return layout;
}

}  // namespace wavepatch::convert
