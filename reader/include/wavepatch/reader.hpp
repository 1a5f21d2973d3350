#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wavepatch/amr.hpp"
#include "wavepatch/curvilinear.hpp"
#include "wavepatch/field.hpp"
#include "wavepatch/particles.hpp"
#include "wavepatch/unstructured.hpp"
#include "wavepatch/variable.hpp"

namespace wavepatch {

namespace detail {
class StoredStep;
struct ReadContext;
struct Catalogue;
struct StoredSamples;
}  // namespace detail

struct ReadOptions {
  /// For decoding; 0 is every core that the process may use.
  int threads = 0;
  /// Memory for decoded patches. A finer level then goes on from the coarser ones in the cache,
  /// and neither reads nor decodes them again. The least recently used are dropped.
  std::size_t cache_bytes = 0;
  /// Sent only to the origin of the dataset's URL, which must be https:// or on this machine.
  std::string bearer_token{};
  /// For a web server to answer, or to go on answering.
  double timeout_seconds = 30;
};

/// Since the dataset was opened.
struct ReadStatistics {
  /// Metadata and indexes included.
  std::uint64_t bytes_read = 0;
  /// Separate ranges of bytes.
  std::uint64_t reads = 0;
  /// Data files and overviews; not the manifest, the log or a step's metadata.
  std::uint64_t files_opened = 0;
  std::uint64_t chunks_decoded = 0;
  /// What the cache holds now.
  std::uint64_t cached_bytes = 0;
};

/// A committed step. Cheap to copy; the copies and their fields share the indexes that were read.
class Step {
 public:
  [[nodiscard]] const StepInfo& info() const&;
  /// A copy, since a reference into a temporary would dangle in a loop over its grids.
  [[nodiscard]] StepInfo info() const&& { return info(); }
  /// Differs each time that a step is written, so it can be part of a cache's key.
  [[nodiscard]] std::uint64_t token() const;
  /// A name may be left empty where only one field or grid fits.
  [[nodiscard]] Field field(std::string_view name = {}, std::string_view grid = {}) const;
  /// The name may be left empty where the step has only one set.
  [[nodiscard]] ParticleSet particles(std::string_view name = {}) const;
  /// The name may be left empty where the step has only one AMR mesh.
  [[nodiscard]] AmrMesh amr(std::string_view name = {}) const;

  // The name may be left empty where the step has only one mesh of that kind.
  [[nodiscard]] CurvilinearMesh curvilinear(std::string_view name = {}) const;
  [[nodiscard]] UnstructuredMesh unstructured(std::string_view name = {}) const;

  [[nodiscard]] Variable variable(std::string_view name) const;
  /// A field's compressed chunks, for a writer's FieldOptions::stored. `kind` is a MeshInfo's, or
  /// "variable" with the variable's name as `mesh` and `field`. Null if there is no such field.
  [[nodiscard]] std::shared_ptr<const detail::StoredSamples> stored(
      std::string_view kind, std::string_view mesh, std::string_view field,
      std::string_view block = {}) const;
  /// Reads, checks and decodes everything. Returns a message for each thing that is damaged.
  /// `progress` gets the fraction done, on the caller's thread.
  [[nodiscard]] std::vector<std::string> verify(
      const std::function<void(double)>& progress = {}) const;

 private:
  friend class Dataset;
  explicit Step(std::shared_ptr<const detail::StoredStep> stored) : stored_(std::move(stored)) {}

  std::shared_ptr<const detail::StoredStep> stored_;
};

struct StepEntry {
  std::int64_t step = 0;  ///< -1 if the step's line in the log is damaged; opening it then throws.
  double time = 0;        ///< NaN in that case.
};

/// The steps that a dataset had when it was opened or last refreshed. It needs no MPI, and its
/// const functions may be called from several threads at once. Failures are thrown as Error.
class Dataset {
 public:
  /// `path` is the dataset's directory or URL.
  explicit Dataset(const std::string& path, const ReadOptions& options = {});

  [[nodiscard]] const Attributes& attributes() const&;
  [[nodiscard]] Attributes attributes() const&& { return attributes(); }
  [[nodiscard]] std::int64_t step_count() const;
  /// By rising step number, and one for each of step_count(), damaged or not.
  [[nodiscard]] std::vector<StepEntry> steps() const;

  [[nodiscard]] Step step(std::int64_t number) const;
  /// By its place in steps().
  [[nodiscard]] Step step_at(std::int64_t index) const;
  [[nodiscard]] Step last_step() const;

  /// Looks for what a writer has committed since. True if the steps have changed.
  bool refresh();
  void set_cache_bytes(std::size_t bytes);
  [[nodiscard]] ReadStatistics statistics() const;

 private:
  std::shared_ptr<detail::ReadContext> context_;
  std::shared_ptr<const detail::Catalogue> catalogue_;
};

}  // namespace wavepatch
