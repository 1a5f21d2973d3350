#include "convert/vtk/module/legacy_outline.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "convert/vtk/formats.hpp"
#include "wavepatch/support/mask.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;
using Kind = LegacyHeader::Kind;

template <class... Parts>
[[noreturn]] void damaged(const Parts&... parts) {
  fail(ErrorKind::damaged, parts...);
}

Type type_named(const std::string& name) {
  using enum Type;
  static const std::map<std::string, Type> types{{"char", int8},
                                                 {"signed_char", int8},
                                                 {"unsigned_char", uint8},
                                                 {"short", int16},
                                                 {"unsigned_short", uint16},
                                                 {"int", int32},
                                                 {"unsigned_int", uint32},
                                                 {"long", int64},
                                                 {"unsigned_long", uint64},
                                                 {"vtktypeint8", int8},
                                                 {"vtktypeuint8", uint8},
                                                 {"vtktypeint16", int16},
                                                 {"vtktypeuint16", uint16},
                                                 {"vtktypeint32", int32},
                                                 {"vtktypeuint32", uint32},
                                                 {"vtktypeint64", int64},
                                                 {"vtktypeuint64", uint64},
                                                 {"vtkidtype", int32},
                                                 {"float", float32},
                                                 {"double", float64}};
  const auto found = types.find(lower_case(name));
  if (found == types.end()) damaged("the type ", quote(name.substr(0, 40)), " is not known");
  return found->second;
}

/// A name has %20 in place of a space.
std::string decoded_name(std::string_view word) {
  std::string name;
  for (std::size_t i = 0; i < word.size(); ++i) {
    auto byte = static_cast<unsigned char>(word[i]);
    if (byte == '%' && i + 2 < word.size() &&
        std::from_chars(&word[i + 1], word.data() + i + 3, byte, 16).ptr == word.data() + i + 3) {
      i += 2;
    } else {
      byte = word[i];
    }
    name += static_cast<char>(byte);
  }
  return name;
}

class OutlineReader {
 public:
  OutlineReader(LegacyStream& in, const LegacyHeader& header) : in_(in), header_(header) {}

  LegacyOutline read() {
    for (std::string word(in_.word()); !word.empty(); word = in_.word()) {
      begin_ = in_.position() - word.size();
      const std::string keyword = lower_case(word);
      if (keyword == "point_data" || keyword == "cell_data") {
        start_samples(keyword == "point_data" ? Centering::point : Centering::cell);
      } else if (keyword == "field") {
        read_field();
      } else if (!in_context([&] { return word; },
                             [&] {
                               return centering_ ? read_attribute(keyword) : read_geometry(keyword);
                             })) {
        damaged("it is damaged or cut short: ", quote(word.substr(0, 40)), " at byte ", begin_,
                " is no keyword that belongs there");
      }
    }
    check_geometry();
    return std::move(outline_);
  }

 private:
  /// Returns the offset of the first.
  std::uint64_t skip_values(const std::string& type, std::uint64_t count) {
    const std::string lower = lower_case(type);
    const bool is_text = lower.ends_with("string");
    if (header_.is_binary || is_text) in_.line();
    const std::uint64_t first = in_.position();
    if (is_text) {
      for (std::uint64_t i = 0; i < count; ++i) skip_string();
    } else if (lower == "variant") {
      for (std::uint64_t i = 0; i < 2 * count; ++i) in_.required_word();
    } else {
      const std::uint64_t bytes =
          lower == "bit" ? (count + 7) / 8 : count * size_of(type_named(type));
      header_.is_binary ? in_.skip_bytes(bytes) : in_.skip_text_numbers(count);
    }
    return first;
  }

  /// The first two bits of a binary string say how many bytes its length takes.
  void skip_string() {
    const std::uint8_t first = in_.byte();
    if (!header_.is_binary) {
      if (first != '\n') in_.line();
      return;
    }
    std::uint64_t length = first & 0x3f;
    for (int i = 1; i < 8 >> (first >> 6); ++i) length = length << 8 | in_.byte();
    in_.skip_bytes(length);
  }

