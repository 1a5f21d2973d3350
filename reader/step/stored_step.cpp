#include "reader/step/stored_step.hpp"

#include "core/format/line_ends.hpp"
#include "meshes/describe.hpp"
#include "wavepatch/support/checksum.hpp"

namespace wavepatch::detail {
namespace {

/// Steps that are open at the same time have one copy of it, with the indexes that were read.
std::shared_ptr<const StoredPart> open_shared(const std::shared_ptr<ReadContext>& context,
                                              const SharedReference& reference) {
  const std::pair key(reference.folder, reference.checksum.value());
  const auto lock = context->storage.source().outages.lock(context->shared_parts_mutex);
  std::erase_if(context->shared_parts, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const StoredPart> stored = context->shared_parts[key].lock();
  if (stored) return stored;
  const std::string name = reference.metadata_file();
  Bytes text = context->storage.read_whole(name);
  const auto part = examining(context->storage, name,
                              [&] { return parse_shared_part(reference, std::move(text)); });
  stored = std::make_shared<StoredPart>(context, part, reference.directory());
  context->shared_parts[key] = stored;
  return stored;
}

}  // namespace

StoredStep::StoredStep(const std::shared_ptr<ReadContext>& context, const StepRecord& record)
    : record_(record) {
  const std::string name = concat(record.directory(), '/', kStepMetadataName);
  const Bytes text = json_as_written(context->storage.read_whole(name));
  metadata_ = examining(context->storage, name, [&] {
    expect(checksum(text) == record.metadata_checksum,
           "it does not match its checksum, or it belongs to another step");
    return parse_step_metadata(text);
  });
  for_each_shared(metadata_, [&](SharedReference& reference) {
    reference.part = (shared_[reference.folder] = open_shared(context, reference))->part_pointer();
  });
  info_ = examining(context->storage, name, [&] { return describe_step(metadata_); });
  own_ = std::make_shared<StoredPart>(context, metadata_.own, record.directory());
}

std::size_t StoredStep::find_mesh(std::string_view kind, std::string_view name) const {
  std::vector<MeshInfo> of_kind;
  std::size_t last = 0;
  for (std::size_t place = 0; place < info_.meshes.size(); ++place) {
    if (info_.meshes[place].kind != kind) continue;
    if (info_.meshes[place].name == name) return place;
    of_kind.push_back({info_.meshes[last = place].name, {}});
  }
  if (name.empty() && of_kind.size() == 1) return last;
  if (name.empty() && !of_kind.empty())
    reject("step ", info_.step, " has several ", kind,
           " meshes, so name one: ", list_names(of_kind));
  refuse_unreadable([&](const MeshInfo& mesh) { return mesh.name == name; });
  fail(ErrorKind::not_found, "step ", info_.step, " has no ", kind, " mesh",
       of_kind.empty() ? "" : concat(' ', quote(name), ", only ", list_names(of_kind)));
}

void StoredStep::refuse_unreadable(const std::function<bool(const MeshInfo&)>& matches) const {
  for (const MeshInfo& mesh : info_.meshes) {
    if (matches(mesh)) mesh.require_readable();
  }
}

}  // namespace wavepatch::detail
