#include "cli/formats/vtk_xml.hpp"

#include <cmath>
#include <filesystem>

#include "core/util/bytes.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

/// In the order of Type.
constexpr std::array kTypeNames{"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                "UInt32", "Int64", "UInt64", "Float32", "Float64"};

template <class Value>
std::string attribute(const char* name, const Value& value) {
  const std::string text = concat(value);
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos;
    if ((!special && static_cast<unsigned char>(c) < ' ') || !is_utf8(text)) {
      reject("XML cannot hold the name ", quote(text));
    }
    escaped += special ? concat("&#", static_cast<int>(c), ';') : std::string(1, c);
  }
  return concat(' ', name, "=\"", escaped, '"');
}

template <class Numbers>
std::string spaced(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) text += concat(text.empty() ? "" : " ", number);
  return text;
}

std::string extent(const Box& box) {
  return spaced(
      std::array{box.lo[0], box.hi[0] - 1, box.lo[1], box.hi[1] - 1, box.lo[2], box.hi[2] - 1});
}

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

std::string start_file(const std::string& type) {
  return concat("<?xml version=\"1.0\"?>\n<VTKFile", attribute("type", type),
                " version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n");
}

std::string numbers_element(const std::string& name, const std::vector<double>& values) {
  return concat("<DataArray type=\"Float64\"", attribute("Name", name),
                attribute("NumberOfTuples", values.size()), " format=\"ascii\">", spaced(values),
                "</DataArray>\n");
}

/// Extents are in the level's indices, as those of the ParaView reader are.
std::string start_grid(const std::string& type, const GridSelection& grid, const LevelMesh& mesh,
                       bool rectilinear, double time) {
  const Geometry& geometry = grid.info().geometry;
  std::string text =
      concat(start_file(type), '<', type, attribute("WholeExtent", extent(mesh.points)));
  if (!rectilinear) {
    text += attribute("Origin", spaced(geometry.origin));
    text += attribute("Spacing", spaced(mesh.geometry(geometry).spacing));
  }
  text += ">\n<FieldData>\n" + numbers_element("TimeValue", {time});
  for (const Field& field : grid.fields) {
    if (const auto* fill = field.info().fill ? std::get_if<double>(&*field.info().fill) : nullptr;
        fill != nullptr && std::isfinite(*fill)) {
      text += numbers_element("FillValue:" + field.info().name, {*fill});
    }
    const std::vector<double> bound = error_bounds(field.info(), mesh.level);
    if (*std::max_element(bound.begin(), bound.end()) == 0) continue;
    text += numbers_element("ErrorBound:" + field.info().name, bound);
  }
  return text + "</FieldData>\n";
}

/// `prefix` is "P" in a summary. `endings` has more attributes for each field.
std::string field_elements(const GridSelection& grid, const char* prefix,
                           const std::vector<std::string>& endings) {
  std::string text;
  for (const Centering centering : {Centering::point, Centering::cell}) {
    std::string scalars;
    std::string vectors;
    std::string arrays;
    for (std::size_t i = 0; i < grid.fields.size(); ++i) {
      const FieldInfo& field = grid.fields[i].info();
      if (field.centering != centering) continue;
      if (field.components == 1 && scalars.empty()) scalars = attribute("Scalars", field.name);
      if (field.components == 3 && vectors.empty()) vectors = attribute("Vectors", field.name);
      arrays += concat('<', prefix, "DataArray",
                       attribute("type", kTypeNames[static_cast<int>(field.type)]),
                       attribute("Name", field.name),
                       attribute("NumberOfComponents", field.components), endings[i], "/>\n");
    }
    const std::string tag =
        concat(prefix, centering == Centering::point ? "Point" : "Cell", "Data");
    text += concat('<', tag, scalars, vectors, ">\n", arrays, "</", tag, ">\n");
  }
  return text;
}

std::string coordinate_elements(const Geometry& geometry, const LevelMesh& mesh) {
  std::string text = "<Coordinates>\n";
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (std::int64_t i = mesh.points.lo[axis]; i < mesh.points.hi[axis]; ++i) {
      values.push_back(geometry.coordinate(axis, i << mesh.level));
    }
    text += numbers_element(concat("xyz"[axis]), values);
  }
  return text + "</Coordinates>\n";
}

}  // namespace

VtkFrame vtk_frame(const GridSelection& grid, const LevelMesh& mesh, bool rectilinear,
                   double time) {
  const Geometry& geometry = grid.info().geometry;
  VtkFrame frame;
  std::vector<std::string> endings;
  std::uint64_t end = 0;
  for (const Field& field : grid.fields) {
    const FieldInfo& info = field.info();
    const std::uint64_t size =
        mesh.samples(geometry, info.centering).volume() * info.components * size_of(info.type);
    endings.push_back(" format=\"appended\"" + attribute("offset", end));
    frame.parts.emplace_back(end, text_of(std::as_bytes(std::span(&size, 1))));
    frame.offsets.push_back(end + sizeof size);
    end += sizeof size + size;
  }
  frame.parts.emplace_back(end, "\n</AppendedData>\n</VTKFile>\n");

  const std::string type = rectilinear ? "RectilinearGrid" : "ImageData";
  const std::string head =
      concat(start_grid(type, grid, mesh, rectilinear, time), "<Piece",
             attribute("Extent", extent(mesh.points)), ">\n", field_elements(grid, "", endings),
             rectilinear ? coordinate_elements(geometry, mesh) : "", "</Piece>\n</", type,
             ">\n<AppendedData encoding=\"raw\">\n_");
  for (auto& part : frame.parts) part.first += head.size();
  for (std::uint64_t& offset : frame.offsets) offset += head.size();
  frame.parts.emplace_back(0, head);
  return frame;
}

std::string vtk_summary(const GridSelection& grid, const std::vector<VtkPiece>& pieces,
                        bool rectilinear, double time) {
  const std::string type = rectilinear ? "PRectilinearGrid" : "PImageData";
  std::string text = start_grid(type, grid, grid.mesh, rectilinear, time) +
                     field_elements(grid, "P", std::vector<std::string>(grid.fields.size()));
  if (rectilinear) {
    const char* axis = "<PDataArray type=\"Float64\"/>\n";
    text += concat("<PCoordinates>\n", axis, axis, axis, "</PCoordinates>\n");
  }
  for (const VtkPiece& piece : pieces) {
    text += concat("<Piece", attribute("Extent", extent(piece.mesh.points)),
                   attribute("Source", file_name(piece.path)), "/>\n");
  }
  return concat(text, "</", type, ">\n</VTKFile>\n");
}

std::string vtk_series(const std::vector<std::string>& paths, const std::vector<double>& times) {
  std::string text = start_file("Collection") + "<Collection>\n";
  for (std::size_t i = 0; i < paths.size(); ++i) {
    text += concat("<DataSet", attribute("timestep", times[i]),
                   attribute("file", file_name(paths[i])), "/>\n");
  }
  return text + "</Collection>\n</VTKFile>\n";
}

}  // namespace wavepatch::cli