  void skip_metadata(std::int64_t components) {
    if (in_.next_keyword() != "metadata") return;
    in_.word();
    in_.line();
    for (std::string line = in_.line(); !line.empty(); line = in_.line()) {
      if (lower_case(line) != "component_names") continue;
      for (std::int64_t c = 0; c < components; ++c) in_.line();
    }
  }

  /// Returns the number of tuples.
  std::int64_t skip_counted_array(int components) {
    const std::int64_t tuples = in_.count();
    skip_values(in_.required_word(), tuples * components);
    skip_metadata(components);
    return tuples;
  }

  void read_integers(Type type, std::int64_t count, const std::function<void(std::int64_t)>& take) {
    if (header_.is_binary) in_.line();
    in_.read_numbers(header_.is_binary, type, count, [&](std::uint64_t /*at*/, ByteSpan bytes) {
      for (std::size_t at = 0; at < bytes.size(); at += size_of(type))
        take(type == Type::int32 ? load<std::int32_t>(&bytes[at]) : load<std::int64_t>(&bytes[at]));
    });
  }

  /// Each cell is its number of points, and those.
  std::int64_t read_sized_cells(std::int64_t cells, std::int64_t numbers) {
    std::int64_t found = 0;
    std::int64_t left = 0;
    read_integers(Type::int32, numbers, [&](std::int64_t value) {
      if (value < 0) damaged("the list has the negative number ", value);
      found += left == 0 ? 1 : 0;
      left = left == 0 ? value : left - 1;
    });
    if (left != 0 || found != cells)
      damaged("its ", numbers, " numbers do not make ", counted(cells, "cell"));
    return cells;
  }

  std::int64_t read_cells() {
    const std::int64_t count = in_.count();
    const std::int64_t numbers = in_.count();
    if (header_.major_version < 5) return read_sized_cells(count, numbers);
    if (count == 0) return 0;
    require_keyword("OFFSETS");
    const Type type = type_named(in_.required_word());
    if (type != Type::int32 && type != Type::int64) damaged("its offsets are of type ", type);
    std::optional<std::int64_t> last;
    read_integers(type, count, [&](std::int64_t offset) {
      if (last ? offset < *last : offset != 0) damaged("its offsets do not rise from 0");
      last = offset;
    });
    if (last != numbers) damaged("its offsets do not end at ", numbers);
    skip_metadata(1);
    require_keyword("CONNECTIVITY");
    skip_values(in_.required_word(), numbers);
    skip_metadata(1);
    return count - 1;
  }

  void require_keyword(std::string_view keyword) {
    const std::string word = in_.required_word();
    if (lower_case(word) != lower_case(keyword))
      damaged(quote(word.substr(0, 40)), " stands in place of ", keyword);
  }

  void read_size(bool is_extent) {
    Index3 size{};
    double points = 1;
    for (std::int64_t& length : size) {
      const auto next = [&] {
        const std::string word = in_.required_word();
        const std::optional<int> value = parse_number<int>(word);
        if (!value) damaged(quote(word.substr(0, 40)), " is no whole number that VTK can hold");
        return static_cast<std::int64_t>(*value);
      };
      const std::int64_t first = next();
      length = std::max<std::int64_t>(is_extent ? next() - first + 1 : first, 0);
      points *= static_cast<double>(length);
    }
    if (points > 0x1p48) damaged(size, " points are more than a file can have");
    size_ = size;
  }

