#include <set>

#include "meshes/variable/kind.hpp"
#include "meshes/variable/patch.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/declaration.hpp"
#include "writer/declare/declare_field.hpp"
#include "writer/declare/merge.hpp"

namespace wavepatch::detail {
namespace {

/// Nothing unless this rank has all values in its memory.
std::optional<std::uint64_t> hash_if_whole(const OutputVariable& variable, const FieldInfo& info) {
  const Box all{{}, folded(variable.shape)};
  if (variable.boxes.size() != 1 || all.empty()) return std::nullopt;
  const OutputBox& given = variable.boxes[0];
  if (given.box != all || given.source) return std::nullopt;
  const std::size_t width = size_of(info.type);
  Bytes row(all.hi[0] * width);
  std::uint64_t hash = 0;
  for (const ConstView& view : checked_views(info, given.type, given.pointers, all, given.memory)) {
    for_each_index({{}, {1, all.hi[1], all.hi[2]}}, [&](const Index3& first) {
      const Box line{first, {all.hi[0], first[1] + 1, first[2] + 1}};
      copy_box(view, packed_view(row.data(), line, width), line, width);
      hash = checksum(row, hash);
    });
  }
  return hash;
}

/// Where several ranks have the same values, only those of the first are stored.
void drop_repeats(const Ranks& ranks, std::vector<OutputVariable>& variables) {
  Json mine = Json::array();
  for (const OutputVariable& variable : variables) {
    const FieldInfo info =
        declared_field(declare_field(variable.name, variable.type, variable.options)).info;
    if (const std::optional<std::uint64_t> hash = hash_if_whole(variable, info))
      mine.push_back({{"name", variable.name}, {"noun", "variable"}, {"values", hex(*hash)}});
  }
  const Json whole =
      Json::parse(text_of(merge_declarations(ranks, to_bytes({{"meshes", mine}}))))["meshes"];
  std::vector<double> first(whole.size(), -ranks.size());
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (std::ranges::count(mine, whole[i]) > 0) first[i] = -ranks.rank();
  }
  ranks.max(first);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (first[i] == -ranks.rank() || std::ranges::count(mine, whole[i]) == 0) continue;
    const std::string name = whole[i]["name"];
    std::ranges::find(variables, name, &OutputVariable::name)->boxes.clear();
  }
}

VariableInfo checked_info(const OutputVariable& variable) {
  const Json declared = declare_field(variable.name, variable.type, variable.options);
  VariableInfo info{declared_field(declared).info, variable.shape, variable.texts};
  check_variable(info);
  if (info.meaning == Meaning::text && !variable.boxes.empty()) reject("text has no boxes");
  return info;
}

MeshDeclaration declare_variable(const OutputVariable& variable, const WriteOptions& options) {
  const VariableInfo info = checked_info(variable);
  MeshDeclaration mesh{.name = variable.name, .kind = VariableKind::kName, .noun = "variable"};
  PartDeclaration& part =
      info.labels.step_dimension.empty() ? mesh.shared.emplace_back() : mesh.own;
  part.description["shape"] = variable.shape;
  if (info.meaning == Meaning::text || info.count() == 0) {
    part.description["field"] = field_to_json(info);
    part.description["texts"] = variable.texts;
    return mesh;
  }
  struct Kept {
    OutputGrid array;
    std::shared_ptr<const void> values;
  };
  const Index3 size = folded(variable.shape);
  const auto kept = std::make_shared<Kept>(
      Kept{{variable.name, {.points = size}, {static_cast<const OutputField&>(variable)}},
           variable.kept});
  part.arrays = {
      {&kept->array, patch_of_copies(kept->array.fields, variable_patch(size, options.patch))}};
  mesh.kept = kept;
  return mesh;
}

}  // namespace

void VariableKind::declare(const Ranks& ranks, const OutputStep& step, const WriteOptions& options,
                           MeshPlans& /*plans*/, std::vector<MeshDeclaration>& meshes) {
  std::uint64_t ranks_with_any = step.variables.empty() ? 0 : 1;
  ranks.sum({&ranks_with_any, 1});
  std::vector<OutputVariable> variables(step.variables.begin(), step.variables.end());
  std::set<std::string_view> names;
  for (const OutputVariable& variable : variables) {
    if (!names.insert(variable.name).second)
      reject("two variables are named ", quote(variable.name));
    in_context([&] { return concat("variable ", quote(variable.name)); },
               [&] { return checked_info(variable); });
  }
  if (ranks_with_any > 1) drop_repeats(ranks, variables);
  for (const OutputVariable& variable : variables)
    meshes.push_back(declare_variable(variable, options));
}

}  // namespace wavepatch::detail
