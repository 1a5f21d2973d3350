#include "measure/compare/compare_meshes.hpp"

#include <set>

#include "measure/compare/axis_order.hpp"
#include "measure/compare/cell_pairs.hpp"
#include "measure/compare/field_rules.hpp"
#include "measure/compare/geometry.hpp"
#include "measure/compare/instants.hpp"
#include "measure/compare/labels.hpp"
#include "measure/compare/row_pairs.hpp"
#include "measure/errors/whole_fields.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::string describe_location(const Mesh& mesh, const FieldInfo& field) {
  return mesh.kind == kAmrKind ? describe_centering(field.nodal, mesh.amr.dimensions)
                               : concat(field.centering, 's');
}

/// Reports units that differ, unless the values can be compared as instants.
void compare_units(const FieldInfo& a, const FieldInfo& b, const std::string& name,
                   Findings& findings) {
  if (can_be_recounted(a, b)) return;
  const Both<std::string> units{text_of(a, "units"), text_of(b, "units")};
  const bool are_both_given = a.attributes.contains("units") && b.attributes.contains("units");
  // Without its units a time of a labelled step says nothing.
  const bool is_time =
      (has_dates(a) || has_dates(b)) && a.labels.is_coordinate && b.labels.is_coordinate;
  if (units[0] != units[1] && (are_both_given || is_time))
    findings.differ(
        concat(name, " has the units ", findings.contrast(quote(units[0]), quote(units[1]))));
  const Both<std::string> calendars{calendar_name(text_of(a, "calendar")),
                                    calendar_name(text_of(b, "calendar"))};
  if (has_dates(a) && has_dates(b) && calendars[0] != calendars[1])
    findings.differ(concat(name, " has the calendar ",
                           findings.contrast(quote(calendars[0]), quote(calendars[1]))));
}

/// Reports how the two are described differently. Returns whether their values can be compared.
bool compare_descriptions(const Both<const Mesh*>& meshes, const Both<const Samples*>& fields,
                          Findings& findings) {
  const FieldInfo& a = fields[0]->info();
  const FieldInfo& b = fields[1]->info();
  const std::string name = describe(meshes[0]->name_of(*fields[0]));
  const auto differ = [&](const char* verb, const std::string& first, const std::string& second) {
    findings.differ(concat(name, verb, findings.contrast(first, second)));
    return false;
  };
  if (a.components != b.components)
    return differ(" has ", counted(a.components, "component"), concat(b.components));
  if ((a.meaning == Meaning::text) != (b.meaning == Meaning::text))
    return differ(" has the meaning ", concat(a.meaning), concat(b.meaning));
  const bool are_placed =
      meshes[0]->is_placed && meshes[1]->is_placed && meshes[0]->kind == meshes[1]->kind;
  if (are_placed && (a.centering != b.centering || a.nodal != b.nodal))
    return differ(" is on ", describe_location(*meshes[0], a), describe_location(*meshes[1], b));
  if (a.name != b.name)
    findings.note(concat("the field is called ", findings.contrast(quote(a.name), quote(b.name))));
  if (a.type != b.type)
    findings.note(concat(name, " is ", findings.contrast(concat(a.type), concat(b.type))));
  if (!a.labels.dimensions.empty() && !b.labels.dimensions.empty() &&
      a.labels.dimensions != b.labels.dimensions)
    findings.note(concat(name, " has the dimensions ",
                         findings.contrast(describe_dimensions(a), describe_dimensions(b))));
  compare_units(a, b, name, findings);
  compare_attributes({&a.attributes, &b.attributes}, "attributes of " + name, findings);
  return a.meaning != Meaning::text;
}

/// The side whose values are closer to the truth.
int original_of(const Both<const Samples*>& fields) {
  const auto bound = [&](int side) { return std::ranges::max(fields[side]->info().tolerance); };
  return bound(1) < bound(0) ? 1 : 0;
}

/// `cells` is null, or else those of an unstructured mesh.
void measure_field(const Both<const Mesh*>& meshes, const Both<const Samples*>& fields,
                   const Cells* cells, Findings& findings,
                   const std::function<void(double)>& progress) {
  const int side = original_of(fields);
  const Mesh& mesh = *meshes[side];
  Samples original = *fields[side];
  for (std::size_t layer = 0; layer < original.layers.size() && !mesh.is_placed; ++layer)
    original.layers[layer].distance = fields[1 - side]->layers[layer].distance;
  Rules rules = rules_for({fields[side], fields[1 - side]},
                          {&findings.input(side), &findings.input(1 - side)});
  const std::optional<Recounted> dates = recounted(*fields[1 - side], original.info());
  if (dates) {
    rules.rounding = dates->rounding;
    rules.valid[1] = rules.valid[0];
  }
  const Samples& other = dates ? dates->samples : *fields[1 - side];
  if (!dates) rules.pointwise = joint_pointwise_bound(original.info(), other.info());
  const FieldPair pair{original, other, mesh.mask_of(original), rules};
  const std::vector<double> bounds = joint_bounds(original.info(), pair.other.info());
  Index3 patch{};
  for (int axis = 0; axis < 3; ++axis)
    patch[axis] = std::max(meshes[0]->patch[axis], meshes[1]->patch[axis]);
  Tally tally = tally_field(pair, bounds, patch, progress);
  const FieldInfo& info = original.info();
  if (mesh.is_part_of_mesh(info)) {
    tally.slopes = {};
  } else if (cells != nullptr && info.centering == Centering::point) {
    tally.slopes = slopes_in_cells(pair, *cells, *mesh.find(kPosition));
  }
  const int named = findings.naming_side(side);
  findings.add_field(*meshes[named], *fields[named], side, overall_bound(bounds, info.meaning),
                     rules.pointwise, tally);
}

