#pragma once

#include <span>

#include "wavepatch/pipeline/data_set.hpp"
#include "wavepatch/pipeline/mesh_choice.hpp"

// What a reader asks of the VTK algorithm that wraps it.
namespace wavepatch::vtkio {

/// The algorithm's properties, which docs/paraview.md explains.
struct ReaderSettings {
  /// With a URL's password and query.
  std::string location{};
  std::string grid{};
  std::string particles{};
  int level = 0;
  double fraction = 1;
  std::optional<Box> region{};
  bool fill_as_nan = true;
  /// -1 is the finest.
  int refinement = -1;
  bool resample = false;
  bool point_values = false;
  bool progressive = false;
  /// Reads every step whole even if it is progressive, where pictures could end up being measured.
  bool always_whole = false;
  /// In MiB.
  double memory_budget = 1024;
  double pixels_per_cell = 1;
  std::optional<view::Hull> refine_region{};
  std::optional<view::ValueRange> refine_values{};
};

class Host {
 public:
  virtual ~Host() = default;

  virtual ReaderSettings settings() = 0;
  /// The meshes that the user can choose from.
  virtual void list_meshes(const Contents& contents) = 0;
  /// Offers the array if it is new. True if it is to be read.
  virtual bool list_array(ArrayKind kind, const std::string& name) = 0;
  /// Runs Stage::data_object on the reader's own output, if anything has changed since it ran.
  virtual void update_data_object() = 0;
  /// The outputs that follow the picture have to run again.
  virtual void picture_has_changed() = 0;
  virtual void report_error(const std::string& message) = 0;
  virtual void warn(const std::string& message) = 0;

  /// The rank, and the number of ranks.
  virtual view::Piece piece_of_this_process() = 0;
  /// All ranks' values, one rank after another. Collective.
  virtual std::vector<double> gather(const std::vector<double>& mine) = 0;
  /// The bytes that the limits of this process leave, whatever other processes use.
  virtual double memory_within_limits() = 0;
  /// True if Port::set_data() copies the arrays, so that they take twice the memory.
  [[nodiscard]] virtual bool copies_arrays() const = 0;
};

/// What the pipeline wants of an output.
struct Request {
  /// Minus infinity if it names none.
  double time = 0;
  view::Piece piece{};
  int ghost_layers = 0;
  Box extent{};
};

/// What an output tells the pipeline before it has data.
struct OutputLayout {
  /// Nothing if it is not one grid.
  std::optional<Box> whole_extent{};
  view::Vector origin{};
  view::Vector spacing{1, 1, 1};
  std::array<double, 9> direction = Geometry().direction;
  /// It is asked for pieces, and not for parts of its extent.
  bool takes_pieces = true;
};

/// An algorithm's output port, during one pass of the pipeline.
class Port {
 public:
  virtual ~Port() = default;

  virtual Request request() = 0;
  /// Keeps the data object if it has that type.
  virtual void set_type(DataType type) = 0;
  virtual void set_times(const std::vector<double>& times) = 0;
  virtual void set_layout(const OutputLayout& layout) = 0;
  /// Makes it a request for the whole extent.
  virtual void request_whole_extent() = 0;
  /// There is at most one data set, unless the output is partitioned. An AMR mesh has those of all
  /// ranks, by refinement.
  virtual void set_data(const DataSets& parts, double time) = 0;
  virtual void set_partition_count(std::size_t count) = 0;
};

}  // namespace wavepatch::vtkio
