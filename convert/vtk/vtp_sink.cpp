#include "convert/pipeline/input_source.hpp"
#include "convert/vtk/mesh_files.hpp"
#include "convert/vtk/step_values.hpp"
#include "convert/vtk/vtk_sink.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

ParticleOutput write_vtp_file(const Job& job, const ParticleSelection& selection,
                              const std::string& step_values) {
  const std::string& path = job.request.output;
  const MeshFiles mesh =
      point_files(job, "", rows_of(selection),
                  {.extension = ".vtp",
                   .path = [&](std::int64_t /*piece*/, const std::string& /*own*/) { return path; },
                   .step_values = std::make_shared<std::string>(step_values)});
  StagedFiles staged(job.ranks, {path}, job.request.write);
  ScratchArrays scratch(job.ranks, staged);
  const std::int64_t count = mesh.write({staged.files(), 0, scratch, job.progress});
  staged.publish();
  return {count, {path}};
}

}  // namespace

Summary write_vtp(const Job& job, InputSource& source) {
  bool is_mesh = false;
  std::string step_values;
  Request request;
  job.ranks.all_do([&] {
    const Step stored = source.dataset()->step(source.steps()[0]);
    const StepInfo& step = stored.info();
    request = request_for_meshes(step, job.request);
    step_values = step_value_elements(stored, job.request);
    const bool has_meshes = !step.unstructured.empty() || !step.curvilinear.empty();
    if (request.particles || request.selects_particles()) return;
    is_mesh = request.grid || (has_meshes && step.particles.empty());
    if (!is_mesh && std::ranges::any_of(step.unstructured, &UnstructuredInfo::is_poly_data))
      reject("step ", step.step,
             " has poly data and particles, so choose with --grid or --particles");
  });
  if (is_mesh) return write_vtk_files(job, source);
  return extract_particles({job.ranks, request, job.output, job.progress}, source,
                           [&](const ParticleExtraction& work) {
                             return write_vtp_file(job, work.selection, step_values);
                           });
}

}  // namespace wavepatch::convert
