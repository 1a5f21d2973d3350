#include <deque>
#include <set>

#include "core/format/packed_boxes.hpp"
#include "meshes/amr/description.hpp"
#include "meshes/amr/kind.hpp"
#include "meshes/amr/write/boxes.hpp"
#include "meshes/amr/write/stacking.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "writer/declare/declaration.hpp"
#include "writer/declare/merge.hpp"

namespace wavepatch::detail {
namespace {

constexpr const char* kAmrNoun = "AMR mesh";
/// A shorter list takes little room, and a step that has it itself depends on no other file.
constexpr std::size_t kFewestSharedBoxDigits = 1 << 16;

/// What the ranks must agree on before their boxes mean anything.
Json outline_of(const OutputAmr& mesh) {
  check_name(mesh.name, "an AMR mesh");
  in_context([&] { return describe_amr(mesh.name); }, [&] { check_amr_geometry(mesh.geometry); });
  Json fields = Json::array();
  for (const OutputAmrField& field : mesh.fields) {
    check_name(field.name, "a field");
    if (std::ranges::count(mesh.fields, field.name, &OutputAmrField::name) > 1) {
      reject(describe_amr(mesh.name), ": ", describe_field({}, field.name), " is added twice");
    }
    fields.push_back({{"name", field.name}, {"nodal", field.nodal}});
  }
  return {{"name", mesh.name},
          {"noun", kAmrNoun},
          {"description", amr_geometry_to_json(mesh.geometry)},
          {"fields", std::move(fields)}};
}

OutputBox in_array(OutputBox given, const Index3& shift) {
  given.box = shifted(given.box, shift);
  if (given.memory.array) given.memory.array = shifted(*given.memory.array, shift);
  return given;
}

/// With the places that its refinements have in the copy's array.
std::shared_ptr<const StoredSamples> in_array(const StoredSamples& original, const Nodal& nodal,
                                              const std::vector<BoxList>& cells,
                                              const Stacking& stacking) {
  const auto stacked = std::make_shared<StoredSamples>(original);
  stacked->places.resize(cells.size());
  for (std::size_t r = 0; r < cells.size(); ++r) {
    StoredPlace& place = stacked->places[r];
    place.box =
        cells[r].empty() ? Box() : place.box.intersection(samples_on(cells[r].hull(), nodal));
    place = place.moved(stacking.shifts[r]);
  }
  return original.places.empty() ? nullptr : stacked;
}

void add_to_array(const OutputAmrField& field, const std::vector<BoxList>& cells,
                  const Stacking& stacking, OutputGrid& array) {
  OutputField& stacked = array.add_field(field.name, field.type, field.options);
  stacked.options.centering = field.nodal == Nodal{} ? Centering::cell : Centering::point;
  if (field.options.stored)
    stacked.options.stored = in_array(*field.options.stored, field.nodal, cells, stacking);
  stacked.boxes.reserve(field.boxes.size());
  for (const auto& [refinement, given] : field.boxes) {
    if (given.box.empty()) continue;
    const Index3& shift = stacking.shifts[refinement];
    stacked.boxes.push_back(in_array(given, shift));
    if (!given.source) continue;
    stacked.boxes.back().source = [source = &given.source, shift](const Box& box, void* out) {
      (*source)(shifted(box, negated(shift)), out);
    };
  }
}

void describe_boxes(const std::vector<BoxList>& cells, MeshDeclaration& mesh) {
  Json lists = Json::array();
  std::size_t digits = 0;
  for (const BoxList& boxes : cells) {
    digits +=
        lists.emplace_back(boxes_to_json(boxes.all()))["packed"].get_ref<std::string&>().size();
  }
  PartDeclaration& holder = digits < kFewestSharedBoxDigits ? mesh.own : mesh.shared.emplace_back();
  holder.description["boxes"] = std::move(lists);
}

/// `given` has no fields if this rank has left the mesh out.
MeshDeclaration declare_amr(const Ranks& ranks, const Json& outline, const OutputAmr& given,
                            const WriteOptions& options) {
  const std::vector<std::vector<Box>> own = own_cells(given);
  const std::vector<BoxList> cells = gather_cells(ranks, given.geometry, own);
  // A rank without boxes may have no field that could allow gaps.
  if (!own[0].empty()) check_domain_filled(given, cells[0]);
  const Stacking stacking = stack_refinements(
      cells, given.geometry.dimensions, patch_of_copies(given.fields, sparse_patch(options.patch)));
  std::set<Nodal> centerings;
  for (const Json& field : outline["fields"]) centerings.insert(field["nodal"].get<Nodal>());

  const auto arrays = std::make_shared<std::deque<OutputGrid>>();
  MeshDeclaration mesh{.name = given.name,
                       .kind = AmrKind::kName,
                       .noun = kAmrNoun,
                       .attributes = given.attributes,
                       .kept = arrays};
  mesh.own.description = outline["description"];
  mesh.own.description.update({{"shifts", stacking.shifts}, {"nodal", centerings}});
  describe_boxes(cells, mesh);
  for (const Nodal& nodal : centerings) {
    OutputGrid& array = arrays->emplace_back(OutputGrid{given.name, {.points = stacking.points}});
    for (const OutputAmrField& field : given.fields) {
      if (field.nodal == nodal) add_to_array(field, cells, stacking, array);
    }
    mesh.own.arrays.push_back(
        {&array, stacking.patch, patches_for(cells, nodal, stacking, options.order)});
  }
  return mesh;
}

}  // namespace

void AmrKind::declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                      MeshPlans& /*plans*/, std::vector<MeshDeclaration>& meshes) {
  std::uint64_t on_all_ranks = step.amr.size();
  ranks.sum({&on_all_ranks, 1});
  if (on_all_ranks == 0) return;

  Json outlines = Json::array();
  for (const OutputAmr& mesh : step.amr) {
    outlines.push_back(outline_of(mesh));
    if (std::ranges::count(step.amr, mesh.name, &OutputAmr::name) > 1)
      reject("two AMR meshes are named ", quote(mesh.name));
  }
  const Json merged =
      Json::parse(text_of(merge_declarations(ranks, to_bytes({{"meshes", outlines}}))));
  for (const Json& outline : merged["meshes"]) {
    const OutputAmr absent{outline["name"], amr_geometry_from_json(outline["description"])};
    const auto given = std::ranges::find(step.amr, absent.name, &OutputAmr::name);
    const auto declare_one = [&] {
      meshes.push_back(
          declare_amr(ranks, outline, given != step.amr.end() ? *given : absent, options));
    };
    in_context([&] { return describe_amr(absent.name); }, [&] { ranks.together(declare_one); });
  }
}

}  // namespace wavepatch::detail
