#pragma once

#include "wavepatch/writer.hpp"
#include "writer/async/background.hpp"
#include "writer/commit/store.hpp"
#include "writer/declare/declare.hpp"
#include "writer/extend/written_step.hpp"
#include "writer/files/step_files.hpp"
#include "writer/patches/planner.hpp"
#include "writer/step/progress.hpp"

namespace wavepatch::detail {

/// Takes steps through the phases. It is what a Writer is made of, and has its contracts.
class WritePipeline {
 public:
  WritePipeline(const CommunicatorPtr& communicator, const fs::path& path, WriteOptions options,
                DeclareMeshes declare_meshes);

  StepStatistics write(const OutputStep& step);
  StepStatistics add_to_last_step(const OutputStep& step);
  void write_async(const OutputStep& step);
  std::optional<StepStatistics> wait();
  void begin_series();
  void commit_series();
  void abandon_series();
  [[nodiscard]] std::optional<std::int64_t> last_step() const { return last_step_; }

 private:
  /// What is kept of a step from its start to its commit.
  struct PendingStep {
    std::int64_t number = 0;
    /// What last_step() goes back to if the step fails.
    std::optional<std::int64_t> last_committed;
    bool committed = false;
    /// The call that started it has returned, and a thread goes on with it.
    bool is_detached = false;
    /// It replaces the step that was written last, and keeps what that had.
    bool extends = false;
    StepWork work;
    /// Its metadata is filled in at the end.
    WrittenStep written;

    /// With this rank's seconds and its share of the stored bytes, until the end.
    StepStatistics statistics;
  };
  using Phases = std::function<void(const Ranks&)>;

  enum class Call { write, write_async, add_to_last_step };

  StepStatistics write_now(const OutputStep& step, Call call);
  /// Waits for the previous step, prepares this one, and runs the `remaining` phases.
  void start_step(const OutputStep& step, Call call, const Phases& remaining);
  void prepare(const Ranks& ranks, const OutputStep& step, bool buffer_in_memory);
  void write_parts(const Ranks& ranks, const std::function<void(double)>& report);
  void write_part(const Ranks& ranks, PartWork& work, StepProgress& progress);
  void commit();
  /// Without MPI: rank 0 learns from the names of the files that they are whole.
  void flush_and_commit();
  /// Once all files are whole.
  StepStatistics finish_step(const Ranks& ranks);
  /// `next` is the step that waits for this, if any.
  std::optional<StepStatistics> finish_background(std::optional<std::int64_t> next);

  void collectively(const Phases& work) const;
  /// Takes away what a failed step has left, and throws what became of it.
  [[noreturn]] void abandon(const Error& cause, std::optional<std::int64_t> next);

  CommunicatorPtr communicator_;
  WriteOptions options_;
  DeclareMeshes declare_meshes_;
  /// On rank 0.
  std::optional<Store> store_;
  MeshPlans mesh_plans_;
  Planner planner_;
  std::optional<std::int64_t> last_step_;
  bool in_series_ = false;
  /// What last_step() goes back to if the series fails.
  std::optional<std::int64_t> before_series_;
  std::optional<PendingStep> pending_;
  std::optional<WrittenStep> written_;
  /// Kept from step to step, since touching fresh memory takes longer than the copy.
  Buffer snapshot_;
  /// Last, since its thread uses the others.
  Background background_;
};

}  // namespace wavepatch::detail
