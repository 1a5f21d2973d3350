#pragma once

#include "wavepatch/adapt/input.hpp"

// VTK's data as plain structures, which the compiled writer and the portable plugin both fill in.
namespace wavepatch::adapt {

struct VtkArray {
  /// It may be empty.
  std::string name;
  std::string class_name;
  /// Nothing unless it holds numbers.
  std::optional<Type> type{};
  int components = 1;
  std::int64_t tuples = 0;
  /// Packed, with the components of a tuple side by side.
  const void* numbers = nullptr;
  /// Keeps them alive.
  std::shared_ptr<const void> owner{};
  /// The values of field data that has no `type`.
  std::vector<Attribute> items{};
  bool is_global_ids = false;
};

struct VtkData {
  enum class Kind {
    image,
    rectilinear,
    /// It has no cells but vertices.
    points,
    curvilinear,
    unstructured,
    /// Its children are pieces of one mesh.
    partitions,
    /// Its children are blocks, each with a place of its own.
    blocks,
    other,
    poly_data,
  };
  Kind kind = Kind::other;
  std::string class_name{};
  /// Among its parent's blocks. The name may be empty.
  unsigned index = 0;
  std::string name{};
  std::vector<VtkData> children{};
  /// Of a child of a vtkOverlappingAMR, its level.
  std::optional<int> refinement{};

  std::int64_t points = 0;
  std::int64_t cells = 0;
  /// Of a grid, including its ends.
  std::array<int, 6> extent{};
  // Of an image.
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{};
  std::array<double, 9> direction{};
  /// The three axes of a rectilinear grid. Otherwise the positions, and then these:
  /// - Of points whose cells have arrays: the offsets and the connectivity.
  /// - Of poly data: those two for its vertices, its lines, its polygons and its strips.
  /// - Of an unstructured grid: those two, and the types. With polyhedra, there follow VTK's faces
  ///   and their locations. From VTK 9.4 on these are the connectivity and the offsets of the
  ///   cells' faces, and then the offsets and the connectivity of the faces' points.
  std::vector<VtkArray> structure{};
  /// Of its points, its cells and its field data, which is how VTK numbers them.
  std::array<std::vector<VtkArray>, 3> arrays{};
};

/// Throws, with advice, for data of a kind that a dataset cannot hold.
void add_vtk_data(const VtkData& data, Input& input);

}  // namespace wavepatch::adapt
