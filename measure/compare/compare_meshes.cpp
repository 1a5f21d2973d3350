#include "measure/compare/compare_meshes.hpp"

#include <set>

#include "measure/compare/cell_pairs.hpp"
#include "measure/compare/geometry.hpp"
#include "measure/compare/row_pairs.hpp"
#include "measure/errors/whole_fields.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/attributes.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

std::string describe_location(const Mesh& mesh, const FieldInfo& field) {
  return mesh.kind == kAmrKind ? describe_centering(field.nodal, mesh.amr.dimensions)
                               : concat(field.centering, 's');
}

/// Programs spell the date in "days since 1950-1-1 00:00:00" in several ways.
std::string in_one_spelling(const std::string& units) {
  const std::size_t since = units.find(" since ");
  if (since == std::string::npos) return units;
  std::string spelt = units.substr(0, since);
  std::string number;
  for (const char c : units.substr(since) + ' ') {
    if (c >= '0' && c <= '9') {
      number += c;
    } else if (!number.empty()) {
      spelt += ' ' + number.substr(std::min(number.find_first_not_of('0'), number.size() - 1));
      number.clear();
    }
  }
  while (spelt.ends_with(" 0")) spelt.resize(spelt.size() - 2);
  return spelt;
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
  for (const char* attribute : {"units", "calendar"}) {
    const Both<const std::string*> texts{text_attribute(a.attributes, attribute),
                                         text_attribute(b.attributes, attribute)};
    if (texts[0] == nullptr || texts[1] == nullptr ||
        in_one_spelling(*texts[0]) == in_one_spelling(*texts[1]))
      continue;
    differ(" has the ", concat(attribute, ' ', quote(*texts[0])), quote(*texts[1]));
  }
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
  const FieldPair pair{original, *fields[1 - side], mesh.mask_of(original)};
  const std::vector<double> bounds = joint_bounds(fields);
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
                     tally);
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
  if (!first.has_rows() && !compare_geometry(pair, findings)) return;
  MeshPair comparable = pair;
  std::erase_if(comparable.fields, [&](const Both<const Samples*>& fields) {
    return !compare_descriptions(pair.meshes, fields, findings);
  });
  first.has_rows() ? compare_rows(comparable, findings, progress)
                   : measure_fields(comparable, nullptr, findings, progress);
}

}  // namespace wavepatch::measure
