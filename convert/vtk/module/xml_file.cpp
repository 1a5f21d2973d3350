#include "convert/vtk/module/xml_file.hpp"

#include <vtkLZ4DataCompressor.h>
#include <vtkLZMADataCompressor.h>
#include <vtkSmartPointer.h>
#include <vtkZLibDataCompressor.h>

namespace wavepatch::convert {
namespace {

using namespace detail;

/// VTK reads raw samples past the end of a file without a word.
bool has_closing_tag(const File& file) {
  Bytes tail(std::min<std::uint64_t>(file.size(), 4096));
  file.read(file.size() - tail.size(), tail);
  return text_of(tail).find("</VTKFile>") != std::string_view::npos;
}

vtkSmartPointer<vtkDataCompressor> compressor_named(std::string_view name) {
  if (name == "vtkZLibDataCompressor") return vtkSmartPointer<vtkZLibDataCompressor>::New();
  if (name == "vtkLZ4DataCompressor") return vtkSmartPointer<vtkLZ4DataCompressor>::New();
  if (name == "vtkLZMADataCompressor") return vtkSmartPointer<vtkLZMADataCompressor>::New();
  if (!name.empty()) fail(ErrorKind::unsupported, "its compressor ", quote(name), " is not known");
  return nullptr;
}

bool is_ascii(const XmlArray& array) {
  const std::string_view format = text_attribute(array.element, "format");
  // As in VTK, an offset decides before the format does.
  return format != "binary" && array.element->GetAttribute("offset") == nullptr;
}

}  // namespace

XmlFile::XmlFile(const fs::path& path, const char* kind, const FirstError& errors)
    : file_(std::make_shared<File>(path, File::Access::read)), errors_(errors) {
  expect(has_closing_tag(*file_), "it is cut short or no VTK file: it does not end in </VTKFile>");
  stream_.open(path, std::ios::binary);
  parser_->SetStream(&stream_);
  errors.check(parser_->Parse() != 0);
  vtkXMLDataElement* root = parser_->GetRootElement();
  mesh_ = root->FindNestedElementWithName(kind);
  if (mesh_ == nullptr)
    fail(ErrorKind::damaged, "it is not what its extension says: it has no <", kind, '>');
  parser_->SetCompressor(compressor_named(text_attribute(root, "compressor")));
  big_endian_ = text_attribute(root, "byte_order") == "BigEndian";
  if (text_attribute(root, "header_type") == "UInt64") word_bytes_ = 8;
  for (vtkXMLDataElement* appended : children_of(root, "AppendedData")) {
    appended_raw_ = text_attribute(appended, "encoding") == "raw";
  }
}

XmlFile::Stored XmlFile::read_binary_header(const XmlArray& array) {
  // LZMA packs best, and reaches about half of this.
  constexpr double kMostCompression = 1 << 14;
  Stored stored{.offset = count_attribute(array.element, "offset")};
  const bool compressed = parser_->GetCompressor() != nullptr;
  Bytes header((compressed ? 3 : 1) * word_bytes_);
  expect((!stored.offset || parser_->GetAppendedDataPosition() > 0) &&
             parser_->read_start(array.element, stored.offset, header),
         "its data is missing or damaged");
  std::array<std::uint64_t, 3> words{};
  for (std::size_t i = 0; i < header.size() / word_bytes_; ++i) {
    const std::span word = std::span(header).subspan(i * word_bytes_, word_bytes_);
    if (big_endian_) std::ranges::reverse(word);
    std::memcpy(&words[i], word.data(), word_bytes_);
  }
  const std::uint64_t start = stored.offset ? parser_->GetAppendedDataPosition() + *stored.offset
                                            : parser_->text_offset(array.element);
  const std::uint64_t room = file_->size() - std::min(file_->size(), start + header.size());
  const char* too_much = "its data is damaged or cut short: it promises more than the file holds";
  if (!compressed) {
    expect(words[0] <= room, too_much);
    stored.bytes = words[0];
    return stored;
  }
  const auto [blocks, block_bytes, last_bytes] = words;
  if (blocks == 0) return stored;
  expect(block_bytes > 0 && last_bytes <= block_bytes, "its data is damaged");
  const std::uint64_t last = last_bytes > 0 ? last_bytes : block_bytes;
  const double bytes = static_cast<double>(blocks - 1) * static_cast<double>(block_bytes) +
                       static_cast<double>(last);
  expect(blocks <= room / word_bytes_ && bytes <= kMostCompression * static_cast<double>(room),
         too_much);
  stored.bytes = (blocks - 1) * block_bytes + last;
  stored.block_bytes = std::min(block_bytes, stored.bytes);
  return stored;
}

void XmlFile::check(const XmlArray& array, std::optional<std::int64_t> tuples) {
  const double wanted = static_cast<double>(tuples.value_or(0)) * array.components;
  const auto expected = static_cast<std::uint64_t>(std::min(wanted, 0x1p63));
  const bool bits = text_attribute(array.element, "type") == "Bit";
  std::uint64_t values = 0;
  if (is_ascii(array)) {
    // The characters of strings are written as numbers too.
    values = parse_text_samples(*file_, parser_->text_offset(array.element),
                                array.type.value_or(Type::int16), expected,
                                [](std::uint64_t, ByteSpan) {});
  } else if (tuples != 0) {
    values = read_binary_header(array).bytes * (bits ? 8 : 1) /
             size_of(array.type.value_or(Type::uint8));
  }
  if (!tuples || values == expected || (values > expected && !array.type)) return;
  reject("it has ", values, " values, but the file describes ", *tuples,
         array.components > 1 ? concat(" x ", array.components) : "");
}

void XmlFile::decode_binary(const XmlArray& array, const Stored& stored, std::uint64_t first,
                            std::uint64_t end, const ByteSink& sink) {
  // Each call reads the table of all blocks again, and decodes whole blocks.
  const std::uint64_t blocks = stored.block_bytes > 0 ? stored.bytes / stored.block_bytes : 0;
  const std::uint64_t chunk = std::max({std::uint64_t{16} << 20, stored.block_bytes, 64 * blocks});
  Buffer buffer;
  for (std::uint64_t at = first; at < end; at += chunk) {
    const std::size_t count = std::min(chunk, end - at);
    char* bytes = buffer.reserve<char>(count);
    stream_.clear();
    const std::size_t read = stored.offset
                                 ? parser_->ReadAppendedData(*stored.offset, bytes, at, count)
                                 : parser_->ReadInlineData(array.element, 0, bytes, at, count);
    errors_.check(read == count);
    sink(at, {buffer.data(), count});
  }
}

std::vector<std::int64_t> XmlFile::read_integers(const XmlArray& array) {
  if (!array.type || is_float(*array.type))
    reject("array ", quote(array.name), " does not hold integers");
  Bytes bytes;
  const ByteSink append = [&](std::uint64_t /*place*/, ByteSpan more) { put_bytes(bytes, more); };
  if (is_ascii(array)) {
    parse_text_samples(*file_, parser_->text_offset(array.element), *array.type, UINT64_MAX,
                       append);
  } else {
    const Stored stored = read_binary_header(array);
    decode_binary(array, stored, 0, stored.bytes, append);
  }
  const std::size_t width = size_of(*array.type);
  std::vector<std::int64_t> values(bytes.size() / width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::span word = std::span(bytes).subspan(i * width, width);
    if (big_endian_ && !is_ascii(array)) std::ranges::reverse(word);
    values[i] = with_type(*array.type, [&]<class T>(T /*zero*/) {
      return static_cast<std::int64_t>(load<T>(word.data()));
    });
  }
  return values;
}

FileArray XmlFile::open(const XmlArray& array, const Index3& size, const Box& rows,
                        ScratchFile& scratch) {
  ArrayLayout layout{.type = array.type.value(), .size = size, .components = array.components};
  if (is_ascii(array)) {
    return scratch.unpack(layout, rows, [&](const ByteSink& sink) {
      parse_text_samples(*file_, parser_->text_offset(array.element), layout.type,
                         Box{{}, size}.volume() * array.components, sink);
    });
  }
  layout.big_endian = big_endian_;
  const Stored stored = read_binary_header(array);
  if (stored.offset && appended_raw_ && parser_->GetCompressor() == nullptr) {
    layout.header_bytes = parser_->GetAppendedDataPosition() + *stored.offset + word_bytes_;
    return {file_, layout};
  }
  const std::uint64_t row_bytes = size[0] * array.components * size_of(layout.type);
  return scratch.unpack(layout, rows, [&](const ByteSink& sink) {
    decode_binary(array, stored, (rows.lo[2] * size[1] + rows.lo[1]) * row_bytes,
                  ((rows.hi[2] - 1) * size[1] + rows.hi[1]) * row_bytes, sink);
  });
}

}  // namespace wavepatch::convert
