#include "writer/async/snapshot.hpp"

#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/interruption.hpp"
#include "writer/tables/records.hpp"

namespace wavepatch::detail {
namespace {

/// A source is asked for a patch at most, as in a synchronous step.
void fetch(const SampleSource& source, const Box& box, const PatchGrid& patches,
           const std::vector<View>& copies, std::size_t width) {
  Buffer buffer;
  for (const std::int64_t patch : patches.patches_in(box)) {
    const Box part = patches.box(patch).intersection(box);
    const std::size_t component_bytes = part.volume() * width;
    std::byte* samples = buffer.reserve(component_bytes * copies.size());
    source(part, samples);
    for (const View& copy : copies) {
      copy_box(packed_view(samples, part, width), copy, part, width);
      samples += component_bytes;
    }
  }
}

std::size_t local_bytes(const PartWork& work) {
  std::size_t bytes = 0;
  for (const FieldWork& field : work.fields) {
    for (const LocalBox& local : field.boxes) bytes += local.box.volume() * work.tuple_bytes(field);
  }
  for (const TableWork& table : work.tables) bytes += table.local_count() * table.record_bytes;
  return bytes;
}

/// Returns the end of the copy.
std::byte* copy_part(PartWork& work, std::byte* next) {
  for (FieldWork& field : work.fields) {
    const std::size_t width = size_of(work.info(field).type);
    for (LocalBox& local : field.boxes) {
      check_interruption();
      std::vector<View> copies;
      for (int c = 0; c < work.info(field).components; ++c, next += local.box.volume() * width) {
        copies.push_back(packed_view(next, local.box, width));
        if (local.source == nullptr) copy_box(local.views[c], copies.back(), local.box, width);
      }
      if (local.source != nullptr) {
        fetch(*local.source, local.box, work.patches(field), copies, width);
      }
      local = {local.box, {copies.begin(), copies.end()}};
    }
  }
  for (TableWork& table : work.tables) {
    const std::byte* records = std::exchange(next, pack_records(table, next));
    table.segments = segments_of(table, records, table.local_count());
  }
  return next;
}

}  // namespace

void take_snapshot(StepWork& work, Buffer& memory) {
  check_interruption();
  std::size_t bytes = 0;
  for (const PartWork& part : work.parts) bytes += local_bytes(part);
  std::byte* next = memory.reserve_about(bytes);
  for (PartWork& part : work.parts) next = copy_part(part, next);
}

}  // namespace wavepatch::detail
