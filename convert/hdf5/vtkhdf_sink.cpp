#include "convert/hdf5/vtkhdf_sink.hpp"

#include <cmath>

#include "convert/hdf5/hdf5_file.hpp"
#include "convert/hdf5/vtkhdf_meshes.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/staging/staged_files.hpp"
#include "wavepatch/convert/summary.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

VtkHdfMesh selected_vtkhdf_mesh(const Step& step, const Request& request, bool is_series) {
  const StepInfo& info = step.info();
  if (request.particles || request.selects_particles() ||
      (!info.particles.empty() && info.meshes.size() == info.particles.size())) {
    return vtkhdf_particles(select_particles(step.particles(request.particles.value_or("")),
                                             request, request.bounds, request.fields),
                            request, is_series);
  }
  if (!request.grid && request.fields.empty()) {
    require_convertible(info);
    if (!info.particles.empty()) {
      reject("a VTKHDF file holds one mesh, and step ", info.step,
             " has particles too; choose fields with --field, or a set with --particles: ",
             list_names(info.particles));
    }
  }
  const MeshSelection selection = select_meshes(step, request);
  std::vector<GridSelection> grids;
  std::vector<AmrSelection> amr;
  if (selection.rest) {
    grids = select_grids(step, *selection.rest, false);
    amr = select_amr(step, *selection.rest);
  }
  for (const BlockSelection& mesh : selection.curvilinear)
    std::ranges::copy(mesh.blocks, std::back_inserter(grids));
  const std::size_t count = grids.size() + amr.size() + selection.unstructured.size();
  if (count == 0) reject("a VTKHDF file holds a mesh, and none is taken from step ", info.step);
  if (count > 1) {
    reject("a VTKHDF file holds one grid or mesh, so extract to a .vtm, or name one with --grid: ",
           info.meshes.size() == 1 && !info.curvilinear.empty()
               ? list_names(info.curvilinear[0].blocks)
               : list_names(info.meshes));
  }
  if (!grids.empty()) return vtkhdf_grid(grids[0], is_series);
  if (!amr.empty()) return vtkhdf_amr(amr[0], request, is_series);
  return vtkhdf_cells(selection.unstructured[0], request, is_series);
}

const char* readers_of(const VtkHdfLayout& layout) {
  if (layout.version >= std::array<std::int64_t, 2>{2, 7}) return ", which needs VTK 9.7";
  return layout.version[0] > 1 ? ", which ParaView 5.11 does not read" : "";
}

/// What all steps have between them.
class VtkHdfPlan {
 public:
  explicit VtkHdfPlan(bool is_series) : layout("", is_series) { layout.groups.clear(); }

  void add(const VtkHdfMesh& mesh, const StepInfo& step) {
    const auto require_same = [&](bool is_same, const std::string& what) {
      if (is_same) return;
      reject("the steps of a VTKHDF file are alike, and step ", step.step, " differs in ", what,
             "; choose one with --step, or extract to a .pvd");
    };
    for (const auto& [path, attributes] : mesh.layout.groups) {
      Attributes& known = layout.groups[path];
      for (const auto& [name, value] : attributes) {
        const bool is_same = known.emplace(name, value).first->second == value;
        require_same(is_same || name == "Scalars" || name == "Vectors", "its " + name);
      }
    }
    std::set<std::string> paths;
    for (const FieldInfo& field : mesh.fields) paths.insert(path_in_vtkhdf(field));
    // A set without particles may lack even its position.
    if (!paths.empty() || mesh.layout.arrays.contains("Points")) {
      require_same(field_paths_.value_or(paths) == paths, "which fields it has");
      field_paths_ = paths;
    }
    for (const auto& [path, array] : mesh.layout.arrays) {
      const ArrayEntry& known = layout.arrays.emplace(path, array).first->second;
      require_same(known.type == array.type && known.shape == array.shape,
                   "the type or the shape of " + quote(path));
    }
    layout.offsets.insert(mesh.layout.offsets.begin(), mesh.layout.offsets.end());
    layout.version = std::max(layout.version, mesh.layout.version);
    for (const FieldInfo& field : mesh.fields) {
      if (std::ranges::count(fields, field.name) == 0) fields.push_back(field.name);
      add_bound(field);
      const auto* fill = field.fill ? std::get_if<double>(&*field.fill) : nullptr;
      if (fill == nullptr || !std::isfinite(*fill)) continue;
      const std::string name = concat(kFillPrefix, name_in_vtkhdf(field.name));
      require_same(field_data_.emplace(name, std::vector{*fill}).first->second[0] == *fill,
                   "the fill value of " + quote(field.name));
    }
    entries_.push_back({step.step, step.time});
  }

