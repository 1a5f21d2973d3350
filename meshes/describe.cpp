#include "meshes/describe.hpp"

#include "core/format/json.hpp"
#include "meshes/kinds.hpp"

namespace wavepatch {
namespace detail {
namespace {

MeshInfo describe_storage(const MeshRecord& mesh, Part& own) {
  MeshInfo info{mesh.name, mesh.kind};
  const auto add = [&](const std::vector<FieldInfo>& fields) {
    info.fields.insert(info.fields.end(), fields.begin(), fields.end());
  };
  for (const int number : mesh.arrays) {
    own.arrays[number].grid.name = mesh.name;
    add(own.arrays[number].grid.fields);
  }
  for (const int number : mesh.tables) {
    own.tables[number].info.name = mesh.name;
    add(own.tables[number].info.fields);
  }
  return info;
}

}  // namespace

StepInfo describe_step(const StepMetadata& step) {
  Part& own = *step.own;
  StepInfo info;
  info.step = step.step;
  info.time = step.time;
  info.attributes = step.attributes;
  info.order = own.order;
  info.layout = own.layout;
  for (const NamedFile& file : list_files(own)) {
    ++info.files;
    info.stored_bytes += file.record->size;
  }
  for (const MeshRecord& record : step.meshes) {
    if (record.kind == VariableKind::kName) {
      info.variables.push_back(parse_stored([&] { return VariableKind::describe(record, own); }));
      continue;
    }
    MeshInfo& mesh = info.meshes.emplace_back(describe_storage(record, own));
    mesh.is_readable = parse_stored([&] {
      return with_kind(record.kind,
                       [&]<class Kind>(Kind /*kind*/) { Kind::describe(record, own, mesh, info); });
    });
  }
  return info;
}

}  // namespace detail

void MeshInfo::require_readable() const {
  using namespace detail;
  if (is_readable) return;
  fail(ErrorKind::unsupported, "the mesh ", quote(name), " is of the kind ", quote(kind),
       ", which needs a newer wavepatch");
}

}  // namespace wavepatch
