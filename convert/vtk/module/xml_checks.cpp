#include "convert/vtk/module/xml_checks.hpp"

#include <set>

#include "convert/arrays/text_header.hpp"
#include "core/geometry/patch_grid.hpp"
#include "writer/plan/overlap.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

void check_array(XmlFile& file, const char* group, const XmlArray& array,
                 std::optional<std::int64_t> tuples) {
  in_context([&] { return concat("array ", quote(array.name), " in <", group, '>'); },
             [&] { file.check(array, tuples); });
}

void check_field_data(XmlFile& file) {
  if (words_of(text_attribute(file.mesh(), "TimeValues"), " \t\r\n").size() > 1) {
    fail(ErrorKind::unsupported,
         "it holds several time steps; open it in ParaView and use Save Data");
  }
  for (const XmlArray& array : arrays_in(file.mesh(), "FieldData")) {
    const std::optional<std::int64_t> tuples = count_attribute(array.element, "NumberOfTuples");
    if (!tuples) reject("array ", quote(array.name), " in <FieldData> has no NumberOfTuples");
    check_array(file, "FieldData", array, tuples);
  }
}

/// VTK finds these arrays by their names in the first piece, and by their places in the others.
void check_samples(XmlFile& file, vtkXMLDataElement* piece, vtkXMLDataElement* first_piece,
                   Centering centering, std::int64_t tuples) {
  const char* group = data_element_name(centering);
  const std::vector<XmlArray> arrays = arrays_in(piece, group);
  std::set<std::string> names;
  for (const XmlArray& array : arrays) {
    if (array.name.empty()) reject("an array in <", group, "> has no Name");
    if (!names.insert(array.name).second) {
      reject("two arrays in <", group, "> have the name ", quote(array.name));
    }
    check_array(file, group, array, tuples);
  }
  const auto is_same = [](const XmlArray& a, const XmlArray& b) {
    return a.name == b.name && a.type == b.type && a.components == b.components;
  };
  if (tuples > 0 && !std::ranges::equal(arrays, arrays_in(first_piece, group), is_same)) {
    reject("its pieces have different arrays in <", group, '>');
  }
}

void check_points(XmlFile& file, vtkXMLDataElement* piece, std::int64_t points) {
  const std::vector<XmlArray> arrays = arrays_in(piece, "Points");
  if (points > 0 && (arrays.size() != 1 || arrays[0].components != 3))
    reject("it needs one array of 3 components in <Points>");
  for (const XmlArray& array : arrays) check_array(file, "Points", array, points);
}

void check_coordinates(XmlFile& file, const XmlPiece& piece) {
  const std::vector<XmlArray> axes = arrays_in(piece.element, "Coordinates");
  if (axes.size() != 3) reject("it has ", axes.size(), " arrays in <Coordinates>, not 3");
  for (int axis = 0; axis < 3; ++axis) {
    check_array(file, "Coordinates", axes[axis], piece.points.size()[axis]);
  }
}

void check_no_gaps(const std::vector<XmlPiece>& pieces, Centering centering) {
  if (pieces.empty() || arrays_in(pieces[0].element, data_element_name(centering)).empty()) return;
  std::vector<Box> gaps{samples_between(points_of(pieces), centering)};
  for (const XmlPiece& piece : pieces) subtract(gaps, samples_between(piece.points, centering));
  if (!gaps.empty()) reject("none of its pieces has the ", centering, "s ", gaps[0]);
}

}  // namespace

Box points_of(const std::vector<XmlPiece>& pieces) {
  Box all = pieces.empty() ? Box{} : pieces[0].points;
  for (const XmlPiece& piece : pieces) all = hull(all, piece.points);
  return all;
}

const char* data_element_name(Centering centering) {
  return centering == Centering::point ? "PointData" : "CellData";
}

std::vector<XmlPiece> check_grid_file(XmlFile& file) {
  check_field_data(file);
  check_placement(file.mesh());
  const std::optional<Box> whole = extent_attribute(file.mesh(), "WholeExtent");
  if (!whole) reject("it has no WholeExtent");
  const std::vector<vtkXMLDataElement*> elements = children_of(file.mesh(), "Piece");
  std::vector<XmlPiece> pieces;
  for (vtkXMLDataElement* element : elements) {
    const std::optional<Box> points = extent_attribute(element, "Extent");
    if (!points) reject("a piece has no Extent");
    if (points->empty()) continue;
    if (!whole->contains(*points)) {
      reject("the Extent ", quote(text_attribute(element, "Extent")), " is not within the ",
             "WholeExtent ", quote(text_attribute(file.mesh(), "WholeExtent")));
    }
    pieces.push_back({element, *points});
    for (const Centering centering : {Centering::point, Centering::cell}) {
      check_samples(file, element, elements[0], centering,
                    samples_between(*points, centering).volume());
    }
    if (file.mesh()->GetName() == std::string_view("RectilinearGrid")) {
      check_coordinates(file, pieces.back());
    }
    if (file.mesh()->GetName() == std::string_view("StructuredGrid"))
      check_points(file, element, points->volume());
  }
  check_no_gaps(pieces, Centering::point);
  check_no_gaps(pieces, Centering::cell);
  return pieces;
}

void check_cell_file(XmlFile& file) {
  check_field_data(file);
  const std::vector<vtkXMLDataElement*> pieces = children_of(file.mesh(), "Piece");
  for (vtkXMLDataElement* piece : pieces) {
    const std::int64_t points = count_attribute(piece, "NumberOfPoints").value_or(0);
    check_points(file, piece, points);
    std::int64_t cells = 0;
    for (const char* kind : {"Verts", "Lines", "Strips", "Polys", "Cells"}) {
      const std::int64_t count =
          count_attribute(piece, concat("NumberOf", kind).c_str()).value_or(0);
      cells += count;
      if (count == 0) continue;
      for (const XmlArray& array : arrays_in(piece, kind)) {
        check_array(
            file, kind, array,
            array.name == "offsets" || array.name == "types" ? std::optional(count) : std::nullopt);
      }
    }
    check_samples(file, piece, pieces[0], Centering::point, points);
    check_samples(file, piece, pieces[0], Centering::cell, cells);
  }
}

}  // namespace wavepatch::convert