  /// After the last step.
  void complete() {
    if (layout.arrays.contains("NumberOfPoints") && !layout.arrays.contains("Points"))
      layout.add_list("Points", Type::float32, 3);
    if (layout.is_series) {
      layout.groups["Steps"]["NSteps"] = static_cast<std::int64_t>(entries_.size());
      layout.add_list("Steps/Values", Type::float64);
    } else {
      field_data_["TimeValue"] = {entries_[0].time};
      if (text_named(layout.groups[""], "Type") == "ImageData") field_group_ = kImageFieldData;
    }
    for (const auto& [name, values] : field_data_) {
      layout.arrays[field_group_ + name] = {{}, Type::float64, {}, {std::ssize(values)}};
      if (!layout.is_series) continue;
      layout.add_list("Steps/FieldDataOffsets/" + name);
      layout.add_list("Steps/FieldDataSizes/" + name, Type::int64, 2);
    }
  }

  /// Step numbers stand in for times that do not rise, as in the ParaView reader.
  void write_times_and_field_data(VtkHdfWriter& file) const {
    for (const auto& [name, values] : field_data_)
      file.write(field_group_ + name, whole_slab({std::ssize(values)}), values.data());
    if (!layout.is_series) return;
    const bool is_rising = std::ranges::adjacent_find(entries_, std::greater_equal(),
                                                      &StepEntry::time) == entries_.end();
    for (const StepEntry& step : entries_) {
      const double time = is_rising ? step.time : static_cast<double>(step.step);
      file.append("Steps/Values", 1, &time);
      for (const auto& [name, values] : field_data_) {
        file.append("Steps/FieldDataOffsets/" + name, 0);
        const std::array<std::int64_t, 2> components_and_rows{1, std::ssize(values)};
        file.append("Steps/FieldDataSizes/" + name, 1, components_and_rows.data());
      }
    }
  }

  VtkHdfLayout layout;
  std::vector<std::string> fields;

 private:
  /// The largest of all steps.
  void add_bound(const FieldInfo& field) {
    if (std::ranges::all_of(field.tolerance, [](double error) { return error == 0; })) return;
    std::vector<double>& bound = field_data_[concat(kBoundPrefix, name_in_vtkhdf(field.name))];
    bound.resize(field.tolerance.size());
    for (std::size_t c = 0; c < bound.size(); ++c)
      bound[c] = std::max(bound[c], field.tolerance[c]);
  }

  std::optional<std::set<std::string>> field_paths_;
  std::map<std::string, std::vector<double>> field_data_;
  std::string field_group_ = "FieldData/";
  std::vector<StepEntry> entries_;
};

}  // namespace

Summary write_vtkhdf(const Job& job, InputSource& source) {
  const Request& request = job.request;
  const std::vector<std::int64_t>& steps = source.steps();
  const bool is_series = steps.size() > 1;
  VtkHdfPlan plan(is_series);
  std::string noun;
  job.ranks.all_do([&] {
    if (job.ranks.rank() == 0) std::ignore = hdf5_library();
    for (const std::int64_t number : steps) {
      const Step step = source.dataset()->step(number);
      const VtkHdfMesh mesh = selected_vtkhdf_mesh(step, request, is_series);
      plan.add(mesh, step.info());
      noun = mesh.counted;
    }
    plan.complete();
  });

  StagedFiles staged(job.ranks, {request.output}, request.write);
  std::uint64_t count = 0;
  job.ranks.first_does([&] {
    in_context([&] { return "cannot write " + quote(request.output); },
               [&] {
                 VtkHdfWriter file(staged.staged_path(0), plan.layout);
                 plan.write_times_and_field_data(file);
                 for (std::size_t i = 0; i < steps.size(); ++i) {
                   file.start_step();
                   count =
                       selected_vtkhdf_mesh(source.dataset()->step(steps[i]), request, is_series)
                           .write(file, [&](double part) {
                             job.progress((static_cast<double>(i) + part) / double(steps.size()));
                           });
                 }
                 file.close();
               });
    if (count == 0 && request.bounds && noun == "cell" && !is_series)
      reject("no cell is within the bounds");
    File(staged.staged_path(0), File::Access::change).close(request.write.sync);
  });
  job.ranks.sum({&count, 1});
  staged.publish();

  const std::string type = text_named(plan.layout.groups[""], "Type");
  const std::string version = concat(plan.layout.version[0], '.', plan.layout.version[1]);
  return {{{"steps", steps},
           {"fields", plan.fields},
           {"type", type},
           {"version", version},
           {"count", count},
           {"files", {request.output}}},
          concat(is_series ? counted(std::ssize(steps), "step") : concat("step ", steps[0]), ", ",
                 counted(std::ssize(plan.fields), "field"), ", ",
                 counted(static_cast<std::int64_t>(count), noun), ", as ", type, " of VTKHDF ",
                 version, readers_of(plan.layout))};
}

}  // namespace wavepatch::convert