void measure_fields(const MeshPair& pair, const Cells* cells, Findings& findings,
                    const std::function<void(double)>& progress) {
  const auto count = static_cast<double>(pair.fields.size());
  double done = 0;
  for (const Both<const Samples*>& fields : pair.fields) {
    measure_field(pair.meshes, fields, cells, findings,
                  [&](double part) { progress((done + part) / count); });
    ++done;
  }
}

/// Their geometries are transposed too, so only their coordinates can say where the samples are.
void compare_reordered(const MeshPair& pair, Findings& findings,
                       const std::function<void(double)>& progress) {
  for (Both<const Samples*> fields : pair.fields) {
    if (!compare_descriptions(pair.meshes, fields, findings) &&
        fields[0]->info().meaning != Meaning::text)
      continue;
    // The original stays as it is, beside its mask.
    const int moved = 1 - original_of(fields);
    const std::optional<Samples> turned = in_order_of(*fields[moved], fields[1 - moved]->info());
    if (!turned || !pair.has_coordinates) {
      findings.differ(concat(describe(pair.meshes[0]->name_of(*fields[0])),
                             " has its dimensions in another order: ",
                             findings.contrast(describe_dimensions(fields[0]->info()),
                                               describe_dimensions(fields[1]->info()))));
      continue;
    }
    fields[moved] = &*turned;
    if (compare_sizes({pair.meshes, {fields}}, findings))
      measure_field(pair.meshes, fields, nullptr, findings, progress);
  }
}

void reorder(Mesh& mesh, Centering centering, const std::vector<std::int64_t>& rows) {
  for (Samples& field : mesh.fields) {
    if (mesh.kind == kParticleKind || field.info().centering == centering)
      field = field.picked(rows);
  }
}

void compare_rows(const MeshPair& outline, Findings& findings,
                  const std::function<void(double)>& progress) {
  std::set<std::string> names;
  for (const Both<const Samples*>& fields : outline.fields) names.insert(fields[0]->name());
  // Without positions that go together there is no order. That has been reported.
  if (!names.contains(kPosition)) return;
  const auto is_paired = [&](const std::string& name) { return names.contains(name); };
  Both<Mesh> meshes{outline.meshes[0]->load(is_paired), outline.meshes[1]->load(is_paired)};
  MeshPair pair{{&meshes[0], &meshes[1]}, {}};
  for (const Both<const Samples*>& fields : outline.fields) {
    pair.fields.push_back({meshes[0].find(fields[0]->name()), meshes[1].find(fields[0]->name())});
    if (std::ranges::count(pair.fields.back(), nullptr) > 0)
      reject("cannot read ", describe(meshes[0].name_of(*fields[0])));
  }

  if (meshes[0].kind == kParticleKind) {
    const Both<std::int64_t> counts{pair.fields[0][0]->rows(), pair.fields[0][1]->rows()};
    if (counts[0] != counts[1]) {
      return findings.differ(
          concat(meshes[0].describe(), " has ",
                 findings.contrast(counted(counts[0], "particle"), concat(counts[1]))));
    }
    reorder(meshes[1], Centering::point, pair_particles(pair.fields));
    return measure_fields(pair, nullptr, findings, progress);
  }
  const std::optional<CellPairs> cells = pair_cells(pair.meshes, findings);
  if (!cells) return;
  for (int side = 0; side < 2 && !cells->are_in_order; ++side) {
    reorder(meshes[side], Centering::point, cells->points[side]);
    reorder(meshes[side], Centering::cell, cells->cells[side]);
  }
  measure_fields(pair, cells->are_in_order ? meshes[0].cells.get() : &cells->joined, findings,
                 progress);
}

}  // namespace

void compare_attributes(const Both<const Attributes*>& attributes, const std::string& what,
                        Findings& findings) {
  struct Named {
    std::string name;
  };
  std::vector<Named> changed;
  for (int side = 0; side < 2; ++side) {
    std::vector<Named> own;
    for (const auto& [name, value] : *attributes[side]) {
      const auto other = attributes[1 - side]->find(name);
      if (other == attributes[1 - side]->end()) {
        own.push_back({name});
      } else if (side == 0 && attribute_text(value) != attribute_text(other->second)) {
        changed.push_back({name});
      }
    }
    if (own.empty()) continue;
    findings.note(concat("only ", findings.name(side), " has these ", what, ": ", list_names(own)));
  }
  if (!changed.empty()) findings.note(concat("these ", what, " differ: ", list_names(changed)));
}

void compare_meshes(const MeshPair& pair, Findings& findings,
                    const std::function<void(double)>& progress) {
  const Mesh& first = *pair.meshes[0];
  compare_attributes({&first.attributes, &pair.meshes[1]->attributes},
                     "attributes of " + first.describe(), findings);
  const auto is_reordered = [](const Both<const Samples*>& fields) {
    return are_reordered(fields[0]->info(), fields[1]->info());
  };
  if (!first.has_rows() && std::ranges::any_of(pair.fields, is_reordered))
    return compare_reordered(pair, findings, progress);
  if (!first.has_rows() && !compare_geometry(pair, findings)) return;
  MeshPair comparable = pair;
  std::erase_if(comparable.fields, [&](const Both<const Samples*>& fields) {
    return !compare_descriptions(pair.meshes, fields, findings);
  });
  first.has_rows() ? compare_rows(comparable, findings, progress)
                   : measure_fields(comparable, nullptr, findings, progress);
}

}  // namespace wavepatch::measure
