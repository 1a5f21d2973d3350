#pragma once

#include "wavepatch/view.hpp"

// VTK's data sets, as plain structures that a front end turns into the real ones.
namespace wavepatch::vtkio {

enum class DataType { image, rectilinear, poly_data, unstructured, partitioned, amr, structured };

/// It is one grid, of which parts can be asked for.
inline bool has_extent(DataType type) {
  return type == DataType::image || type == DataType::rectilinear || type == DataType::structured;
}

/// Such as "vtkImageData".
const char* class_name(DataType type);

/// VTK's extents include their ends.
std::array<int, 6> to_extent(const Box& box);
Box from_extent(const int* extent);

struct DataArray {
  /// The numbers are VTK's.
  enum class Attribute { none = -1, scalars, vectors, global_ids = 5, weights = 9, degrees };

  std::string name;
  Type type = Type::float64;
  int components = 1;
  std::int64_t count = 0;
  /// They are not to be changed, since other data sets may have them too.
  std::shared_ptr<std::byte> values{};
  Attribute attribute = Attribute::none;
  /// If there are any, the array reports these and not those of its own values.
  std::vector<Interval> ranges{};
  Interval magnitude_range{};

  /// VTK's number for its type.
  [[nodiscard]] int type_in_vtk() const;
};

struct DataSet {
  DataType type = DataType::image;

  // Of an image, a rectilinear grid or a structured one.
  Box points{};
  /// The points without the ghost layers, if there are any.
  std::optional<Box> owned{};
  /// Where an image has its index 0.
  view::Vector origin{};
  view::Vector spacing{1, 1, 1};
  std::array<double, 9> direction = Geometry().direction;
  std::array<DataArray, 3> coordinates{};

  /// Of an image in an AMR mesh, whose own extent starts at 0.
  struct AmrPlace {
    int refinement = 0;
    /// Its first cell, counted from `origin`.
    Index3 corner{};
    view::Vector origin{};
    /// To the next refinement.
    int ratio = 2;
    /// If not, another rank has its arrays.
    bool is_here = true;
  };
  std::optional<AmrPlace> amr{};

  // Of the others, and the positions of a structured grid. These cells of poly data are vertices.
  DataArray positions{};
  DataArray offsets{};
  DataArray connectivity{};
  DataArray cell_types{};
  /// Pairs of offsets and connectivity. Poly data may have its lines, polygons and strips here, and
  /// an unstructured grid the points of its polyhedra's faces and then the faces of its cells.
  std::vector<DataArray> further_cells{};

  /// Of its points, its cells and its field data, which is how VTK numbers them.
  std::array<std::vector<DataArray>, 3> arrays{};

  [[nodiscard]] std::vector<DataArray>& field_data() { return arrays[2]; }
};

using DataSets = std::vector<DataSet>;

}  // namespace wavepatch::vtkio