  /// False if the keyword is none of this kind of dataset.
  bool read_geometry(const std::string& keyword) {
    const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
      return std::ranges::count(words, keyword) > 0;
    };
    const Kind kind = header_.kind;
    if (has_size() && is_one_of({"dimensions", "extent"})) {
      read_size(keyword == "extent");
    } else if (kind == Kind::image &&
               is_one_of({"origin", "spacing", "aspect_ratio", "direction"})) {
      in_.read_numbers(false, Type::float64, keyword == "direction" ? 9 : 3,
                       [](std::uint64_t, ByteSpan) {});
    } else if (kind == Kind::rectilinear &&
               is_one_of({"x_coordinates", "y_coordinates", "z_coordinates"})) {
      coordinates_[keyword[0] - 'x'] = skip_counted_array(1);
    } else if (!header_.is_grid() && keyword == "points") {
      points_ = skip_counted_array(3);
    } else if (kind == Kind::structured && keyword == "blanking") {
      skip_counted_array(1);
    } else if (kind == Kind::unstructured && keyword == "cell_types") {
      cell_types_ = in_.count();
      skip_values("int", cell_types_);
    } else if (kind == Kind::unstructured
                   ? keyword == "cells"
                   : kind == Kind::poly_data &&
                         is_one_of({"vertices", "lines", "polygons", "triangle_strips"})) {
      cells_ += read_cells();
    } else {
      return false;
    }
    // VTK would keep only the last.
    if (!sections_.insert(keyword).second) damaged("the file has this section twice");
    return true;
  }

  [[nodiscard]] bool has_size() const {
    return header_.is_grid() || header_.kind == Kind::structured;
  }

  void check_geometry() const {
    const char* lacks = "it is damaged or cut short: it has no ";
    if (has_size() && !size_) damaged(lacks, "DIMENSIONS");
    if (!header_.is_grid() && !points_) damaged(lacks, "POINTS");
    if (size_ && points_ && Box{{}, *size_}.volume() != *points_)
      damaged("it has ", *points_, " POINTS, and its DIMENSIONS are ", *size_);
    for (int axis = 0; axis < 3 && size_ && header_.kind == Kind::rectilinear; ++axis) {
      if (coordinates_[axis] == (*size_)[axis]) continue;
      damaged("it has ", coordinates_[axis], ' ', "XYZ"[axis],
              "_COORDINATES, and its DIMENSIONS are ", *size_);
    }
    if (header_.kind == Kind::unstructured && cell_types_ != cells_)
      damaged("it is damaged or cut short: it has ", cells_, " CELLS and ", cell_types_,
              " CELL_TYPES");
  }

  void start_samples(Centering centering) {
    check_geometry();
    tuples_ = centering == Centering::point ? points_.value_or(0) : cells_;
    if (size_) {
      tuples_ = 1;
      for (const std::int64_t length : *size_)
        tuples_ *= centering == Centering::cell && length > 1 ? length - 1 : length;
    }
    const std::int64_t given = in_.count();
    if (given != tuples_)
      damaged("it has ", centering, " data for ", given, " of ", tuples_, ' ', centering, 's');
    centering_ = centering;
  }

  /// Its values come next.
  void read_array(const std::string& word, const std::string& type, std::int64_t components,
                  std::int64_t tuples, bool is_plain, bool is_in_field = false) {
    const std::string name = decoded_name(word);
    if (!names_.emplace(centering_, name).second) reject("two arrays have the name ", quote(name));
    const std::uint64_t values =
        in_context([&] { return concat("array ", quote(name)); },
                   [&] {
                     if (components < 1 || components > INT32_MAX ||
                         tuples > (std::int64_t{1} << 56) / components)
                       damaged("it cannot have ", tuples, " x ", components, " values");
                     return skip_values(type, tuples * components);
                   });
    skip_metadata(components);
    if (!centering_) return;
    const std::set<std::string> interpreted{"bit", "string", "utf8_string", "variant", "vtkidtype"};
    if (!is_plain || tuples != tuples_ || interpreted.contains(lower_case(type)) ||
        name == kMaskName || name == "vtkGhostLevels") {
      outline_.has_other_arrays = true;
      return;
    }
    outline_.arrays.push_back({name, *centering_, type_named(type), static_cast<int>(components),
                               tuples, begin_, values, in_.position(), is_in_field});
  }

  void read_field() {
    if (!centering_ && !sections_.insert("field").second)
      reject("it has two FIELD sections before its point and cell data, and VTK reads only one");
    in_.required_word();
    for (std::int64_t left = in_.count(); left > 0; --left) {
      const std::string name = in_.required_word();
      if (name == "NULL_ARRAY") continue;
      begin_ = in_.position() - name.size();
      const std::int64_t components = in_.count();
      const std::int64_t tuples = in_.count();
      read_array(name, in_.required_word(), components, tuples, true, true);
    }
  }

  /// False if the keyword starts no array of the points or the cells.
  bool read_attribute(const std::string& keyword) {
    static const std::map<std::string, int> widths{{"scalars", 1},       {"vectors", 3},
                                                   {"normals", 3},       {"tensors", 9},
                                                   {"tensors6", 6},      {"global_ids", 1},
                                                   {"pedigree_ids", 1},  {"edge_flags", 1},
                                                   {"color_scalars", 0}, {"texture_coordinates", 0},
                                                   {"lookup_table", 0}};
    if (!widths.contains(keyword)) return false;
    const std::string name = in_.required_word();
    std::int64_t components = widths.at(keyword) > 0 ? widths.at(keyword) : in_.count();
    const char* colour_type = header_.is_binary ? "unsigned_char" : "float";
    if (keyword == "lookup_table") {
      skip_values(colour_type, 4 * components);
      return true;
    }
    const bool is_colour = keyword == "color_scalars";
    const std::string type = is_colour ? colour_type : in_.required_word();
    if (keyword == "scalars") {
      if (in_.next_keyword() != "lookup_table") components = in_.count();
      require_keyword("LOOKUP_TABLE");
      in_.required_word();
    }
    read_array(name, type, components, tuples_, !is_colour && keyword != "global_ids");
    return true;
  }

  LegacyStream& in_;
  const LegacyHeader& header_;
  LegacyOutline outline_;
  /// Of the section or the array that is being read.
  std::uint64_t begin_ = 0;
  std::set<std::string> sections_;
  std::set<std::pair<std::optional<Centering>, std::string>> names_;

  std::optional<Index3> size_;
  Index3 coordinates_{};
  std::optional<std::int64_t> points_;
  std::int64_t cells_ = 0;
  std::int64_t cell_types_ = 0;

  /// Of the arrays that follow. Nothing while the geometry is being read.
  std::optional<Centering> centering_;
  std::int64_t tuples_ = 0;
};

}  // namespace

