#pragma once

#include <vtkNew.h>

#include <fstream>

#include "convert/arrays/file_array.hpp"
#include "convert/vtk/module/vtk_errors.hpp"
#include "convert/vtk/module/xml_elements.hpp"
#include "convert/vtk/module/xml_parser.hpp"

namespace wavepatch::convert {

/// One of VTK's XML files: its elements, and the values of its arrays, which stay in the file.
class XmlFile {
 public:
  /// `kind` is the element that it must have, such as "ImageData".
  XmlFile(const std::filesystem::path& path, const char* kind, const FirstError& errors);

  [[nodiscard]] vtkXMLDataElement* mesh() const { return mesh_; }

  /// Throws unless the file holds the array, with that many tuples if a number is given.
  void check(const XmlArray& array, std::optional<std::int64_t> tuples);
  /// Makes at least the box `rows` of an array of numbers readable. The array has been checked.
  FileArray open(const XmlArray& array, const Index3& size, const Box& rows, ScratchFile& scratch);

  /// All of an array that has been checked.
  std::vector<std::int64_t> read_integers(const XmlArray& array);

 private:
  struct Stored {
    /// Once they are decoded.
    std::uint64_t bytes = 0;
    /// What is compressed at a time.
    std::uint64_t block_bytes = 0;
    /// Among the appended data.
    std::optional<std::int64_t> offset;
  };

  Stored read_binary_header(const XmlArray& array);
  void decode_binary(const XmlArray& array, const Stored& stored, std::uint64_t first,
                     std::uint64_t end, const ByteSink& sink);

  std::shared_ptr<const detail::File> file_;
  const FirstError& errors_;
  std::ifstream stream_;
  vtkNew<XmlParser> parser_;
  vtkXMLDataElement* mesh_ = nullptr;
  bool big_endian_ = false;
  bool appended_raw_ = false;
  /// Of a number in the header of a binary array.
  std::size_t word_bytes_ = 4;
};

}  // namespace wavepatch::convert
