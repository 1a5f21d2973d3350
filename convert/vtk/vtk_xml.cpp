#include "convert/vtk/vtk_xml.hpp"

#include "convert/vtk/vtk_elements.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::string extent(const Box& box) {
  return spaced(
      std::array{box.lo[0], box.hi[0] - 1, box.lo[1], box.hi[1] - 1, box.lo[2], box.hi[2] - 1});
}

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

std::vector<FieldInfo> infos_of(const GridSelection& grid) {
  std::vector<FieldInfo> infos;
  infos.reserve(grid.fields.size());
  for (const GridField& field : grid.fields) infos.push_back(field.info());
  return infos;
}

/// Extents are in the level's indices, as those of the ParaView reader are.
std::string start_grid(const std::string& type, const GridSelection& grid, const LevelMesh& mesh,
                       bool is_image, const std::string& step_values) {
  const Geometry& geometry = grid.info().geometry;
  std::string text =
      concat(start_file(type), '<', type, attribute("WholeExtent", extent(mesh.points)));
  if (is_image) {
    text += attribute("Origin", spaced(geometry.origin));
    text += attribute("Spacing", spaced(mesh.geometry(geometry).spacing));
    if (geometry.is_rotated()) text += attribute("Direction", spaced(geometry.direction));
  }
  return concat(text, ">\n", field_data_element(infos_of(grid), mesh.level, step_values));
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

const char* element_name(GridFileType type) {
  return std::array{"ImageData", "RectilinearGrid",
                    "StructuredGrid"}[static_cast<std::size_t>(type)];
}

/// The point data and the cell data, and the positions of a curvilinear block.
std::string sample_elements(const GridSelection& grid, const char* prefix,
                            std::span<const std::string> endings) {
  const std::vector<FieldInfo> fields = infos_of(grid);
  if (!grid.is_curvilinear) return field_elements(fields, prefix, endings);
  return concat(field_elements({fields.begin() + 1, fields.end()}, prefix, endings.subspan(1)), '<',
                prefix, "Points>\n", array_element(prefix, "Points", fields[0].type, 3, endings[0]),
                "</", prefix, "Points>\n");
}

}  // namespace

VtkFrame vtk_frame(const Request& request, const GridSelection& grid, const LevelMesh& mesh,
                   GridFileType form, const std::string& step_values) {
  const Geometry& geometry = grid.info().geometry;
  VtkFrame frame(request);
  std::vector<std::string> endings;
  for (const GridField& field : grid.fields) {
    const FieldInfo& info = field.info();
    endings.push_back(
        frame.add(mesh.samples(geometry, info.centering).volume(), info.components, info.type));
  }
  const std::string type = element_name(form);
  const bool rectilinear = form == GridFileType::rectilinear;
  frame.set_text(
      concat(start_grid(type, grid, mesh, form == GridFileType::image, step_values), "<Piece",
             attribute("Extent", extent(mesh.points)), ">\n", sample_elements(grid, "", endings),
             rectilinear ? coordinate_elements(geometry, mesh) : "", "</Piece>\n</", type, ">\n"));
  return frame;
}

VtkFrame vtk_points_frame(const Request& request, const std::vector<FieldInfo>& fields,
                          std::int64_t count, const std::string& step_values) {
  VtkFrame frame(request);
  std::vector<std::string> endings;
  endings.reserve(fields.size());
  for (const FieldInfo& field : fields) {
    endings.push_back(frame.add(count, &field == fields.data() ? 3 : field.components, field.type));
  }
  const std::string attributes =
      field_elements({fields.begin() + 1, fields.end()}, "", std::span(endings).subspan(1));
  const std::string points = array_element("", kPosition, fields[0].type, 3, endings[0]);
  std::string vertices;
  for (const char* name : {"connectivity", "offsets"}) {
    vertices +=
        array_element("", name, vertex_type(count), 1, frame.add(count, 1, vertex_type(count)));
  }
  frame.set_text(concat(
      start_file("PolyData"), "<PolyData>\n", field_data_element(fields, 0, step_values), "<Piece",
      attribute("NumberOfPoints", count), attribute("NumberOfVerts", count), ">\n", attributes,
      "<Points>\n", points, "</Points>\n<Verts>\n", vertices, "</Verts>\n</Piece>\n</PolyData>\n"));
  return frame;
}

std::string vtk_summary(const GridSelection& grid, const std::vector<VtkPiece>& pieces,
                        GridFileType form, const std::string& step_values) {
  const std::string type = concat('P', element_name(form));
  std::string text = start_grid(type, grid, grid.mesh, form == GridFileType::image, step_values) +
                     sample_elements(grid, "P", std::vector<std::string>(grid.fields.size()));
  if (form == GridFileType::rectilinear) {
    const char* axis = "<PDataArray type=\"Float64\"/>\n";
    text += concat("<PCoordinates>\n", axis, axis, axis, "</PCoordinates>\n");
  }
  for (const VtkPiece& piece : pieces) {
    text += concat("<Piece", attribute("Extent", extent(piece.mesh.points)),
                   attribute("Source", file_name(piece.path)), "/>\n");
  }
  return concat(text, "</", type, ">\n</VTKFile>\n");
}

}  // namespace wavepatch::convert
