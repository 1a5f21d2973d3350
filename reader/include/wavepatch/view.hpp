#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wavepatch/reader.hpp"

// What a viewer needs of a dataset: a picture that sharpens where the user looks, and exact data
// for what the user measures. All positions are in the mesh's own coordinates, which for a rotated
// grid are those before it is turned.
namespace wavepatch::view {

using Vector = std::array<double, 3>;
/// A closed box.
using Hull = std::array<Interval, 3>;
/// a x + b y + c z + d = 0.
using Plane = std::array<double, 4>;

struct Camera {
  /// To clip coordinates, row by row. The row for depth is not used, since viewers fit their
  /// clipping planes to whatever is loaded.
  std::array<double, 16> matrix{};
  /// Its position and 1; in a parallel projection, the direction towards it and 0.
  std::array<double, 4> eye{};
  /// In pixels.
  double width = 0;
  double height = 0;

  friend bool operator==(const Camera&, const Camera&) = default;
};

struct Contour {
  std::string field;
  std::vector<double> values;

  friend bool operator==(const Contour&, const Contour&) = default;
};

/// One way in which the mesh is shown in one view.
struct Drawing {
  Camera camera;
  /// If either is given, nothing is seen but the grid's outer faces and these planes.
  bool outer_faces = false;
  std::vector<Plane> planes{};
  /// Nothing is seen but this contour.
  std::optional<Contour> contour{};
  /// It would show the faces between blocks, or is slow with many, as volume rendering is.
  bool needs_one_block = false;
  /// It draws nothing but the outer faces of the whole mesh, though one may see through them.
  bool is_whole_surface = false;

  friend bool operator==(const Drawing&, const Drawing&) = default;
};

/// Of the field, or of its magnitude if it has several components.
struct ValueRange {
  std::string field;
  Interval values;

  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

/// What the user looks at, and how much memory that may take.
struct Focus {
  std::vector<Drawing> drawings;
  /// Refinement stops when cells are this small on screen.
  double pixels_per_cell = 1;
  /// For the picture's blocks, over all pieces.
  double budget_bytes = 512 << 20;
  /// Only what touches this box, and may hold these values, is refined.
  std::optional<Hull> region{};
  std::optional<ValueRange> values{};
  /// The picture is to be saved, so one pass does all, and it takes all points in view.
  bool is_final = false;

  friend bool operator==(const Focus&, const Focus&) = default;
};

/// The budget for a picture that is saved, which may take more of the free memory than one that
/// stays on the screen.
double budget_for_saving(const std::vector<Drawing>& drawings, double free_bytes);

/// A line, or a point if its ends are equal, and all within `radius` of it along each axis.
struct Probe {
  Vector from{};
  Vector to{};
  double radius = 0;

  friend bool operator==(const Probe&, const Probe&) = default;
};

/// Where a measurement takes its values.
struct Places {
  std::vector<Plane> planes{};
  std::vector<Probe> probes{};

  friend bool operator==(const Places&, const Places&) = default;
};

/// One process's share, where several show one mesh together.
struct Piece {
  int index = 0;
  int count = 1;

