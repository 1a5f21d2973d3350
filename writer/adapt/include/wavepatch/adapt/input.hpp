#pragma once

#include <memory>
#include <span>

#include "wavepatch/adapt/annotations.hpp"
#include "wavepatch/output_unstructured.hpp"
#include "wavepatch/support/mask.hpp"

// What one rank has of a step, in another program's memory.
namespace wavepatch::adapt {

// VTK's ghost flags, which Catalyst simulations use too.
constexpr const char* kGhostArray = detail::kMaskName;
constexpr std::uint8_t kDuplicate = 1;
constexpr std::uint8_t kHiddenPoint = 2;
constexpr std::uint8_t kRefinedCell = detail::kRefinedCellBit;
constexpr std::uint8_t kHiddenCell = 32;

/// The flags that blank a sample, as opposed to marking a copy of another piece's.
std::uint8_t hidden_flags(Centering centering);
/// Without those that hide a cell only because finer cells cover it.
inline std::uint8_t uncovered_flags(std::uint8_t flags) {
  return (flags & kRefinedCell) != 0 ? flags & ~(kRefinedCell | kHiddenCell) : flags;
}

/// The flags of a point, from its own or from those of its vertex cell.
std::uint8_t flags_of_point(std::uint8_t flags, Centering centering);
/// Blanking is kept as a field of VTK's own name, so that it applies again when that is read.
ArrayShape mask_array(Centering centering);

struct Samples {
  /// One for each component.
  std::vector<const void*> pointers;
  /// In bytes. Points have only the first.
  Index3 strides{};
  /// Keeps a copy alive, where the samples could not be read in place.
  std::shared_ptr<const void> owner{};
};

/// A copy of the points' values at `places`.
Samples gathered(const Samples& samples, Type type, std::span<const std::int64_t> places);

inline bool is_position(const ArrayShape& array) {
  return array.name == kPosition && array.centering == Centering::point;
}

/// Adds the coordinates of a curvilinear or unstructured piece, and renames an array of their name.
void add_positions(std::pair<ArrayShape, Samples> positions, std::map<ArrayShape, Samples>& arrays,
                   Annotations& annotations);

struct GridPiece {
  PieceShape shape;
  std::map<ArrayShape, Samples> arrays{};
  /// By centering, packed flags; null if there are none.
  std::array<std::shared_ptr<const std::uint8_t>, 2> ghosts{};
  /// Of a box of an AMR mesh, which its block's name tells from others.
  std::optional<int> refinement{};
  /// Otherwise the boxes make a grid for as long as refinement 0 is all there is.
  bool is_always_amr = false;
};

struct PointPiece {
  /// Empty for the set that the request names.
  std::string set;
  std::int64_t count = 0;
  std::map<ArrayShape, Samples> arrays{};

  /// Renames an array whose name is taken, so the position is added first.
  void add_array(ArrayShape array, Samples samples, Annotations& annotations);
  /// Leaves the points at `places`, in that order.
  void keep(std::span<const std::int64_t> places);
  /// Drops the points that are flagged as copies, and adds a mask if others are hidden. There is
  /// a flag for each, or none at all.
  void apply_flags(std::span<const std::uint8_t> flags);
  void add_mask(std::span<const std::uint8_t> flags);
};

/// A piece of an unstructured mesh.
struct CellPiece {
  /// Its arrays are filled in when the piece is added to the input.
  CellMeshShape shape{};
  std::vector<unsigned> block{};
  std::int64_t cell_count = 0;
  /// Without the ghosts.
  OutputPiece cells{};
  std::map<ArrayShape, Samples> arrays{};
  /// By centering, packed flags; null if there are none.
  std::array<std::shared_ptr<const std::uint8_t>, 2> ghosts{};
  /// They keep alive what `cells` points to.
  std::vector<std::shared_ptr<const void>> owners{};

  [[nodiscard]] std::int64_t count(Centering centering) const {
    return centering == Centering::point ? cells.points : cell_count;
  }

  template <class Integer>
  IntegerArray keep(std::vector<Integer> values) {
    const auto kept = std::make_shared<const std::vector<Integer>>(std::move(values));
    owners.push_back(kept);
    return *kept;
  }

  /// Makes ids of the array of integers that is `marked` as such, or else of one with a usual name.
  void take_ids(Centering centering, const std::string& marked);
};

/// An attribute as one piece gives it.
struct FieldDatum {
  std::string block;
  std::string name;
  Attribute value;
};

struct Input {
  std::vector<GridPiece> grids;
  /// The pieces that have a refinement.
  std::vector<GridPiece> boxes;
  std::vector<PointPiece> points;
  std::vector<CellPiece> cells;
  std::vector<FieldDatum> field_data;
  Annotations annotations;

  /// Completes the shape, of which the block and the geometry are set.
  void add(GridPiece piece);
  /// A piece without points only says that its set exists.
  void add(PointPiece piece);
  void add(CellPiece piece);
};

}  // namespace wavepatch::adapt
