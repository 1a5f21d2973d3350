#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/formats/vtk_sink.hpp"
#include "cli/particles/column_files.hpp"
#include "core/util/stopwatch.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/writer.hpp"

namespace wavepatch::cli {

/// What convert and extract say at the end: one line on standard error, or JSON on standard output.
/// The time counts from when it is made.
class Report {
 public:
  /// It says nothing unless `speak` is set.
  Report(const Arguments& arguments, bool speak) : arguments_(arguments), speak_(speak) {}

  void warn(const std::set<std::string>& warnings) const;

  void dataset(const std::vector<StepStatistics>& steps, const ReadStatistics& read);
  void idx(const std::vector<IdxStatistics>& steps, const ReadStatistics& read);
  void array(const StepInfo& step, const FieldInfo& field, const Index3& size,
             const ReadStatistics& read);
  void vtk(const std::vector<std::int64_t>& steps, const VtkOutput& output,
           const ReadStatistics& read);
  void particles(const StepInfo& step, const ParticleSelection& selection,
                 const ParticleOutput& output, const ReadStatistics& read);

 private:
  struct Words;
  void say(const ReadStatistics& read, const Words& words);

  const Arguments& arguments_;
  bool speak_;
  detail::Stopwatch stopwatch_;
};

/// Such as "3 steps".
std::string counted(std::int64_t count, std::string_view noun);
/// Such as "within 0.01" or "lossless".
std::string describe_bound(const FieldInfo& field);

}  // namespace wavepatch::cli
