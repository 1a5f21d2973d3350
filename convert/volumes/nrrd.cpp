#include <climits>
#include <cmath>
#include <fstream>
#include <tuple>

#include "convert/arrays/text_header.hpp"
#include "convert/volumes/volume.hpp"
#include "wavepatch/convert/numbers.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// In the order of Type.
constexpr std::array kNrrdTypeNames{
    "signed char,int8,int8_t",
    "uchar,unsigned char,uint8,uint8_t",
    "short,short int,signed short,signed short int,int16,int16_t",
    "ushort,unsigned short,unsigned short int,uint16,uint16_t",
    "int,signed int,int32,int32_t",
    "uint,unsigned int,uint32,uint32_t",
    "longlong,long long,long long int,signed long long,signed long long int,int64,int64_t",
    "ulonglong,unsigned long long,unsigned long long int,uint64,uint64_t",
    "float",
    "double"};

constexpr std::string_view kNrrdFields =
    "axis maxs,axis mins,block size,byte skip,centerings,centers,content,data file,dimension,"
    "encoding,endian,kinds,labels,line skip,max,measurement frame,min,number,old max,old min,"
    "sample units,sizes,space,space dimension,space directions,space origin,space units,spacings,"
    "thicknesses,type,units";

bool is_among(const std::string& word, std::string_view list) {
  const std::vector<std::string> words = words_of(list, ",");
  return std::find(words.begin(), words.end(), lower_case(word)) != words.end();
}

Type nrrd_type(const std::string& name) {
  for (std::size_t i = 0; i < kNrrdTypeNames.size(); ++i) {
    if (is_among(name, kNrrdTypeNames[i])) return static_cast<Type>(i);
  }
  reject("the type ", quote(name), " is not one of NRRD's numbers");
}

/// A word for each axis, or none if the key is missing.
std::vector<std::string> words_by_axis(const TextHeader& header, TextHeader::Key key,
                                       std::size_t axes) {
  const std::string text = header.text(key).value_or("");
  std::vector<std::string> words = words_of(text);
  if (!words.empty() && words.size() != axes) {
    reject(quote(*key.begin()), " must have a word for each of the ", axes, " axes, not ",
           quote(text));
  }
  return words;
}

/// Exactly `count` vectors such as "(1,0,0)", or none if the key is missing. A vector that is not
/// known, written as "none" or with NaN, comes back empty.
std::vector<std::vector<double>> vectors_of(const TextHeader& header, const char* key,
                                            std::size_t count, std::size_t length) {
  const std::optional<std::string> text = header.text({key});
  if (!text) return {};
  std::vector<std::vector<double>> vectors;
  bool valid = true;
  for (std::string_view rest = *text; valid && !rest.empty(); rest = trimmed(rest)) {
    std::vector<double>& vector = vectors.emplace_back();
    if (lower_case(rest.substr(0, 4)) == "none") {
      rest.remove_prefix(4);
      continue;
    }
    const std::size_t end = rest.find(')');
    valid = rest.starts_with('(') && end != std::string_view::npos;
    if (!valid) break;
    for (const std::string_view part : split(rest.substr(1, end - 1), ',')) {
      const std::optional<double> number = parse_number<double>(trimmed(part));
      valid = valid && number;
      vector.push_back(number.value_or(0));
    }
    valid = valid && vector.size() == length;
    if (std::ranges::all_of(vector, [](double part) { return std::isnan(part); })) vector.clear();
    rest.remove_prefix(end + 1);
  }
  if (!valid || vectors.size() != count) {
    reject(quote(key), " must be ", count, count == 1 ? " vector" : " vectors", " of ", length,
           " numbers in brackets, with commas between them and decimal points, not ", quote(*text));
  }
  return vectors;
}

/// 1 if the first axis counts components, and otherwise 0.
std::size_t component_axes(const TextHeader& header, std::size_t axes) {
  const std::vector<std::string> kinds = words_by_axis(header, {"kinds"}, axes);
  for (std::size_t axis = 0; axis < kinds.size(); ++axis) {
    if (axis > 0 && !is_among(kinds[axis], "domain,space,time,???,none")) {
      fail(ErrorKind::unsupported, "axis ", axis, " is of the kind ", quote(kinds[axis]),
           ", and only the first can hold components; reorder it with `unu permute`");
    }
  }
  const bool by_kind = !kinds.empty() && !is_among(kinds[0], "domain,space,time,???,none");
  const bool by_direction =
      lower_case(header.text({"space directions"}).value_or("")).starts_with("none");
  const std::size_t count = by_kind || by_direction ? 1 : 0;
  if (axes - count < 1 || axes - count > 3) {
    fail(ErrorKind::unsupported, "it has ", axes - count,
         " axes beside any that \"kinds\" marks as components, and a grid has 1 to 3");
  }
  return count;
}

