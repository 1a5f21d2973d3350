#include "convert/plotfile/plot_meshes.hpp"

#include <algorithm>

#include "wavepatch/support/boxes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

using MultiFabPointer = std::shared_ptr<const MultiFab>;

class PlotMeshes {
 public:
  PlotMeshes(const PlotHeader& header, const Request& request)
      : header_(header), request_(request), meshes_(1) {
    AmrInfo& mesh = meshes_[0].info;
    mesh.name = request.grid.value_or("");
    mesh.geometry = header.geometry;
    if (request.refinement && *request.refinement < mesh.geometry.refinements())
      mesh.geometry.ratios.resize(*request.refinement);
    if (!header.coordinate_system.empty())
      mesh.attributes["coordinate_system"] = header.coordinate_system;
  }

  [[nodiscard]] int refinements() const { return meshes_[0].info.geometry.refinements(); }

  void add_refinement(int r) {
    const auto multifab =
        std::make_shared<const MultiFab>(header_.multifabs[r], header_.geometry.dimensions);
    if (multifab->components() != std::ssize(header_.fields)) {
      fail(ErrorKind::damaged, quote_path(multifab->header()), " has ",
           counted(multifab->components(), "component"), ", and the plotfile's Header names ",
           header_.fields.size());
    }
    meshes_[0].info.boxes.emplace_back(multifab->cells());
    for (int c = 0; c < multifab->components(); ++c) {
      if (std::ranges::count(header_.fields, header_.fields[c]) > 1 &&
          is_wanted(header_.fields[c])) {
        reject("two fields of the plotfile are named ", quote(header_.fields[c]),
               "; choose others with --field");
      }
      if (is_wanted(header_.fields[c])) add_field(meshes_[0], header_.fields[c], r, multifab, c, 1);
    }
  }

  void add_raw_field(int r, const std::string& name, const fs::path& path) {
    if (!is_wanted(name)) return;
    const auto multifab = std::make_shared<const MultiFab>(path, header_.geometry.dimensions);
    std::vector<Box> boxes(meshes_[0].info.boxes[r].begin(), meshes_[0].info.boxes[r].end());
    if (multifab->cells() == boxes && std::ranges::count(header_.fields, name) == 0) {
      return add_field(meshes_[0], name, r, multifab, 0, multifab->components());
    }
    for (Box& box : boxes) box = r > 0 ? coarsened(box, header_.geometry.ratios[r - 1]) : Box{};
    if (multifab->cells() != boxes) {
      reject(quote_path(multifab->header()),
             " has other boxes than its level, or the name of a plotted field; choose the others "
             "with --field");
    }
    add_field(coarse_patch(r, boxes), name, 0, multifab, 0, multifab->components());
  }

  std::vector<PlotMesh> finish() {
    std::erase_if(meshes_, [](const PlotMesh& mesh) { return mesh.fields.empty(); });
    return std::move(meshes_);
  }

  /// All that there are, wanted or not.
  std::vector<FieldInfo> names;

 private:
  bool is_wanted(const std::string& name) {
    if (std::ranges::count(names, name, &FieldInfo::name) == 0) names.emplace_back().name = name;
    return request_.fields.empty() || std::ranges::count(request_.fields, name) > 0;
  }

  PlotMesh& coarse_patch(int r, const std::vector<Box>& boxes) {
    const std::string name = concat("coarse patch ", r);
    if (meshes_.back().info.name == name && meshes_.size() > 1) return meshes_.back();
    AmrInfo mesh;
    mesh.name = name;
    mesh.geometry = {header_.geometry.domain_at(r - 1),
                     header_.geometry.origin,
                     header_.geometry.spacing_at(r - 1),
                     {},
                     header_.geometry.dimensions};
    mesh.boxes.emplace_back(boxes);
    mesh.attributes = meshes_[0].info.attributes;
    return meshes_.emplace_back(PlotMesh{std::move(mesh), {}});
  }

  static void add_field(PlotMesh& mesh, const std::string& name, int r,
                        const MultiFabPointer& multifab, int first, int components) {
    if (multifab->cells().empty()) return;
    std::vector<FieldInfo>& infos = mesh.info.fields;
    const auto place = std::ranges::find(infos, name, &FieldInfo::name) - infos.begin();
    if (place == std::ssize(infos)) {
      FieldInfo& info = infos.emplace_back();
      info.name = name;
      info.type = multifab->type();
      info.components = components;
      info.nodal = multifab->nodal();
      mesh.fields.push_back(
          {std::vector<MultiFabPointer>(mesh.info.geometry.refinements()), first});
    }
    if (infos[place].type != multifab->type() || infos[place].components != components ||
        infos[place].nodal != multifab->nodal()) {
      reject(quote_path(multifab->header()), " has ", quote(name),
             " with another precision or centering than a coarser level");
    }
    mesh.fields[place].multifabs[r] = multifab;
  }

  const PlotHeader& header_;
  const Request& request_;
  std::vector<PlotMesh> meshes_;
};

/// Calls `visit(name, path)` for each MultiFab in a folder.
template <class Visit>
void for_each_multifab(const fs::path& folder, const Visit& visit) {
  for (const std::string& file : names_in(folder)) {
    if (!file.ends_with("_H") || file.starts_with('.')) continue;
    const std::string name = file.substr(0, file.size() - 2);
    visit(name, folder / name);
  }
}

}  // namespace

std::vector<PlotMesh> read_plot_meshes(const fs::path& folder, const PlotHeader& header,
                                       const Request& request) {
  PlotMeshes meshes(header, request);
  for (int r = 0; r < meshes.refinements(); ++r) meshes.add_refinement(r);
  for (int r = 0; r < meshes.refinements(); ++r) {
    const auto add = [&](const std::string& name, const fs::path& path) {
      if (path != header.multifabs[r]) meshes.add_raw_field(r, name, path);
    };
    for_each_multifab(folder / "raw_fields" / concat("Level_", r), add);
    // Some codes put further fields, such as nodal ones, beside the plotted ones.
    if (header.multifabs[r].parent_path() != folder)
      for_each_multifab(header.multifabs[r].parent_path(), add);
  }
  for (const std::string& name : request.fields) {
    if (std::ranges::count(meshes.names, name, &FieldInfo::name) > 0) continue;
    fail(ErrorKind::not_found, quote_path(folder), " has no field ", quote(name),
         "; its fields: ", list_names(meshes.names));
  }
  return meshes.finish();
}

}  // namespace wavepatch::convert
