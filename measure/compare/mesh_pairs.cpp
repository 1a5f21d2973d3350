#include "measure/compare/mesh_pairs.hpp"

#include "measure/compare/geometry.hpp"
#include "measure/compare/labels.hpp"
#include "measure/errors/decoder.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::measure {
namespace {

using namespace detail;

/// What finds a partner as a whole: one field of a grid or of a block without positions, or any
/// other mesh.
struct Unit {
  const Mesh* mesh;
  std::vector<const Samples*> fields;

  /// Those that are more than a part of the mesh.
  [[nodiscard]] std::vector<const Samples*> data() const {
    std::vector<const Samples*> own = fields;
    std::erase_if(own, [&](const Samples* field) { return mesh->is_part_of_mesh(field->info()); });
    return own;
  }
};

bool goes_by_field(const Mesh& mesh) {
  return mesh.kind == kGridKind ||
         (mesh.kind == kCurvilinearKind && mesh.find(kPosition) == nullptr);
}

std::vector<Unit> units_of(const Offer& offer) {
  std::vector<Unit> units;
  for (const Mesh& mesh : offer.meshes) {
    const auto is_wanted = [&](const Samples& field) { return offer.is_wanted(field.name()); };
    // No field has an empty name, so that is wanted only if everything is.
    if (std::ranges::none_of(mesh.fields, is_wanted) && !offer.is_wanted("")) continue;
    if (!goes_by_field(mesh) || mesh.fields.empty()) units.push_back({&mesh, {}});
    for (const Samples& field : mesh.fields) {
      if (!is_wanted(field) && !mesh.is_part_of_mesh(field.info())) continue;
      if (goes_by_field(mesh)) units.push_back({&mesh, {}});
      units.back().fields.push_back(&field);
    }
  }
  return units;
}

/// A NetCDF file that is made of several grids has a group for each.
bool are_namesakes(const Both<const Mesh*>& meshes, const Both<const Samples*>& fields) {
  for (int side = 0; side < 2; ++side) {
    const Mesh& mesh = *meshes[side];
    if (mesh.kind != kVariableKind && fields[side]->info().labels.dimensions.empty() &&
        fields[1 - side]->name() == concat(mesh.name, '/', fields[side]->name()))
      return true;
  }
  return fields[0]->name() == fields[1]->name();
}

bool share_a_field(const Unit& first, const Unit& second) {
  return std::ranges::any_of(first.fields, [&](const Samples* field) {
    return !first.mesh->is_position(field->info()) &&
           std::ranges::any_of(second.fields, [&](const Samples* other) {
             return are_namesakes({first.mesh, second.mesh}, {field, other});
           });
  });
}

bool is_array(const Mesh& mesh) {
  return !mesh.has_rows() && mesh.kind != kAmrKind;
}

bool is_coordinate(const Unit& unit) {
  return unit.fields.size() == 1 && unit.fields[0]->info().labels.is_coordinate;
}

class Matchmaker {
 public:
  Matchmaker(const Both<Offer>& offers, Findings& findings)
      : offers_(offers), findings_(findings), left_{units_of(offers[0]), units_of(offers[1])} {}

  /// A wrong pair can do no harm, since its meshes and values are then compared.
  std::vector<MeshPair> run() {
    const auto are_one_kind = [](const Unit& a, const Unit& b) {
      return a.mesh->kind == b.mesh->kind;
    };
    pair_where([&](const Unit& a, const Unit& b) {
      return are_one_kind(a, b) && a.mesh->name == b.mesh->name && a.mesh->block == b.mesh->block &&
             (!goes_by_field(*a.mesh) || share_a_field(a, b) ||
              (a.fields.empty() && b.fields.empty()));
    });
    pair_where(
        [&](const Unit& a, const Unit& b) { return are_one_kind(a, b) && share_a_field(a, b); });
    pair_where([&](const Unit& a, const Unit& b) {
      return is_array(*a.mesh) && is_array(*b.mesh) && share_a_field(a, b);
    });
    pair_where([&](const Unit& a, const Unit& b) {
      return are_one_kind(a, b) && !goes_by_field(*a.mesh) && a.mesh->kind != kVariableKind;
    });
    if (has_made_up_name() && pairs_.empty()) {
      const auto is_one_array = [](const Unit& unit) {
        return is_array(*unit.mesh) && unit.data().size() == 1 && !is_coordinate(unit);
      };
      if (std::ranges::count_if(left_[0], is_one_array) == 1 &&
          std::ranges::count_if(left_[1], is_one_array) == 1)
        pair_where(
            [&](const Unit& a, const Unit& b) { return is_one_array(a) && is_one_array(b); });
    }
    for (int side = 0; side < 2; ++side) {
      for (const Unit& unit : left_[side]) report_unpaired(side, unit);
    }
    return pairs_;
  }

 private:
  [[nodiscard]] bool has_made_up_name() const {
    return offers_[0].is_one_array || offers_[1].is_one_array;
  }

