#pragma once

#include <set>

#include "wavepatch/pipeline/host.hpp"
#include "wavepatch/pipeline/need.hpp"
#include "wavepatch/pipeline/timeline.hpp"

namespace wavepatch::vtkio {

/// All that the views show of a reader's picture.
struct Scene {
  std::vector<view::Drawing> drawings;
  std::optional<double> time;
  /// The picture is about to be saved.
  bool saving = false;
  /// This reader's part of the memory budget, where several show one dataset.
  double budget_share = 1;

  friend bool operator==(const Scene&, const Scene&) = default;
};

/// The chosen mesh and fields of one step.
struct Selected {
  double time = 0;
  std::int64_t step = -1;
  std::uint64_t token = 0;
  /// The dataset's bytes_read before the step was opened.
  std::uint64_t read_before = 0;
  view::Content content{};
  /// Null if the step lacks the mesh.
  std::shared_ptr<ViewSession> session{};
  /// Of an AMR mesh, whether it is read or not.
  int finest_refinement = 0;
};

/// One mesh of a dataset through its steps, and the picture of it, which its outputs share.
/// Failures are reported to the host, and not thrown.
class PipelineReader {
 public:
  explicit PipelineReader(Host& host) : host_(host) {}

  /// Opens the dataset again when it is next needed.
  void reload();
  /// True if reload() would change the steps. It reads only the manifest.
  bool has_new_steps();
  /// True if its own output is a picture that depends on the view.
  bool is_picture();
  /// The need as this reader best meets it. It is `picture` if its own output will do.
  Need simplify(Need need);

  /// The next pass follows it. A pass that is under way for another scene is cancelled.
  void set_scene(const Scene& scene);
  /// Reads the next pass. One that takes longer goes on in the background, until a later call takes
  /// it. Collective.
  void refine_for(double seconds);

  /// JSON: progress, levels in use, bytes read, memory, and each field's tolerance and ranges.
  std::string status();
  /// Of the grid that was described last.
  [[nodiscard]] int max_level() const { return max_level_; }
  /// The most that any AMR mesh of the dataset has; 0 if there is none.
  [[nodiscard]] int refinements() const { return refinements_; }
  [[nodiscard]] const Box& grid_points() const { return grid_points_; }

 private:
  friend class Output;
  friend class OwnOutput;
  friend class SideOutput;
  /// Bytes read in all and for this step, files opened, chunks decoded, and bytes of memory.
  using Usage = std::array<double, 5>;

  void take_settings();
  bool attempt(const std::function<void()>& work);
  void open();
  Timeline& timeline();
  [[nodiscard]] DataType output_type(bool partitioned) const;
  /// That of an output that is not partitioned, or else of its partitions.
  [[nodiscard]] DataType part_type() const;
  /// An AMR mesh that keeps its boxes.
  [[nodiscard]] bool has_boxes() const;
  /// What the settings and a consumer's need ask of the mesh, whatever the step.
  [[nodiscard]] view::Content form_for(const Need& need) const;
  Selected select(double time, const Need& need = {});
  Selected select_largest(const Need& need = {});
  Need simplify_for_boxes(Need need);
  Need simplify_for_positions(const Need& need);
  void make_current(const Selected& selected);
  [[nodiscard]] view::Measurement chosen_part() const;

  [[nodiscard]] const view::Picture* picture() const;
  [[nodiscard]] double picture_budget() const;
  [[nodiscard]] view::Focus focus() const;
  void prepare_picture(double time, const view::Piece& piece);
  void picture_has_changed();
  void cancel_pass();
  Usage usage_here();
  void sum_usage_over_ranks();

  Host& host_;
  ReaderSettings settings_;
  std::optional<Timeline> timeline_;
  MeshChoice mesh_;
  /// It is progressive, and the data is not small.
  bool is_picture_ = false;
  /// So that one cause is not reported for every stage.
  std::string last_error_;
  /// Those that it has warned of.
  std::set<std::string> unreadable_meshes_;
  int max_level_ = 0;
  int refinements_ = 0;
  Box grid_points_;

  /// What its own output shows. Side outputs may be at other steps.
  Selected current_;
  // If that is not a picture.
  std::optional<view::Measurement> part_shown_;
  double part_bytes_ = 0;

  // Of a picture.
  Scene scene_;
  /// What all ranks can spare for it while it is being saved.
  std::optional<double> saving_budget_;
  bool has_warned_of_blur_ = false;
  view::Piece piece_;
  /// How often it has changed.
  std::int64_t changes_ = 0;
  bool failed_ = false;

  /// As of the last picture.
  Usage usage_elsewhere_{};
  std::uint64_t read_before_step_ = 0;
};

}  // namespace wavepatch::vtkio