/// From "spacings", or from the ends of the axes.
void place_by_axis(const TextHeader& header, std::size_t axes, std::size_t first, Volume& volume) {
  const std::vector<double> spacings = header.numbers({"spacings"}, axes);
  const std::vector<double> mins = header.numbers({"axis mins"}, axes);
  const std::vector<double> maxs = header.numbers({"axis maxs"}, axes);
  const std::vector<std::string> centers = words_by_axis(header, {"centers", "centerings"}, axes);
  for (std::size_t i = first; i < axes; ++i) {
    const std::size_t axis = i - first;
    const auto has = [&](const std::vector<double>& of) {
      return !of.empty() && !std::isnan(of[i]);
    };
    if (!centers.empty() && !is_among(centers[i], "cell,node,???,none")) {
      reject("a centering is cell or node, not ", quote(centers[i]));
    }
    // As in Teem, an axis whose centering is not known reaches from edge to edge of its cells.
    const bool cell = centers.empty() || !is_among(centers[i], "node");
    const auto intervals = static_cast<double>(volume.layout.size[axis] - (cell ? 0 : 1));
    double& spacing = volume.steps[axis][axis];
    if (has(mins) && has(maxs) && intervals > 0) spacing = (maxs[i] - mins[i]) / intervals;
    if (has(spacings)) spacing = spacings[i];
    if (has(mins)) volume.origin[axis] = mins[i] + (cell ? spacing / 2 : 0);
  }
}

void place_in_space(const TextHeader& header, std::size_t axes, std::size_t first, Volume& volume) {
  const auto space = static_cast<std::size_t>(
      header.count_or({"space dimension"},
                      header.text({"space"}) ? 3 : static_cast<std::int64_t>(axes - first), 1));
  if (space > 3) fail(ErrorKind::unsupported, "its space has ", space, " dimensions");
  // Some writers leave out the "none" of an axis of components.
  const std::string text = lower_case(header.text({"space directions"}).value_or(""));
  const std::size_t nones = text.starts_with("none") ? first : 0;
  const auto directions = vectors_of(header, "space directions", nones + axes - first, space);
  for (std::size_t i = nones; i < directions.size(); ++i) {
    if (directions[i].empty()) {
      fail(ErrorKind::unsupported, "axis ", i - nones + first,
           " has no direction in space, and only the first can hold components; reorder it with "
           "`unu permute`");
    }
    std::ranges::copy(directions[i], volume.steps[i - nones].begin());
  }
  for (const std::vector<double>& origin : vectors_of(header, "space origin", 1, space)) {
    std::ranges::copy(origin, volume.origin.begin());
  }
}

void find_samples(const TextHeader& header, const fs::path& path, Volume& volume) {
  const std::string encoding = header.required({"encoding"});
  if (is_among(encoding, "gzip,gz")) {
    volume.encoding = Volume::Encoding::deflated;
  } else if (is_among(encoding, "ascii,text,txt")) {
    volume.encoding = Volume::Encoding::text;
  } else if (!is_among(encoding, "raw")) {
    fail(ErrorKind::unsupported, "its encoding is ", quote(encoding),
         "; save it as raw, gzip or ascii");
  }
  if (volume.encoding != Volume::Encoding::text && size_of(volume.layout.type) > 1) {
    const std::string endian = header.required({"endian"});
    if (!is_among(endian, "big,little")) reject("\"endian\" is big or little, not ", quote(endian));
    volume.layout.big_endian = is_among(endian, "big");
  }
  const std::optional<std::string> name = header.text({"data file"});
  volume.data_file = name ? data_file_named(path, *name) : path;
  std::uint64_t& offset = volume.layout.header_bytes;
  offset = name ? 0 : header.size();

  // A pipe or a device is refused here, where the stream would wait for it.
  std::ignore = File(volume.data_file, File::Access::read).size();
  std::ifstream in(volume.data_file, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(offset));
  for (std::int64_t lines = header.count_or({"line skip"}, 0, 0); lines > 0 && in.good(); --lines) {
    offset += in.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount();
  }
  // Lines are skipped in the file, and bytes after gzip is undone.
  const bool is_text = volume.encoding == Volume::Encoding::text;
  const std::int64_t skip = header.count_or({"byte skip"}, 0, is_text ? 0 : INT_MIN);
  if (is_text) offset += skip;
  volume.skip = is_text ? 0 : skip;
  volume.may_hold_more = header.text({"byte skip"}).has_value();
  volume.skip_nothing = "byte skip: 0";
}

}  // namespace

Volume read_nrrd_header(const fs::path& path) {
  const TextHeader header(path, TextHeader::Syntax::nrrd);
  if (!header.first_line().starts_with("NRRD")) reject("it does not start with \"NRRD\"");
  Volume volume;
  volume.layout.type = nrrd_type(header.required({"type"}));
  const auto axes = static_cast<std::size_t>(header.counts({"dimension"}, 1, 1)[0]);
  const std::vector<std::int64_t> sizes = header.counts({"sizes"}, axes, 1);
  const std::size_t first = component_axes(header, axes);
  volume.set_shape(std::span(sizes).subspan(first), first > 0 ? sizes[0] : 1);
  place_by_axis(header, axes, first, volume);
  place_in_space(header, axes, first, volume);
  find_samples(header, path, volume);
  header.refuse_other_lines(words_of(kNrrdFields, ","));
  return volume;
}

}  // namespace wavepatch::convert