  void pair_where(const std::function<bool(const Unit&, const Unit&)>& fit) {
    std::erase_if(left_[0], [&](const Unit& first) {
      const auto second =
          std::ranges::find_if(left_[1], [&](const Unit& other) { return fit(first, other); });
      if (second == left_[1].end()) return false;
      pair_fields({first, *second});
      left_[1].erase(second);
      return true;
    });
  }

  void pair_fields(Both<Unit> units) {
    MeshPair& pair = pairs_.emplace_back(MeshPair{{units[0].mesh, units[1].mesh}, {}});
    std::erase_if(units[0].fields, [&](const Samples* field) {
      const auto same = std::ranges::find_if(units[1].fields, [&](const Samples* other) {
        return are_namesakes(pair.meshes, {field, other});
      });
      if (same == units[1].fields.end()) return false;
      pair.fields.push_back({field, *same});
      units[1].fields.erase(same);
      return true;
    });
    if (has_made_up_name() && pair.fields.empty() && units[0].data().size() == 1 &&
        units[1].data().size() == 1) {
      pair.fields.push_back({units[0].data()[0], units[1].data()[0]});
      for (int side = 0; side < 2; ++side) std::erase(units[side].fields, pair.fields[0][side]);
    }
    for (int side = 0; side < 2; ++side) {
      const Mesh& mesh = *units[side].mesh;
      for (const Samples* field : units[side].fields) {
        if (mesh.is_position(field->info()) && !units[1 - side].mesh->is_placed) continue;
        report_missing(side, describe(mesh.name_of(*field)), is_in_geometry(side, field->info()));
      }
    }
  }

  /// A file that is made of a grid has its axes, its time and its step's number as variables, and
  /// the grid itself has them in other ways.
  [[nodiscard]] bool is_kept_otherwise(int side, const Unit& unit) const {
    if (unit.mesh->kind != kVariableKind || unit.mesh->shape.size() > 1 || !is_coordinate(unit) ||
        unit.fields[0]->count() == 0)
      return false;
    const std::vector<double> values = decode_rows(*unit.fields[0])[0].high;
    const Offer& other = offers_[1 - side];
    if (unit.mesh->shape.empty()) {
      const std::string& name = unit.mesh->name;
      return (name == unit.fields[0]->info().labels.step_dimension && other.time == values[0]) ||
             (name == "step" && other.number && static_cast<double>(*other.number) == values[0]);
    }
    return std::ranges::any_of(pairs_, [&](const MeshPair& pair) {
      const Mesh& grid = *pair.meshes[1 - side];
      return grid.kind == kGridKind && !pair.fields.empty() &&
             std::ranges::count(pair.fields[0][side]->info().labels.dimensions, unit.mesh->name) >
                 0 &&
             is_axis_of(grid.geometry, values);
    });
  }

  /// An unlabelled step has a geometry and a time in place of coordinates, and those are compared.
  [[nodiscard]] bool is_in_geometry(int side, const FieldInfo& array) const {
    const std::vector<std::string>& names = array.labels.dimensions;
    // In a file with groups, no field need name the numbers of the steps as its coordinate.
    const bool counts_steps = names.empty() && !array.labels.step_dimension.empty() &&
                              ('/' + array.name).ends_with("/step");
    if (!(array.labels.is_coordinate || counts_steps) || offers_[1 - side].is_labelled)
      return false;
    if (names.empty() && text_of(array, "units").empty()) return true;
    return std::ranges::any_of(pairs_, [&](const MeshPair& pair) {
      const Mesh& other = *pair.meshes[1 - side];
      const auto spans = [&](const Both<const Samples*>& fields) {
        return lies_along(array, fields[side]->info());
      };
      return other.is_placed && std::ranges::any_of(pair.fields, spans) &&
             (other.kind == kCurvilinearKind || (other.kind == kGridKind && names.size() < 2));
    });
  }

  void report_unpaired(int side, const Unit& unit) {
    if (is_kept_otherwise(side, unit)) return;
    const Mesh& mesh = *unit.mesh;
    const bool is_field = is_array(mesh) && unit.fields.size() == 1;
    report_missing(side, is_field ? describe(mesh.name_of(*unit.fields[0])) : mesh.describe(),
                   is_field && is_in_geometry(side, unit.fields[0]->info()));
  }

  void report_missing(int side, const std::string& what, bool is_harmless) {
    const std::string text = concat("only ", findings_.name(side), " has ", what);
    is_harmless ? findings_.note(text) : findings_.differ(text);
  }

  const Both<Offer>& offers_;
  Findings& findings_;
  Both<std::vector<Unit>> left_;
  std::vector<MeshPair> pairs_;
};

}  // namespace

std::vector<MeshPair> pair_meshes(const Both<Offer>& offers, Findings& findings) {
  return Matchmaker(offers, findings).run();
}

}  // namespace wavepatch::measure
