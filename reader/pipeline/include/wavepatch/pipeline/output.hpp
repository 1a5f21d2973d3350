#pragma once

#include "wavepatch/pipeline/reader.hpp"

namespace wavepatch::vtkio {

/// The passes of VTK's pipeline, in their order.
enum class Stage { data_object, information, time_dependent_information, update_extent, data };

/// What one VTK algorithm gives of a reader, which must outlive it.
class Output {
 public:
  virtual ~Output() = default;

  /// False if the pipeline has to stop. Stage::data is collective.
  virtual bool answer(Stage stage, Port& port) = 0;
  /// For the algorithm's error code.
  [[nodiscard]] virtual bool has_failed() const = 0;

 protected:
  explicit Output(PipelineReader& reader) : reader_(reader) {}

  /// As one grid, of which parts can be asked for.
  OutputLayout layout_of(const Selected& selected);
  void follow_whole_extent(Port& port) const;
  /// Fills the port, whose type this is. Returns the number of its partitions.
  std::size_t fill(Port& port, DataType type, DataSets parts, const Selected& of) const;
  /// Gives all ranks as many partitions, with null for those that a rank lacks. ParaView matches
  /// them by index when it gathers what the ranks draw. Collective.
  void pad_partitions(Port& port, std::size_t count) const;

  PipelineReader& reader_;
  /// The whole extents that the pipeline has heard of.
  std::vector<Box> announced_;
};

/// The reader's level, region or fraction; or if it is progressive, the picture or a small step.
class OwnOutput final : public Output {
 public:
  explicit OwnOutput(PipelineReader& reader) : Output(reader) {}

  bool answer(Stage stage, Port& port) override;
  [[nodiscard]] bool has_failed() const override { return !reader_.last_error_.empty(); }

 private:
  void describe(const Selected& selected, Port& port);
  bool read_chosen_part(Port& port);
  bool read_picture(Port& port);
};

/// A further output, made for the need of one consumer. It has an algorithm of its own, so that it
/// has its own time step, and refining the picture does not make it run again. Exact data has the
/// reader's level and region unless that is progressive. It fails if that does not fit in memory.
class SideOutput final : public Output {
 public:
  /// The need is one that PipelineReader::simplify() gave. Collective.
  SideOutput(PipelineReader& reader, Need need);

  bool answer(Stage stage, Port& port) override;
  [[nodiscard]] bool has_failed() const override { return failed_; }

 private:
  [[nodiscard]] bool is_one_grid() const;
  [[nodiscard]] DataType type() const;
  [[nodiscard]] view::Measurement part_of(const Selected& selected) const;
  void run(Stage stage, Port& port);
  void describe(const Selected& selected, Port& port);
  void read_on_all_ranks(Port& port);
  DataSets read_picture(const Request& request);
  DataSets read_exact(const Selected& selected, const Request& request);
  void prepare_cache(double bytes);

  Need need_;
  double most_bytes_;
  bool failed_ = false;
};

}  // namespace wavepatch::vtkio
