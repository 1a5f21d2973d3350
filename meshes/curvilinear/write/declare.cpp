#include <bit>
#include <cmath>

#include "core/codec/bound.hpp"
#include "meshes/curvilinear/description.hpp"
#include "meshes/curvilinear/kind.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/patch_size.hpp"
#include "writer/declare/declaration.hpp"
#include "writer/declare/declare_field.hpp"
#include "writer/declare/declared_meshes.hpp"

namespace wavepatch::detail {
namespace {

constexpr const char* kCurvilinearNoun = "curvilinear mesh";
/// A smaller mesh is decoded whole in about the time of a first picture.
constexpr std::int64_t kFewestPointsForFaces = 1 << 22;

std::string describe_block_named(const std::string& name) {
  return name.empty() ? "its block" : concat("block ", quote(name));
}

/// What the ranks must agree on. Blocks are listed as "meshes", which are merged by name.
Json outline_of_blocks(const OutputCurvilinear& mesh, const Index3& patch_option) {
  Json json{{"name", mesh.name},
            {"noun", kCurvilinearNoun},
            {"meshes", Json::array()},
            {"fields", Json::array()}};
  std::set<std::string_view> names;
  std::map<std::string, Json> fields;
  for (const OutputGrid& block : mesh.blocks) {
    if (!names.insert(block.name).second) reject("two blocks are named ", quote(block.name));
    const Index3& points = block.geometry.points;
    check_grid({block.name, {.points = points}, choose_patch(points, patch_option), {}});
    json["meshes"].push_back({{"name", block.name}, {"noun", "block"}, {"points", points}});
    for (const OutputField& field : block.fields) {
      Json shape = declare_field(field.name, field.type, field.options);
      shape = {{"name", field.name},
               {"type", shape["type"]},
               {"components", shape["components"]},
               {"centering", shape["centering"]},
               {"fill", shape["fill"]}};
      const auto [known, is_new] = fields.emplace(field.name, shape);
      if (is_new) json["fields"].push_back(shape);
      if (known->second == shape) continue;
      reject("its blocks disagree on the type, the components, the centering or the fill value of ",
             describe_field({}, field.name));
    }
    if (std::ranges::count(block.fields, kPosition, &OutputField::name) > 0)
      json["meshes"].back()["has_position"] = true;
  }
  return json;
}

void check_finite_positions(const std::vector<ConstView>& views, Type type, const Box& box,
                            const Index3& points) {
  with_float(type, [&]<class T>(T /*zero*/) {
    for_each_index({box.lo, {box.lo[0] + 1, box.hi[1], box.hi[2]}}, [&](Index3 point) {
      for (std::size_t axis = 0; axis < views.size(); ++axis) {
        const std::byte* next = views[axis].at({box.lo[0], point[1], point[2]});
        for (point[0] = box.lo[0]; point[0] < box.hi[0]; ++point[0]) {
          const T value = load<T>(std::exchange(next, next + views[axis].strides[0]));
          if (std::isfinite(value)) continue;
          Index3 cell = point;
          for (int a = 0; a < 3; ++a)
            cell[a] = std::max<std::int64_t>(std::min(cell[a], points[a] - 2), 0);
          reject("cell (", cell[0], ", ", cell[1], ", ", cell[2], "): point (", point[0], ", ",
                 point[1], ", ", point[2], ") has ", "xyz"[axis], " = ", value,
                 "; coordinates must be finite");
        }
      }
    });
  });
}

/// Boxes in memory are checked at once, and others when their samples come.
OutputField checked_positions(OutputField field, const Index3& points, const std::string& place) {
  const FieldInfo info = declared_field(declare_field(field.name, field.type, field.options)).info;
  check_position(info, "a block");
  field.options.allow_gaps = false;
  // The levels of zfp are filtered, and would not meet those of the next block.
  if (field.options.codec == Codec::zfp) field.options.codec = Codec::interp;
  for (OutputBox& given : field.boxes) {
    if (given.box.empty() || !Box{{}, points}.contains(given.box)) continue;
    if (!given.source) {
      check_finite_positions(
          checked_views(info, given.type, given.pointers, given.box, given.memory), info.type,
          given.box, points);
      continue;
    }
    given.source = [source = given.source, info, points, place](const Box& box, void* out) {
      source(box, out);
      in_context([&] { return place; },
                 [&] {
                   check_finite_positions(
                       checked_views(info, info.type, {out}, box, {.planar = true}), info.type, box,
                       points);
                 });
    };
  }
  return field;
}

/// The last layer of points along `axis`, with the point fields.
OutputGrid face_of(const OutputGrid& block, int axis) {
  Index3 shift{};
  shift[axis] = 1 - block.geometry.points[axis];
  OutputGrid face{block.name, {.points = block.geometry.points}};
  face.geometry.points[axis] = 1;
  for (const OutputField& field : block.fields) {
    if (field.options.centering != Centering::point) continue;
    OutputField& layer = face.add_field(field.name, field.type, field.options);
    if (const StoredSamples* stored = field.options.stored.get()) {
      const bool has_face = stored->is_whole && stored->keeps_patch && stored->faces[axis];
      layer.options.stored = has_face ? stored->faces[axis] : stored->part_moved(shift);
    }
    for (OutputBox given : field.boxes) {
      if (given.box.empty() || given.box.hi[axis] != block.geometry.points[axis]) continue;
      given.memory.array = shifted(given.memory.array.value_or(given.box), shift);
      given.box = shifted(given.box, shift);
      given.box.lo[axis] = 0;
      if (given.source) {
        given.source = [source = given.source, shift](const Box& box, void* out) {
          source(shifted(box, negated(shift)), out);
        };
      }
      layer.boxes.push_back(std::move(given));
    }
  }
  return face;
}

/// The last point of most blocks with 2^k + 1 points is on the coarse levels anyway.
std::array<bool, 3> faces_to_store(const Index3& points, std::int64_t of_mesh) {
  std::array<bool, 3> faces{};
  const bool is_solid = std::ranges::min(points) > 1;
  for (int axis = 0; axis < 3; ++axis) {
    faces[axis] = of_mesh >= kFewestPointsForFaces && is_solid && points[axis] > 16 &&
                  (points[axis] - 1) % 8 != 0;
  }
  return faces;
}

MeshDeclaration declare_blocks(const Json& outline, const OutputCurvilinear& given, int rank,
                               const Index3& patch_option) {
  const auto arrays = std::make_shared<std::deque<OutputGrid>>();
  MeshDeclaration mesh{.name = given.name,
                       .kind = CurvilinearKind::kName,
                       .noun = kCurvilinearNoun,
                       .attributes = given.attributes,
                       .shared = {PartDeclaration()},
                       .kept = arrays};
  std::map<std::string, const OutputGrid*> own_blocks;
  for (const OutputGrid& block : given.blocks) own_blocks[block.name] = &block;
  std::int64_t all_points = 0;
  for (const Json& block : outline["meshes"]) all_points += volume(block["points"].get<Index3>());
  if (all_points == 0) reject("it has no block");

  for (const Json& block : outline["meshes"]) {
    const std::string name = block["name"];
    const Index3 points = block["points"];
    if (!block.contains("has_position"))
      reject(describe_block_named(name), " has no field ", quote(kPosition));
    OutputGrid& fields = arrays->emplace_back(OutputGrid{name, {.points = points}});
    OutputGrid& positions = arrays->emplace_back(fields);
    std::string place = concat("on rank ", rank, ": ", describe_block_named(name));
    const OutputGrid* own = own_blocks[name];
    for (std::size_t f = 0; own != nullptr && f < own->fields.size(); ++f) {
      const OutputField& field = own->fields[f];
      const auto check = [&] { return checked_positions(field, points, place); };
      field.name == kPosition ? positions.fields.push_back(in_context([&] { return place; }, check))
                              : fields.fields.push_back(field);
    }
    const Index3 patch = patch_of_copies(positions.fields, choose_patch(points, patch_option));
    mesh.own.arrays.push_back({&fields, patch});
    mesh.shared[0].arrays.push_back({&positions, patch});
    const std::array<bool, 3> faces = faces_to_store(points, all_points);
    for (int axis = 0; axis < 3; ++axis) {
      if (!faces[axis]) continue;
      mesh.own.arrays.push_back({&arrays->emplace_back(face_of(fields, axis)), patch});
      mesh.shared[0].arrays.push_back({&arrays->emplace_back(face_of(positions, axis)), patch});
    }
    mesh.shared[0].description["blocks"].push_back(describe_block(name, faces));
  }
  return mesh;
}

}  // namespace

void CurvilinearKind::declare(const Ranks& ranks, const OutputStep& step,
                              const WriteOptions& options, MeshPlans& /*plans*/,
                              std::vector<MeshDeclaration>& meshes) {
  for_each_declared_mesh(
      ranks, step.curvilinear, kName,
      [&](const OutputCurvilinear& mesh) { return outline_of_blocks(mesh, options.patch); },
      [&](const Json& outline, const OutputCurvilinear& own) {
        meshes.push_back(declare_blocks(outline, own, ranks.rank(), options.patch));
      });
}

}  // namespace wavepatch::detail
