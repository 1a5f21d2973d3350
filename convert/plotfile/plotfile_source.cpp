#include <algorithm>
#include <map>

#include "convert/dataset/particle_selection.hpp"
#include "convert/pipeline/box_source.hpp"
#include "convert/plotfile/formats.hpp"
#include "convert/plotfile/plot_meshes.hpp"
#include "convert/plotfile/plot_particles.hpp"
#include "wavepatch/convert/summary.hpp"
#include "wavepatch/support/boxes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::uint64_t kMostJobInfoBytes = 16 << 20;

fs::path plotfile_folder(const fs::path& path) {
  if (path.filename() != "Header" || fs::is_directory(path)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

void add_plot_meshes(const std::vector<PlotMesh>& meshes, bool checks_files, StepContent& source) {
  std::set<const MultiFab*> multifabs;
  for (const PlotMesh& mesh : meshes) {
    source.info.amr.push_back(mesh.info);
    for (std::size_t f = 0; f < mesh.fields.size(); ++f) {
      for (const auto& multifab : mesh.fields[f].multifabs) {
        if (!multifab) continue;
        for (const Box& cells : multifab->cells()) {
          source.bytes += static_cast<std::uint64_t>(
                              std::min(real_volume(samples_on(cells, multifab->nodal())), 0x1p40)) *
                          mesh.info.fields[f].components * size_of(multifab->type());
        }
        if (!multifabs.insert(multifab.get()).second) continue;
        source.files += multifab->file_count();
        if (checks_files) multifab->check_files();
      }
    }
  }
  source.amr_samples = [meshes, files = std::make_shared<OpenFiles>()](
                           int mesh, int field, int refinement, std::size_t box) -> SampleSource {
    const PlotMesh::Field& place = meshes[mesh].fields[field];
    if (!place.multifabs[refinement]) return nullptr;
    return
        [multifab = place.multifabs[refinement], first = place.first_component,
         count = meshes[mesh].info.fields[field].components, box, files](
            const Box& part, void* out) { multifab->read(box, first, count, part, out, *files); };
  };
}

void add_plot_particles(const fs::path& folder, const Request& request, bool checks_files,
                        StepContent& source) {
  std::vector<PlotParticles> sets;
  std::vector<ParticleSetInfo> all;
  for (const fs::path& path : PlotParticles::folders_in(folder)) {
    const std::string name =
        all.emplace_back(ParticleSetInfo{path.filename().string(), 0, {}, {}, {}}).name;
    if (request.particles.value_or(name) != name) continue;
    const PlotParticles& set = sets.emplace_back(path);
    if (checks_files) set.check_files();
    source.info.particles.push_back(
        {name, 0, chosen_fields(set.fields(), request.fields, describe_set(name)), {}, {}});
  }
  if (request.particles && sets.empty()) {
    fail(ErrorKind::not_found, quote_path(folder), " has no ", describe_set(*request.particles),
         "; its sets: ", list_names(all));
  }
  source.load_particles = [sets, infos = source.info.particles](int set, int rank, int ranks) {
    return sets[set].read(infos[set].fields, rank, ranks);
  };
}

/// AMReX's programs say there how they were built and what their inputs were.
Attributes job_infos(const fs::path& folder) {
  Attributes texts;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with("job_info") && !name.starts_with('.') && entry.is_regular_file())
      texts[name] = as_utf8(text_of(read_file(entry.path(), kMostJobInfoBytes)));
  }
  return texts;
}

class PlotfileSource final : public BoxSource {
 public:
  explicit PlotfileSource(const Job& job) : BoxSource(job) {
    const Request& request = job.request;
    std::vector<std::string> inputs{request.input};
    inputs.insert(inputs.end(), request.further_inputs.begin(), request.further_inputs.end());
    // One rank reads the headers, of which a series may have thousands.
    Bytes numbers;
    job.ranks.first_does([&] {
      for (const std::string& input : inputs) {
        if (!looks_like_plotfile(input))
          reject(quote(input), " is not a plotfile, and the first input is one");
        const std::int64_t own = read_plot_header(plotfile_folder(input)).step;
        put(numbers, inputs.size() == 1 ? request.step.value_or(own) : own);
      }
    });
    job.ranks.broadcast(numbers);
    ByteReader in(numbers);
    std::vector<std::int64_t> present;
    for (const std::string& input : inputs) {
      const auto [entry, is_new] =
          folders_.emplace(present.emplace_back(in.get<std::int64_t>()), plotfile_folder(input));
      if (!is_new)
        reject(quote_path(entry->second), " and ", quote(input), " are both step ", entry->first,
               "; leave one out");
    }
    if (request.step && !folders_.contains(*request.step))
      fail(ErrorKind::not_found, "none of the plotfiles is step ", *request.step);
    std::ranges::sort(present);
    choose_steps(job, [&] { return steps_within(present, request); });
  }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    const Request& request = job().request;
    const fs::path& folder = folders_.at(steps()[index]);
    const PlotHeader header = read_plot_header(folder);
    const bool checks_files = job().ranks.rank() == 0;
    StepContent source;
    source.info.step = steps()[index];
    source.info.time = header.time;
    if (checks_files) source.info.attributes = job_infos(folder);
    if (!request.particles)
      add_plot_meshes(read_plot_meshes(folder, header, request), checks_files, source);
    if (request.particles || request.fields.empty())
      add_plot_particles(folder, request, checks_files, source);
    return source;
  }

 private:
  std::map<std::int64_t, fs::path> folders_;
};

std::unique_ptr<InputSource> open_plotfiles(const Job& job) {
  return std::make_unique<PlotfileSource>(job);
}

}  // namespace

FileFormat plotfile_format() {
  return {.name = "a plotfile",
          .steps = FileFormat::Steps::series,
          .holds_grids = false,
          .holds_amr = true,
          .holds_particles = true,
          .takes_several = true,
          .open = open_plotfiles};
}

bool looks_like_plotfile(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = plotfile_folder(path);
  return is_regular_file(folder / "Header", ignored) ||
         is_regular_file(folder / "Level_0" / "Cell_H", ignored);
}

}  // namespace wavepatch::convert