LegacyHeader read_legacy_header(LegacyStream& in) {
  const std::string first = in.line();
  if (!first.starts_with(kLegacyVtkSignature)) {
    damaged(
        first.starts_with('<')
            ? "it is XML and no legacy VTK file; give it the extension of its kind, such as .vtu"
            : concat("it is no legacy VTK file: it does not start with ",
                     quote(kLegacyVtkSignature)));
  }
  const std::string_view version =
      trimmed(std::string_view(first).substr(kLegacyVtkSignature.size()));
  LegacyHeader header;
  header.major_version = parse_number<int>(version.substr(0, version.find('.'))).value_or(0);
  header.title = in.line();
  const std::string form = in.required_word();
  header.is_binary = lower_case(form) == "binary";
  if (!header.is_binary && lower_case(form) != "ascii")
    damaged("its third line is ", quote(form.substr(0, 40)), ", and not ASCII or BINARY");
  std::string kind = in.required_word();
  if (lower_case(kind) == "dataset") kind = in.required_word();
  // In the order of Kind.
  constexpr std::array<std::string_view, 5> kKinds{
      "structured_points", "rectilinear_grid", "structured_grid", "unstructured_grid", "polydata"};
  const auto place = std::ranges::find(kKinds, lower_case(kind)) - kKinds.begin();
  if (place == std::ssize(kKinds)) {
    fail(ErrorKind::unsupported, "it holds ", quote(kind.substr(0, 40)),
         ", and not STRUCTURED_POINTS, a RECTILINEAR_GRID, STRUCTURED_GRID or UNSTRUCTURED_GRID, "
         "or POLYDATA");
  }
  header.kind = static_cast<Kind>(place);
  return header;
}

LegacyOutline read_legacy_outline(LegacyStream& in, const LegacyHeader& header) {
  return OutlineReader(in, header).read();
}

}  // namespace wavepatch::convert
