#pragma once

#include <vtkXMLDataParser.h>

#include <optional>
#include <span>

namespace wavepatch::convert {

/// VTK's parser, made to work with a new Expat, and safe for large and damaged files.
class XmlParser : public vtkXMLDataParser {
 public:
  static XmlParser* New();

  /// Where the text inside an element starts in the file.
  std::uint64_t text_offset(vtkXMLDataElement* element);
  /// Reads the first bytes of a binary array, which say how large it is. The array is inside its
  /// element unless it has an offset among the appended data.
  bool read_start(vtkXMLDataElement* element, std::optional<std::int64_t> offset,
                  std::span<std::byte> out);

 protected:
  XmlParser();

  int ParseBuffer(const char* buffer, unsigned int count) override;
  void StartElement(const char* name, const char** attributes) override;
  void CharacterDataHandler(const char* data, int length) override;
};

template <class Reader>
class WithXmlParser : public Reader {
 public:
  static WithXmlParser* New() {
    auto* reader = new WithXmlParser;
    reader->InitializeObjectBase();
    return reader;
  }

 protected:
  void CreateXMLParser() override {
    if (this->XMLParser != nullptr) this->DestroyXMLParser();
    this->XMLParser = XmlParser::New();
  }
};

}  // namespace wavepatch::convert
