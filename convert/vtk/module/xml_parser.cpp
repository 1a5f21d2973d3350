#include "convert/vtk/module/xml_parser.hpp"

#include <vtkBase64InputStream.h>

#include <string>
#include <string_view>

namespace wavepatch::convert {
namespace {

/// VTK takes a read that stops at a damaged character for a whole one, and leaves the rest unset.
class WholeBase64Reads : public vtkBase64InputStream {
 public:
  static WholeBase64Reads* New() {
    auto* stream = new WholeBase64Reads;
    stream->InitializeObjectBase();
    return stream;
  }

  size_t Read(void* data, size_t length) override {
    return vtkBase64InputStream::Read(data, length) == length ? length : 0;
  }
};

}  // namespace

XmlParser* XmlParser::New() {
  auto* parser = new XmlParser;
  parser->InitializeObjectBase();
  return parser;
}

XmlParser::XmlParser() {
  for (vtkInputStream** stream : {&InlineDataStream, &AppendedDataStream}) {
    (*stream)->Delete();
    *stream = WholeBase64Reads::New();
  }
}

std::uint64_t XmlParser::text_offset(vtkXMLDataElement* element) {
  Stream->clear();
  SeekInlineDataPosition(element);
  return TellG();
}

bool XmlParser::read_start(vtkXMLDataElement* element, std::optional<std::int64_t> offset,
                           std::span<std::byte> out) {
  Stream->clear();
  offset ? SeekG(AppendedDataPosition + *offset) : SeekInlineDataPosition(element);
  vtkInputStream* data = offset ? AppendedDataStream : InlineDataStream;
  data->SetStream(Stream);
  data->StartReading();
  const bool whole = data->Read(out.data(), out.size()) == out.size();
  data->EndReading();
  return whole;
}

// Expat 2.6, and Debian 12's with its fixes, put off parsing until more text comes. Older VTK then
// misses the tag of appended data, and takes the samples for XML.
int XmlParser::ParseBuffer(const char* buffer, unsigned int count) {
  if (vtkXMLDataParser::ParseBuffer(buffer, count) == 0) return 0;
  const bool past_tag = AppendedDataMatched == std::ssize(std::string_view("<AppendedData"));
  if (!past_tag || ParsingComplete() != 0) return 1;
  // VTK has closed the document by now, so blanks change nothing.
  const std::string blanks(4096, ' ');
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): the parent would close it again.
  return vtkXMLParser::ParseBuffer(blanks.data(), blanks.size());
}

// VTK frees elements by recursion, which a deep enough document would take past the stack.
void XmlParser::StartElement(const char* name, const char** attributes) {
  constexpr unsigned kDeepest = 64;
  if (NumberOfOpenElements > kDeepest) ParseError = 1;
  vtkXMLDataParser::StartElement(name, attributes);
}

// VTK would keep the text of every array in memory, although it reads them again from the file.
void XmlParser::CharacterDataHandler(const char* data, int length) {
  if (NumberOfOpenElements == 0) return;
  const std::string_view element = OpenElements[NumberOfOpenElements - 1]->GetName();
  if (element == "InformationKey" || element == "Value") {
    vtkXMLDataParser::CharacterDataHandler(data, length);
  }
}

}  // namespace wavepatch::convert
