#include "convert/arrays/npy.hpp"

#include "wavepatch/convert/numbers.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::uint32_t kLongestHeader = 1 << 20;
constexpr std::size_t kMostAxes = 64;

/// Such as "f4".
std::string type_code(Type type) {
  return concat(is_float(type) ? 'f' : to_string(type)[0], size_of(type));
}

/// What follows a key of the header's Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  for (const char mark : {'\'', '"'}) {
    const std::size_t colon = header.find(':', header.find(concat(mark, key, mark)));
    if (colon != std::string_view::npos) return trimmed(header.substr(colon + 1));
  }
  reject("its header has no ", quote(key));
}

void parse_type(std::string_view text, ArrayLayout& layout) {
  if (!text.starts_with('\'') && !text.starts_with('"')) {
    reject("it is a structured array; save one of its fields instead");
  }
  const std::string_view name = text.substr(1, text.find(text[0], 1) - 1);
  const std::string_view code = name.substr(std::min(name.find_first_not_of("<>|="), name.size()));
  layout.big_endian = name.starts_with('>');
  for (std::size_t i = 0; i < Names<Type>::all.size(); ++i) {
    layout.type = static_cast<Type>(i);
    layout.is_complex = is_float(layout.type) && code == concat('c', 2 * size_of(layout.type));
    if (layout.is_complex || type_code(layout.type) == (code == "b1" ? "u1" : code)) return;
  }
  reject("its type is ", quote(name), "; convert it to float32, float64 or an integer type");
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) reject("its header has no shape");
  std::vector<std::int64_t> shape;
  for (std::string_view part : split(text.substr(1, end - 1), ',')) {
    part = trimmed(part);
    if (part.ends_with('L')) part.remove_suffix(1);  // From Python 2.
    if (part.empty()) continue;
    if (shape.size() == kMostAxes) reject("its shape passes NumPy's limit of ", kMostAxes, " axes");
    shape.push_back(parse_value<std::int64_t>(part));
    if (shape.back() < 0) reject("its shape has the negative size ", part);
  }
  return shape;
}

std::string tuple(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += concat(text.empty() ? "" : ", ", size);
  return concat('(', text, shape.size() == 1 ? ",)" : ")");
}

void apply_shape(std::vector<std::int64_t> shape, std::optional<int> components,
                 ArrayLayout& layout) {
  const std::string shown = tuple(shape);
  if (shape.empty() || shape.size() > 4) {
    reject("its shape is ", shown, ", which is neither [z, y, x] nor [z, y, x, component]");
  }
  if (shape.size() == 4 || components.value_or(1) > 1) {
    if (components && (*components != shape.back() || shape.size() < 2)) {
      reject("its shape is ", shown, ", whose last axis is not the ", *components, " components");
    }
    // Anything but a vector's or a tensor's few values may as well be [time, z, y, x].
    if (!components && (shape.back() > 9 || shape.back() > std::max<std::int64_t>(shape[0], 3))) {
      reject("its shape is ", shown, "; if that is [z, y, x, component], say so with --components ",
             shape.back(), ", and otherwise save each step or component in a file of its own");
    }
    if (shape.back() == 0) reject("its shape is ", shown, ", so it has no samples");
    layout.components = static_cast<int>(shape.back());
    shape.pop_back();
  }
  layout.dimensions = shape.size() == 3 ? 3 : 2;
  std::copy(shape.rbegin(), shape.rend(), layout.size.begin());
}

/// Fills in all but the sizes, and returns the shape.
std::vector<std::int64_t> read_header(const File& file, ArrayLayout& layout) {
  Bytes start(std::min<std::uint64_t>(file.size(), 12));
  file.read(0, start);
  if (start.size() < 12 || !text_of(start).starts_with(kMagic)) {
    reject(text_of(start).starts_with("PK") ? "it is an .npz archive; unzip it first"
                                            : "it does not start as a NumPy .npy file does");
  }
  const auto version = static_cast<int>(start[6]);
  if (version < 1 || version > 3) reject("it has the unknown .npy version ", version);
  const std::uint32_t length =
      version == 1 ? load<std::uint16_t>(&start[8]) : load<std::uint32_t>(&start[8]);
  layout.header_bytes = std::uint64_t{length} + (version == 1 ? 10 : 12);
  if (layout.header_bytes > file.size()) reject("its header is cut short");
  if (length > kLongestHeader) {
    reject("its header has ", length, " bytes; the limit is ", kLongestHeader);
  }
  Bytes header(length);
  file.read(layout.header_bytes - length, header);

  parse_type(after_key(text_of(header), "descr"), layout);
  const std::string_view order = after_key(text_of(header), "fortran_order");
  layout.fortran_order = order.starts_with("True");
  if (!layout.fortran_order && !order.starts_with("False")) reject("its header has no valid order");
  return parse_shape(after_key(text_of(header), "shape"));
}

}  // namespace

ArrayLayout read_npy_header(const File& file, std::optional<int> components) {
  ArrayLayout layout;
  apply_shape(read_header(file, layout), components, layout);
  if (layout.is_complex && layout.fortran_order)
    reject("it has complex numbers in Fortran order; save numpy.ascontiguousarray() of it");
  if (layout.is_complex) layout.components = 2 * std::min(layout.components, kMostComponents);
  return layout;
}

ArrayLayout read_npy_column_header(const File& file, bool is_position) {
  ArrayLayout layout;
  const std::vector<std::int64_t> shape = read_header(file, layout);
  if (layout.is_complex) reject("it has complex numbers; save their two parts as N x 2 floats");
  const std::int64_t components = shape.size() == 2 ? shape[1] : 1;
  if (is_position && (components < 2 || components > 3)) {
    reject("its shape is ", tuple(shape), ", not N x 2 or N x 3",
           shape.size() == 2 && (shape[0] == 2 || shape[0] == 3) ? "; save its transpose" : "");
  }
  if (shape.empty() || shape.size() > 2 || components < 1 || components > kMostComponents) {
    reject("its shape is ", tuple(shape),
           ", not N or N x C, with a row for each particle and up to ", kMostComponents,
           " components");
  }
  layout.size[0] = shape[0];
  layout.components = static_cast<int>(components);
  return layout;
}

std::string npy_header(const ArrayLayout& layout) {
  std::vector<std::int64_t> shape(layout.size.rend() - layout.dimensions, layout.size.rend());
  const int values = layout.components / (layout.is_complex ? 2 : 1);
  if (values > 1) shape.push_back(values);
  return npy_header(layout.type, layout.is_complex, shape);
}

std::string npy_header(Type type, bool is_complex, const std::vector<std::int64_t>& shape) {
  const std::string code = is_complex ? concat('c', 2 * size_of(type)) : type_code(type);
  std::string text =
      concat("{'descr': '<", code, "', 'fortran_order': False, 'shape': ", tuple(shape), "}");
  text.append(kNpyHeaderBytes - 1 - (text.size() + 10) % kNpyHeaderBytes, ' ') += '\n';
  return concat(kMagic, '\1', '\0', static_cast<char>(text.size()),
                static_cast<char>(text.size() >> 8), text);
}

}  // namespace wavepatch::convert
