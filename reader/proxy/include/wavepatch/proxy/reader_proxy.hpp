#pragma once

#include <memory>

#include "wavepatch/pipeline/data_set.hpp"
#include "wavepatch/proxy/client.hpp"

namespace wavepatch::pv {

/// A reader for one of a dataset's meshes, as File > Open makes them.
struct MeshToOpen {
  /// The property that chooses it.
  std::string property;
  /// Empty for the only grid, which needs no choosing.
  std::string name;
};

struct MeshesToOpen {
  /// The first is for the reader that exists.
  std::vector<MeshToOpen> meshes;
  /// Empty unless there are too many.
  std::string warning;
};

/// What the proxy reports of the data in place of what it finds in the picture.
struct WholeMesh {
  /// Of a grid. The slider of the Slice representation and the box of Extract Subset go by the
  /// reported extent, and both count at full resolution.
  std::optional<Index3> points;
  std::array<double, 6> bounds{};
  /// Of points and of cells, with their ranges and one made-up tuple. ParaView 6 ignores the ranges
  /// that the picture's own arrays declare.
  std::array<std::vector<vtkio::DataArray>, 2> arrays;
};

/// Tells a reader what is made of its data.
///
/// Before every update it looks at the pipeline downstream, gives exact data to each branch that
/// measures or saves, and refines the picture if a view is being captured.
class ReaderProxy {
 public:
  explicit ReaderProxy(Client& client);
  ~ReaderProxy();
  ReaderProxy(const ReaderProxy&) = delete;
  ReaderProxy& operator=(const ReaderProxy&) = delete;

  /// Its own calls start updates too, which before_update() ignores.
  [[nodiscard]] bool is_working() const;
  void before_update();
  void after_update();
  /// An update of the reader may then have been only that of a side output.
  [[nodiscard]] bool has_side_outputs() const;

  /// One pass, for the views that show this reader or anything made from it. It also sizes
  /// particles by their fraction. A pass that takes longer than `seconds` goes on in the
  /// background, for a later call. True if the views need rendering.
  bool refine(double seconds);
  enum class Turn { idle, moving, reading, needs_render };
  /// For a window's timer. It refines for a moment, unless the views have changed since the last
  /// turn. That cancels a pass in the background.
  Turn take_turn(bool is_paused);

  /// PipelineReader::status(). It asks the server only if the data has been updated since.
  const std::string& status();
  /// Empty unless the reader's own output is a picture.
  WholeMesh whole_mesh();

  /// The reader itself first. Those that are shown progressively share their memory budget.
  std::vector<Handle> readers_of_dataset();
  /// Each gets a reader of its own, and so its own colours and filters.
  MeshesToOpen meshes_to_open();
  /// Turns the outline that ParaView starts a volume with into a surface, coloured by a field.
  void show_as_picture(Handle representation);
  /// Puts the box of RefineRegion, unless it is in use, in the middle of the grid.
  void place_region_box(Handle box);

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace wavepatch::pv
