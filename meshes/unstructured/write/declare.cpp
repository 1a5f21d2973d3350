#include "meshes/unstructured/kind.hpp"
#include "meshes/unstructured/write/mesh_copy.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/parallel.hpp"
#include "wavepatch/support/stopwatch.hpp"
#include "writer/declare/declare_field.hpp"
#include "writer/declare/declared_meshes.hpp"

namespace wavepatch::detail {
namespace {

constexpr const char* kUnstructuredNoun = "unstructured mesh";
/// Meshes may take turns, but names that keep changing must not fill the memory.
constexpr int kMostIdleSteps = 8;

/// What a rank keeps of a mesh. Each part comes with a hash of what it was made of.
struct KeptMesh {
  std::optional<std::uint64_t> cell_hash;
  MeshPlan plan;
  /// The hash of the positions by which the plan joined points.
  std::uint64_t joined_at = 0;
  std::optional<std::uint64_t> position_hash;
  PartDeclaration positions;
  CopiedParts copied;
  /// The steps since the last that had it.
  int idle = 0;
};
using KeptMeshes = std::map<std::string, KeptMesh>;

/// What the ranks must agree on. Pieces without points or cells say nothing of their ids.
Json outline_of_mesh(const OutputUnstructured& mesh) {
  Json json{{"name", mesh.name}, {"noun", kUnstructuredNoun}, {"fields", Json::array()}};
  for (const OutputTableField& field : mesh.fields) {
    in_context([&] { return describe_field({}, field.name); },
               [&] {
                 if (std::ranges::count(mesh.fields, field.name, &OutputTableField::name) > 1)
                   reject("it is added twice");
                 json["fields"].push_back(declare_field(field.name, field.type, field.options));
               });
  }
  if (mesh.pieces.empty() && are_all_stored(mesh.fields)) json["is_copy"] = true;
  const auto state = [&](const char* what, const Json& value) {
    if (json.emplace(what, value).first.value() != value)
      reject("its pieces disagree on ", quote(what));
  };
  const auto id_name = [](const IntegerArray& ids, const std::string& name) {
    check_name(name, "the ids");
    if (ids.count > 0 && name.empty()) reject("its ids need a name");
    return ids.count > 0 ? Json(name) : Json(false);
  };
  for (const OutputPiece& piece : mesh.pieces) {
    if (piece.points == 0) continue;
    state("is_poly_data", mesh.is_poly_data);
    state("point_ids", id_name(piece.point_ids, mesh.point_id_name));
    state("point_numbers", piece.point_numbers.count > 0);
    if (piece.connectivity.count == 0 && piece.cell_types.count == 0) continue;
    state("cell_ids", id_name(piece.cell_ids, mesh.cell_id_name));
    state("cell_numbers", piece.cell_numbers.count > 0);
  }
  return json;
}

/// One mesh of one step on its way to a declaration. All is collective.
class MeshEncoder {
 public:
  MeshEncoder(const Ranks& ranks, const Json& outline, const OutputUnstructured& given,
              const WriteOptions& options, KeptMesh& kept)
      : ranks_(ranks),
        outline_(outline),
        given_(given),
        threads_(threads_or_all(options.threads)),
        kept_(kept) {}

  MeshDeclaration run() {
    on_this_rank([&] { take_fields(); });
    GivenField::Survey positions;
    on_this_rank([&] {
      positions = fields_[0].survey();
      // This finds the cell, unless only ghosts are concerned.
      if (!positions.is_finite) std::ignore = join_pieces(given_, fields_[0]);
    });
    update_plan(positions.hash);

    Stopwatch stopwatch;
    update_positions(positions.hash);
    std::vector<FieldToEncode> others;
    std::vector<GivenField*> on_points;
    for (std::size_t f = 1; f < fields_.size(); ++f) {
      others.push_back({&fields_[f], bounds_[f], mask_for(fields_[f])});
      if (fields_[f].info().centering == Centering::point) on_points.push_back(&fields_[f]);
    }
    import_values(ranks_, kept_.plan.traffic, on_points);
    MeshDeclaration mesh{.name = given_.name,
                         .kind = UnstructuredKind::kName,
                         .noun = kUnstructuredNoun,
                         .attributes = given_.attributes,
                         .own = part_of(encode_fields(ranks_, kept_.plan, others, threads_)),
                         .shared = {kept_.plan.cells, kept_.positions}};
    mesh.encoding_seconds = stopwatch.lap();
    return mesh;
  }

