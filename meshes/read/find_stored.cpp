// Where each kind of mesh keeps the chunks of a field.
#include "meshes/curvilinear/description.hpp"
#include "meshes/unstructured/description.hpp"
#include "reader/step/part_chunks.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/names.hpp"
#include "wavepatch/support/stored.hpp"

namespace wavepatch {
namespace detail {
namespace {

using FoundSamples = std::shared_ptr<StoredSamples>;

FoundSamples find_among(const std::vector<FieldInfo>& fields, std::string_view name,
                        const std::shared_ptr<const StoredPart>& part, std::vector<int> numbers) {
  const auto found = std::ranges::find(fields, name, &FieldInfo::name);
  // Reading such a field says what is the matter with it.
  if (found == fields.end() || found->codec == kUnknownCodec) return nullptr;
  return std::make_shared<StoredSamples>(StoredSamples{
      *found, chunks_of_part(part), std::move(numbers), static_cast<int>(found - fields.begin())});
}

FoundSamples find_in_array(const std::shared_ptr<const StoredPart>& part, int number,
                           std::string_view name) {
  const PatchArray& array = part->part().arrays[number];
  FoundSamples found = find_among(array.grid.fields, name, part, {number});
  if (!found) return nullptr;
  if (!array.sparse) {
    found->places.push_back({array.grid.geometry.extent(found->info.centering)});
    return found;
  }
  for (const ArraySheet& sheet : array.sparse->sheets)
    found->places.push_back(StoredPlace{sheet.box}.moved(negated(sheet.shift)));
  return found;
}

FoundSamples find_in_block(const StoredStep& step, const MeshRecord& mesh, std::string_view name,
                           std::string_view block) {
  const std::vector<GridInfo>& blocks =
      std::ranges::find(step.info().curvilinear, mesh.name, &CurvilinearInfo::name)->blocks;
  const auto named = std::ranges::find(blocks, block, &GridInfo::name);
  if (named == blocks.end()) return nullptr;
  const auto find_in = [&](int array) {
    return name == kPosition ? find_in_array(step.shared(mesh.shared[0]), array, name)
                             : find_in_array(step.own(), mesh.arrays[array], name);
  };
  const BlockArrays arrays = arrays_of_blocks(mesh)[named - blocks.begin()];
  FoundSamples found = find_in(arrays.whole);
  for (int axis = 0; found && axis < 3; ++axis) {
    if (const std::optional<int> face = arrays.faces[axis]) found->faces[axis] = find_in(*face);
  }
  return found;
}

FoundSamples find_on_cells(const StoredStep& step, const MeshRecord& mesh, std::string_view name) {
  const std::vector<FieldInfo>& fields =
      std::ranges::find(step.info().unstructured, mesh.name, &UnstructuredInfo::name)->fields;
  FoundSamples found = find_among(fields, name, step.own(), mesh.chunk_lists);
  if (!found) return nullptr;
  for (const SharedReference& part : mesh.shared)
    found->shared.push_back(chunks_of_part(step.shared(part)));
  if (found->field > 0) {
    --found->field;
    return found;
  }
  found->chunks = found->shared[kPositionPart];
  found->numbers.clear();
  for (int list = 0; list < details_of(mesh); ++list) found->numbers.push_back(list);
  return found;
}

}  // namespace

std::shared_ptr<const StoredSamples> in_writers_patches(
    const std::shared_ptr<const StoredSamples>& stored) {
  if (!stored) return nullptr;
  const auto changed = std::make_shared<StoredSamples>(*stored);
  changed->keeps_patch = false;
  return changed;
}

}  // namespace detail

std::shared_ptr<const detail::StoredSamples> Step::stored(std::string_view kind,
                                                          std::string_view mesh,
                                                          std::string_view field,
                                                          std::string_view block) const {
  using namespace detail;
  const std::vector<MeshRecord>& meshes = stored_->metadata().meshes;
  const auto record = std::ranges::find_if(
      meshes, [&](const MeshRecord& one) { return one.kind == kind && one.name == mesh; });
  if (record == meshes.end()) return nullptr;
  if (kind == kCurvilinearKind) return find_in_block(*stored_, *record, field, block);
  if (kind == kUnstructuredKind) return find_on_cells(*stored_, *record, field);
  const std::shared_ptr<const StoredPart>& own = stored_->own();
  if (kind == kParticleKind)
    return find_among(own->part().tables[record->tables[0]].info.fields, field, own,
                      record->tables);
  for (const int array : record->arrays) {
    if (FoundSamples found = find_in_array(own, array, field)) return found;
  }
  // A variable that is the same in all steps.
  for (const SharedReference& shared : record->shared) {
    if (!shared.part->arrays.empty()) return find_in_array(stored_->shared(shared), 0, field);
  }
  return nullptr;
}

}  // namespace wavepatch
