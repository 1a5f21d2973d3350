#include "convert/dataset/variable_selection.hpp"

#include <map>
#include <numeric>
#include <set>

#include "wavepatch/support/bytes.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;
using Indices = std::vector<std::int64_t>;

/// For each value of `slab` in turn, its place among the values of `source`.
void for_each_place(const Slab& slab, const VariableSelection::Cuts& cuts, const Slab& source,
                    const std::function<void(std::int64_t)>& visit, std::size_t axis = 0,
                    std::int64_t place = 0) {
  if (axis == cuts.size()) return visit(place);
  const std::optional<Indices>& cut = cuts[axis];
  for (std::int64_t i = slab.start[axis]; i < slab.start[axis] + slab.count[axis]; ++i) {
    const std::int64_t offset = (cut ? (*cut)[i] : i) - source.start[axis];
    for_each_place(slab, cuts, source, visit, axis + 1, place * source.count[axis] + offset);
  }
}

struct DimensionCut {
  std::int64_t length = 0;
  Indices taken;

  friend bool operator==(const DimensionCut&, const DimensionCut&) = default;
};

/// By the names that the selected fields have for their axes.
std::map<std::string, DimensionCut> cuts_of(const std::vector<GridSelection>& grids) {
  std::map<std::string, DimensionCut> cuts;
  for (const GridSelection& grid : grids) {
    const Geometry& stored = grid.of_block ? grid.of_block->geometry : grid.info().geometry;
    const LevelMesh& part = grid.of_block ? grid.of_block->mesh : grid.mesh;
    for (const GridField& field : grid.fields) {
      const std::vector<std::string>& names = field.info().labels.dimensions;
      const Box samples = part.samples(stored, field.info().centering);
      for (int axis = 0; axis < stored.dimensions && std::ssize(names) >= stored.dimensions;
           ++axis) {
        DimensionCut cut{stored.extent(field.info().centering).hi[axis], {}};
        // A level of a block ends with the block's last points.
        for (std::int64_t i = samples.lo[axis]; i < samples.hi[axis]; ++i)
          cut.taken.push_back(std::min(i << part.level, cut.length - 1));
        const std::string& name = names[stored.dimensions - 1 - axis];
        if (cuts.emplace(name, cut).first->second == cut) continue;
        reject("the grids differ in what is taken of the dimension ", quote(name),
               ", so choose fields of one grid with --grid or --field");
      }
    }
  }
  return cuts;
}

/// Those of the step's data that nothing taken has.
std::set<std::string> dropped_dimensions(const StepInfo& step, const Request& request,
                                         const std::vector<GridSelection>& grids) {
  std::set<std::string> dropped;
  std::vector<const FieldInfo*> taken;
  const auto add = [&](const FieldInfo& field) {
    dropped.insert(field.labels.dimensions.begin(), field.labels.dimensions.end());
  };
  for (const MeshInfo& mesh : step.meshes) std::ranges::for_each(mesh.fields, add);
  for (const VariableInfo& variable : step.variables) {
    if (!variable.labels.is_coordinate || variable.labels.dimensions == std::vector{variable.name})
      add(variable);
    if (std::ranges::count(request.fields, variable.name) > 0) taken.push_back(&variable);
  }
  for (const GridSelection& grid : grids) {
    for (const GridField& field : grid.fields) taken.push_back(&field.info());
  }
  for (const FieldInfo* field : taken) {
    for (const std::string& name : field->labels.dimensions) dropped.erase(name);
  }
  return dropped;
}

}  // namespace

VariableSelection::VariableSelection(Variable stored, Cuts cuts)
    : stored_(std::move(stored)), cuts_(std::move(cuts)), info_(stored_.info()) {
  for (std::size_t axis = 0; axis < cuts_.size(); ++axis) {
    if (const std::optional<Indices>& cut = cuts_[axis]) info_.shape[axis] = std::ssize(*cut);
  }
  if (info_.meaning != Meaning::text) return;
  const Indices zeros(cuts_.size());
  info_.texts.clear();
  for_each_place({zeros, info_.shape}, cuts_, {zeros, stored_.info().shape},
                 [&](std::int64_t place) { info_.texts.push_back(stored_.info().texts[place]); });
}

void VariableSelection::read(const Slab& slab, void* out) const {
  if (slab.volume() == 0) return;
  Slab source = slab;
  for (std::size_t axis = 0; axis < cuts_.size(); ++axis) {
    const std::optional<Indices>& cut = cuts_[axis];
    if (!cut) continue;
    source.start[axis] = (*cut)[slab.start[axis]];
    source.count[axis] = (*cut)[slab.start[axis] + slab.count[axis] - 1] + 1 - source.start[axis];
  }
  if (source.count == slab.count) return stored_.read(source.start, source.count, out);
  const std::size_t width = size_of(info_.type) * info_.components;
  Bytes values(source.volume() * width);
  stored_.read(source.start, source.count, values.data());
  auto* next = static_cast<std::byte*>(out);
  for_each_place(slab, cuts_, source, [&](std::int64_t place) {
    next = std::copy_n(&values[place * width], width, next);
  });
}

std::vector<VariableSelection> select_variables(const Step& step, const Request& request,
                                                const std::vector<GridSelection>& grids) {
  const StepInfo& info = step.info();
  if (info.variables.empty() || request.particles) return {};
  const bool takes_all = request.fields.empty() && !request.grid;
  const bool is_cut = request.box || request.bounds || request.level > 0;
  if (is_cut && !without_variables(info, request))
    reject("--box, --bounds and --level are for meshes, and only variables are taken");
  const auto cuts = is_cut ? cuts_of(grids) : std::map<std::string, DimensionCut>();
  const std::set<std::string> dropped = dropped_dimensions(info, request, grids);
  std::vector<VariableSelection> taken;
  for (const VariableInfo& variable : info.variables) {
    const std::vector<std::string>& names = variable.labels.dimensions;
    const bool is_needed =
        variable.labels.is_coordinate && std::ranges::none_of(names, [&](const std::string& name) {
          return dropped.contains(name);
        });
    if (!takes_all && !is_needed && std::ranges::count(request.fields, variable.name) == 0)
      continue;
    VariableSelection::Cuts own(variable.shape.size());
    for (std::size_t axis = 0; axis < names.size(); ++axis) {
      const auto cut = cuts.find(names[axis]);
      if (cut != cuts.end() && cut->second.length == variable.shape[axis])
        own[axis] = cut->second.taken;
    }
    taken.emplace_back(step.variable(variable.name), std::move(own));
  }
  return taken;
}

std::optional<Request> without_variables(const StepInfo& step, Request request) {
  if (step.variables.empty()) return request;
  if (request.fields.empty())
    return step.meshes.empty() && !request.grid ? std::nullopt : std::optional(request);
  std::erase_if(request.fields, [&](const std::string& name) {
    const auto has_it = [&](const MeshInfo& mesh) {
      return std::ranges::count(mesh.fields, name, &FieldInfo::name) > 0;
    };
    return std::ranges::count(step.variables, name, &VariableInfo::name) > 0 &&
           std::ranges::none_of(step.meshes, has_it);
  });
  return request.fields.empty() ? std::nullopt : std::optional(request);
}

}  // namespace wavepatch::convert