  friend bool operator==(const Piece&, const Piece&) = default;
};

/// Data that does not depend on the view. The default is all of it, at full resolution.
struct Measurement {
  int level = 0;
  /// Of points, in level-0 indices. In an AMR mesh, those of the finest refinement that is read,
  /// counted from the domain's corner.
  std::optional<Box> region{};
  /// Only the cells at these places are read. Particles ignore this, and the two above.
  std::optional<Places> places{};
  /// Of particles.
  double fraction = 1;
  Piece piece{};
  /// Layers of the neighbouring pieces' cells, where there are no `places`.
  int ghost_layers = 0;
};

/// A box of a grid at one level, or some points or cells. Copies share their arrays.
struct Block {
  int level = 0;
  /// The level-0 indices from its first point to its last, with and without ghost layers.
  Box extent{};
  Box owned{};
  /// Where its points are. Without a grid, `points[0]` is their number.
  Geometry geometry{};
  /// By ViewSession::fields(), with x fastest and the components of a sample side by side.
  /// An AMR mesh's last field hides the cells that a finer block covers, and may be null if there
  /// are none.
  std::vector<std::shared_ptr<std::byte>> arrays{};
  /// In an AMR mesh. The indices above are then those of its level, from the domain's corner.
  int refinement = 0;
  /// In a curvilinear mesh, the number of its block. An array that the block lacks is null.
  int block = 0;
  /// Of an unstructured mesh: its cells, numbers, ids and ghosts. The fields are in `arrays`.
  std::shared_ptr<const MeshPiece> piece{};
};

/// False if the planes miss a grid's block, or only graze an edge or a corner. Leave such a block
/// out of a slice: it gives triangles without area, which make VTK shift the other blocks' colours.
bool is_cut_by(const Block& block, const std::vector<Plane>& planes);

/// Flat cells between blocks of different levels. Their contour fills the gap between the contours
/// of the blocks.
struct Seams {
  std::vector<Vector> points;
  /// A cell has the points from its offset to the next: 3 for a triangle, 4 for a tetrahedron, and
  /// 5 for a pyramid, whose apex is last.
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> connectivity;
  /// By ViewSession::fields(), for its points or its cells.
  std::vector<std::vector<std::byte>> arrays;
};

/// A grid's picture covers the whole domain once. As one block, it covers what is in view.
struct Picture {
  std::vector<Block> blocks;
  Seams seams;
  /// Of what the focus asks for; at 1, another pass would change nothing.
  double fraction_done = 0;
  bool limited_by_budget = false;
  /// Of a grid or a curvilinear mesh, over all pieces.
  std::vector<std::int64_t> patches_by_level;
  /// Without a grid: the fraction of the points in view, and about how many there are in all
  /// pieces.
  double fraction = 1;
  double points = 0;
  /// What this piece takes.
  double bytes = 0;
  /// Of an AMR mesh: by refinement, the fraction of its cells that is loaded, and the level of the
  /// rest of refinement 0.
  std::vector<double> fraction_by_refinement;
  int coarsest_level = 0;
  /// Of an unstructured mesh: the chunks that are shown in full, and whether that is only their
  /// share of the outer surface.
  std::int64_t full_chunks = 0;
  bool is_surface = false;
  /// That surface, if it is drawn while the blocks have inner cells. Their own surface has walls
  /// between ranks.
  std::vector<Block> surface;
};

/// Whether an AMR mesh gives its cell fields on the points. A point has the same value in all
/// blocks, so that contours do not crack between them.
enum class PointValues { no, as_well, instead };

/// Which part of a step a session reads.
struct Content {
  std::string kind = kGridKind;
  /// Its name may be empty where the step has only one of that kind.
  std::string mesh{};
  /// The positions of points, and the flags that hide samples, always come along.
  std::vector<std::string> fields{};
  /// Hands out a declared fill value as NaN. An integer field that has one becomes float32 or
  /// float64, unless even that would round its values.
  bool fill_as_nan = true;

  // Of an AMR mesh. Its fields on faces and edges are averaged to the cells.

  /// The finest that is read.
  std::optional<int> refinement{};
  /// Makes it one uniform grid at that refinement, which has no picture.
  bool resampled = false;
  PointValues point_values = PointValues::no;

  friend bool operator==(const Content&, const Content&) = default;
};

}  // namespace wavepatch::view

namespace wavepatch {

namespace detail {
class MeshView;
}

/// One mesh of one step, as a viewer shows and measures it. Use it from one thread at a time.
/// Failures are thrown as Error. All pieces plan alike, so processes need only agree on when they
/// call finish_pass(). Passes are faster if the dataset has a cache.
class ViewSession {
 public:
  static constexpr double kForever = std::numeric_limits<double>::infinity();