 private:
  void on_this_rank(const std::function<void()>& work) const {
    ranks_.all_do([&] { in_context([&] { return concat("on rank ", ranks_.rank()); }, work); });
  }

  /// The position comes first. A mesh of which no rank has anything needs none.
  void take_fields() {
    const std::array<std::int64_t, 2> counts = count_samples(given_);
    std::vector<DeclaredField> declared;
    for (const Json& field : outline_["fields"]) declared.push_back(declared_field(field));
    const auto is_position = [](const DeclaredField& field) {
      return field.info.name == kPosition;
    };
    if (std::stable_partition(declared.begin(), declared.end(), is_position) == declared.begin()) {
      if (counts[0] > 0) reject("it has no field ", quote(kPosition));
      declared.insert(declared.begin(),
                      declared_field(declare_field(kPosition, Type::float32, {.components = 3})));
    }
    check_position(declared[0].info, "the mesh");
    for (const DeclaredField& field : declared) {
      const auto given = std::ranges::find(given_.fields, field.info.name, &OutputTableField::name);
      fields_.emplace_back(field.info, given != given_.fields.end() ? &*given : nullptr,
                           counts[static_cast<int>(field.info.centering)]);
      bounds_.push_back(shapes_cells(field.info) ? ErrorBound() : field.bound);
    }
  }

  [[nodiscard]] const GivenField* mask_for(const GivenField& field) const {
    const auto mask = std::ranges::find_if(fields_, [&](const GivenField& other) {
      return is_mask(other.info()) && other.info().centering == field.info().centering;
    });
    return mask == fields_.end() || &*mask == &field ? nullptr : &*mask;
  }

  void update_plan(std::uint64_t of_positions) {
    Json stated = outline_;
    stated.erase("fields");
    const std::uint64_t hash = checksum(to_bytes(stated), hash_pieces(given_));
    if (!ranks_.any(kept_.cell_hash != hash) && !have_points_parted(of_positions)) return;
    kept_ = {};
    const auto id_name = [&](const char* what) {
      const Json name = outline_.value(what, Json());
      return name.is_string() ? name.get<std::string>() : "";
    };
    MeshOutline outline{.info = {},
                        .pieces = given_.pieces.size(),
                        .has_point_numbers = outline_.value("point_numbers", false),
                        .has_cell_numbers = outline_.value("cell_numbers", false)};
    outline.info.is_poly_data = outline_.value("is_poly_data", false);
    outline.info.point_id_name = id_name("point_ids");
    outline.info.cell_id_name = id_name("cell_ids");
    ranks_.sum({&outline.pieces, 1});
    LocalMesh local;
    on_this_rank([&] { local = join_pieces(given_, fields_[0]); });
    kept_.plan = plan_mesh(ranks_, std::move(local), outline, threads_);
    kept_.cell_hash = hash;
    kept_.joined_at = of_positions;
  }

  bool have_points_parted(std::uint64_t of_positions) {
    const MeshPlan& plan = kept_.plan;
    return ranks_.any(kept_.joined_at != of_positions) &&
           ranks_.any(have_copies_moved_off(ranks_, plan.traffic, plan.copies, fields_[0]));
  }

  void update_positions(std::uint64_t of_values) {
    Json declared = field_to_json(fields_[0].info());
    declared["bound"] = {bounds_[0].absolute, bounds_[0].relative, bounds_[0].pointwise,
                         fields_[0].info().tolerance, fields_[0].info().pointwise_tolerance};
    const std::uint64_t hash = checksum(to_bytes(declared), of_values);
    if (!ranks_.any(kept_.position_hash != hash)) return;
    kept_.position_hash.reset();
    kept_.positions = {};
    import_values(ranks_, kept_.plan.traffic, std::array{fields_.data()});
    const FieldToEncode position{fields_.data(), bounds_[0]};
    PartDeclaration part = part_of(encode_fields(ranks_, kept_.plan, {&position, 1}, threads_));

    const EncodedStream& exact = (*part.chunk_lists[0].streams)[0];
    Bytes summaries;
    for (std::size_t c = 0; c < kept_.plan.summaries.size(); ++c) {
      ChunkSummary summary = kept_.plan.summaries[c];
      summary.box[2] = {0, 0};
      std::copy_n(&exact.ranges[c * exact.ranges_per_chunk], fields_[0].info().components,
                  summary.box.begin());
      put_summary(summaries, summary);
    }
    const auto list = std::make_shared<EncodedChunks>(1);
    if (!summaries.empty()) (*list)[0].add(summaries);
    part.chunk_lists.push_back({list, 0, false});
    kept_.positions = std::move(part);
    kept_.position_hash = hash;
  }

