#include "convert/netcdf/netcdf_sink.hpp"

#include "convert/arrays/encoded_samples.hpp"
#include "convert/dataset/amr_selection.hpp"
#include "convert/netcdf/output_plan.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace netcdf {
namespace {

using namespace detail;

class StepWriter {
 public:
  StepWriter(const Job& job, const OutputPlan& plan, NewArrayFile& file)
      : job_(job), plan_(plan), file_(file) {}

  void write(const Step& step, std::int64_t index) {
    const std::vector<OutputArray> arrays = arrays_of({step, job_.request}, plan_.style);
    const std::vector<Coding> codings = codings_of(arrays);
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const PlannedArray& planned = plan_.arrays.at(arrays[i].info.name);
      if (planned.step_axis < 0 && !written_once_.insert(planned.number).second) continue;
      in_context([&] { return concat(quote(arrays[i].info.name), " of step ", step.info().step); },
                 [&] { write_array(arrays[i], codings[i], planned, index); });
    }
  }

 private:
  void write_array(const OutputArray& array, const Coding& coding, const PlannedArray& planned,
                   std::int64_t index) {
    const VariableInfo& info = array.info;
    const Slab all = whole_slab(info.shape);
    if (all.volume() == 0) return;
    if (info.meaning == Meaning::text)
      return file_.write_texts(planned.number, with_axis(all, planned.step_axis, index, 1),
                               info.texts);
    std::optional<Recoder> recoder;
    if (planned.plain) recoder.emplace(coding, *planned.plain);
    const std::size_t width = size_of(plan_.contents.arrays[planned.number].type);
    for_each_tile(info.shape, planned.tile, all, [&](const Slab& tile) {
      const std::int64_t count = tile.volume() * info.components;
      std::byte* values = stored_.reserve(count * size_of(info.type));
      array.read(tile, values);
      if (recoder) {
        recoder->recode(values, count, recoded_.reserve(count * width));
        values = recoded_.data();
      }
      file_.write(planned.number, with_axis(tile, planned.step_axis, index, 1), values);
      done_bytes_ += static_cast<double>(tile.volume() * width);
      job_.progress(std::min(done_bytes_ / plan_.bytes, 1.0));
    });
  }

  const Job& job_;
  const OutputPlan& plan_;
  NewArrayFile& file_;
  std::set<std::size_t> written_once_;
  Buffer stored_;
  Buffer recoded_;
  double done_bytes_ = 0;
};

Summary summary_of(const Request& request, const std::vector<std::int64_t>& steps,
                   const OutputPlan& plan, const Step& last) {
  std::vector<std::string> names;
  names.reserve(plan.contents.arrays.size());
  for (const ArrayEntry& entry : plan.contents.arrays) names.push_back(entry.path);
  return {{{"steps", steps},
           {"variables", names},
           {"level", request.level},
           {"files", {request.output}}},
          concat(steps.size() == 1 ? concat("step ", steps[0]) : counted(std::ssize(steps), "step"),
                 ", ", counted(std::ssize(names), "variable"), " at ",
                 describe_resolution(last, request))};
}

}  // namespace
}  // namespace netcdf

Summary write_netcdf(const Job& job, InputSource& source) {
  using namespace detail;
  const Request& request = job.request;
  const Dataset& dataset = *source.dataset();
  const std::vector<std::int64_t>& steps = source.steps();
  StagedFiles staged(job.ranks, {request.output}, request.write);
  std::optional<netcdf::OutputPlan> plan;
  std::vector<double> bytes{0};
  job.ranks.first_does([&] {
    netcdf_library();
    bytes[0] = plan.emplace(dataset, steps, request).bytes;
  });
  job.ranks.max(bytes);
  // No stream of zlib is smaller than that.
  staged.refuse_more_than_the_disk(bytes[0] / kMostInflation);
  Summary summary;
  job.ranks.first_does([&] {
    in_context([&] { return concat("cannot write ", quote(request.output)); },
               [&] {
                 const auto file = netcdf_library().create(staged.staged_path(0), plan->contents);
                 netcdf::StepWriter writer(job, *plan, *file);
                 for (std::int64_t i = 0; i < std::ssize(steps); ++i)
                   writer.write(dataset.step(steps[i]), i);
                 file->close();
               });
    File(staged.staged_path(0), File::Access::change).close(request.write.sync);
    summary = netcdf::summary_of(request, steps, *plan, dataset.step(steps.back()));
  });
  staged.publish();
  return summary;
}

}  // namespace wavepatch::convert
