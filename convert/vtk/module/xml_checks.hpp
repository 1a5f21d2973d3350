#pragma once

#include "convert/vtk/module/grid_share.hpp"
#include "convert/vtk/module/xml_file.hpp"

// VTK's readers trust a file. They allocate what it promises, ignore values beyond that, and leave
// unset what no piece has. These checks come first.
namespace wavepatch::convert {

struct XmlPiece {
  vtkXMLDataElement* element;
  /// Its extent.
  Box points;
};

/// The box around all of them.
Box points_of(const std::vector<XmlPiece>& pieces);
/// "PointData" or "CellData".
const char* data_element_name(Centering centering);

/// Returns the pieces that have points. Together they fill a box.
std::vector<XmlPiece> check_grid_file(XmlFile& file);
/// Of poly data or an unstructured grid.
void check_cell_file(XmlFile& file);

}  // namespace wavepatch::convert