  [[nodiscard]] PartDeclaration part_of(EncodedFields encoded) const {
    const Json& counts = kept_.plan.cells.description;
    std::array<std::uint64_t, 2> samples{counts["points"], 0};
    for (const Json& count : counts["cells"]) samples[1] += count.get<std::uint64_t>();
    PartDeclaration part{{{"fields", Json::array()}}};
    for (const FieldInfo& field : encoded.fields) {
      part.description["fields"].push_back(stored_field_to_json(field));
      encoded.lists[0].raw_bytes +=
          samples[static_cast<int>(field.centering)] * field.components * size_of(field.type);
    }
    part.chunk_lists = std::move(encoded.lists);
    return part;
  }

  const Ranks& ranks_;
  const Json& outline_;
  const OutputUnstructured& given_;
  int threads_;
  KeptMesh& kept_;
  std::vector<GivenField> fields_;
  std::vector<ErrorBound> bounds_;
};

/// The position comes first.
std::vector<CopiedField> copied_fields(const Json& outline, const OutputUnstructured& given) {
  if (!given.pieces.empty() || !are_all_stored(given.fields) ||
      given.fields.size() != outline["fields"].size())
    reject("it is a copy, so every rank gives its fields, and none gives pieces");
  std::vector<CopiedField> fields;
  for (const Json& entry : outline["fields"]) {
    DeclaredField declared = declared_field(entry);
    if (shapes_cells(declared.info)) declared.bound = {};
    const auto field = std::ranges::find(given.fields, declared.info.name, &OutputTableField::name);
    fields.insert(field->name == kPosition ? fields.begin() : fields.end(),
                  {std::move(declared), field->options.stored});
  }
  const StoredSamples& first = *fields[0].stored;
  if (fields[0].declared.info.name != kPosition || first.info.name != kPosition)
    reject("it has no field ", quote(kPosition));
  for (const CopiedField& field : fields) {
    const FieldInfo& info = field.declared.info;
    const StoredSamples& stored = *field.stored;
    if (stored.shared.empty() || stored.info.type != info.type ||
        stored.info.components != info.components || stored.info.centering != info.centering ||
        &stored.shared[kCellPart]->part() != &first.shared[kCellPart]->part())
      reject(describe_field({}, info.name), " is not one of the stored mesh that is copied");
  }
  return fields;
}

MeshDeclaration declare_copy(const Ranks& ranks, const Json& outline,
                             const OutputUnstructured& given, const WriteOptions& options,
                             KeptMesh& kept) {
  MeshDeclaration mesh{.name = given.name,
                       .kind = UnstructuredKind::kName,
                       .noun = kUnstructuredNoun,
                       .attributes = given.attributes};
  copy_mesh(ranks, copied_fields(outline, given), threads_or_all(options.threads), kept.copied,
            mesh);
  return mesh;
}

}  // namespace

void UnstructuredKind::declare(const Ranks& ranks, const OutputStep& step,
                               const WriteOptions& options, MeshPlans& plans,
                               std::vector<MeshDeclaration>& meshes) {
  std::any& slot = plans.by_kind[kName];
  auto& kept = slot.has_value() ? std::any_cast<KeptMeshes&>(slot) : slot.emplace<KeptMeshes>();
  for (auto& entry : kept) ++entry.second.idle;
  std::erase_if(kept, [](const auto& entry) { return entry.second.idle > kMostIdleSteps; });
  for_each_declared_mesh(
      ranks, step.unstructured, kName, outline_of_mesh,
      [&](const Json& outline, const OutputUnstructured& own) {
        KeptMesh& its = kept[own.name];
        its.idle = 0;
        ranks.together([&] {
          meshes.push_back(outline.contains("is_copy")
                               ? declare_copy(ranks, outline, own, options, its)
                               : MeshEncoder(ranks, outline, own, options, its).run());
        });
      });
}

}  // namespace wavepatch::detail