  /// It reads nothing yet.
  ViewSession(const Step& step, const view::Content& content);
  ~ViewSession();
  ViewSession(const ViewSession&) = delete;
  ViewSession& operator=(const ViewSession&) = delete;

  /// As the blocks have them. Without a grid, the position is first.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const;
  [[nodiscard]] const MeshInfo& mesh() const;
  /// Null unless the mesh is a grid, or is resampled to one.
  [[nodiscard]] const GridInfo* grid() const;
  /// Null unless it is an AMR mesh. It ends with the finest refinement that is read.
  [[nodiscard]] const AmrInfo* amr() const;
  // Each is null for a mesh of another kind.
  [[nodiscard]] const CurvilinearInfo* curvilinear() const;
  [[nodiscard]] const UnstructuredInfo* unstructured() const;

  /// The picture as it stands. It reads a first, coarse one if it has none that suits.
  const view::Picture& picture(const view::Focus& focus, const view::Piece& piece = {});
  /// Null until picture() has been called.
  [[nodiscard]] const view::Picture* shown() const;
  /// False if picture() would start again, as when one block is needed and it has many.
  [[nodiscard]] bool suits(const view::Focus& focus, const view::Piece& piece = {}) const;
  /// True if another pass would change nothing.
  [[nodiscard]] bool is_done(const view::Focus& focus) const;
  /// True if the picture has all the detail that the screen can show.
  [[nodiscard]] bool is_sharp(const view::Focus& focus) const;
  /// The same for data that measure() gave.
  [[nodiscard]] bool is_sharp(const view::Focus& focus, const view::Measurement& shown) const;

  /// Starts to read a pass on another thread, unless one is under way for this focus. A pass for
  /// another focus is cancelled.
  void begin_pass(const view::Focus& focus, const view::Piece& piece = {});
  /// True once the pass has been read. It throws if that has failed, which ends the pass.
  bool wait_for_pass(double seconds = kForever);
  /// Waits for the pass, and makes it the picture. True if the picture has changed.
  bool finish_pass();
  void cancel_pass();
  /// begin_pass() and finish_pass().
  bool refine(const view::Focus& focus, const view::Piece& piece = {});

  /// What measure() would take for this piece. It reads nothing.
  [[nodiscard]] double bytes_of(const view::Measurement& measurement) const;
  /// The finest level, from the measurement's own on, at which it takes at most `bytes`. Nothing if
  /// there is none, or no grid.
  [[nodiscard]] std::optional<int> finest_level_within(double bytes,
                                                       view::Measurement measurement = {}) const;
  /// The first piece gets at least one block, so that it has the arrays. Without `places`, an AMR
  /// mesh gives all its boxes by refinement, and those of other pieces have no arrays.
  [[nodiscard]] std::vector<view::Block> measure(const view::Measurement& measurement) const;
  /// The smallest box of points, in level-0 indices, that holds a grid's measurement in all pieces.
  [[nodiscard]] Box extent_of(const view::Measurement& measurement) const;
  /// A picture of the whole grid with full resolution at `places`, for something that is both
  /// looked at and measured. Without a grid it has all points.
  [[nodiscard]] std::vector<view::Block> picture_exact_at(const view::Places& places,
                                                          const view::Focus& focus,
                                                          const view::Piece& piece = {}) const;
  [[nodiscard]] double bytes_of_picture_exact_at(const view::Places& places,
                                                 const view::Focus& focus,
                                                 const view::Piece& piece = {}) const;

  /// True if it loads and draws in about the time of a first picture, and fits the budget.
  /// A viewer should then show measure({}), as it would any other file.
  [[nodiscard]] bool is_small(double budget_bytes, bool remote = false) const;

 private:
  class Pass;

  MeshInfo info_;
  std::unique_ptr<detail::MeshView> mesh_;
  std::unique_ptr<Pass> pass_;
  std::optional<view::Piece> piece_;
  std::optional<view::Focus> refined_for_;
};

}  // namespace wavepatch
