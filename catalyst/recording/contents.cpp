#include "catalyst/recording/contents.hpp"

#include "wavepatch/adapt/annotations.hpp"
#include "wavepatch/adapt/boxes.hpp"
#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/cell_types.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/strided_view.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

/// Few enough to stay in the processor's cache.
constexpr std::int64_t kSamplesAtOnce = 1 << 12;

class Checksum {
 public:
  /// Ranks' sums are added up, and must differ when two ranks have swapped their values.
  explicit Checksum(int rank) : value_(rank) {}

  void add(ByteSpan bytes) { value_ = checksum(bytes, value_); }

  void add(const std::vector<ConstView>& components, const Box& box, std::size_t width) {
    adapt::for_each_part(box, kSamplesAtOnce, [&](const Box& part) {
      buffer_.resize(part.volume() * width);
      for (const ConstView& component : components) {
        copy_box(component, packed_view(buffer_.data(), part, width), part, width);
        add(buffer_);
      }
    });
  }

  void add(const SampleSource& source, const Box& box, std::size_t sample_bytes) {
    adapt::for_each_part(box, kSamplesAtOnce, [&](const Box& part) {
      buffer_.resize(part.volume() * sample_bytes);
      source(part, buffer_.data());
      add(buffer_);
    });
  }

  void add(const OutputBox& box, int components);

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
  Bytes buffer_;
};

std::vector<ConstView> views_of(const std::vector<const void*>& pointers, const Box& box,
                                const Memory& memory, Type type, int components) {
  std::vector<const std::byte*> bytes;
  bytes.reserve(pointers.size());
  for (const void* pointer : pointers) bytes.push_back(static_cast<const std::byte*>(pointer));
  return component_views<const std::byte>(bytes, box, memory, size_of(type), components);
}

void Checksum::add(const OutputBox& box, int components) {
  if (box.source) return add(box.source, box.box, components * size_of(box.type));
  add(views_of(box.pointers, box.box, box.memory, box.type, components), box.box,
      size_of(box.type));
}

std::uint64_t checksum_of(const OutputField& field, const Geometry& geometry, int rank) {
  Checksum sum(rank);
  sum.add(std::as_bytes(std::span(geometry.points)));
  sum.add(std::as_bytes(std::span(geometry.origin)));
  sum.add(std::as_bytes(std::span(geometry.spacing)));
  sum.add(std::as_bytes(std::span(geometry.direction)));
  for (const std::vector<double>& axis : geometry.coordinates)
    sum.add(std::as_bytes(std::span(axis)));
  for (const OutputBox& box : field.boxes) sum.add(box, field.options.components);
  return sum.value();
}

std::uint64_t checksum_of(const OutputAmrField& field, const AmrGeometry& geometry, int rank) {
  Checksum sum(rank);
  sum.add(std::as_bytes(std::span(geometry.origin)));
  sum.add(std::as_bytes(std::span(geometry.spacing)));
  for (const auto& [refinement, box] : field.boxes) {
    sum.add(std::as_bytes(std::span(&box.box, 1)));
    sum.add(box, field.options.components);
  }
  return sum.value();
}

std::uint64_t checksum_of(const OutputTableField& field, int rank) {
  Checksum sum(rank);
  for (const RowArray& array : field.arrays) {
    if (array.count == 0) continue;
    const Box all{{}, {array.count, 1, 1}};
    Memory memory;
    if (array.stride) memory.strides = {*array.stride, 0, 0};
    sum.add(views_of(array.pointers, all, memory, field.type, field.options.components), all,
            size_of(field.type));
  }
  return sum.value();
}

/// Of the cells, ids and ghosts.
std::uint64_t checksum_of(const OutputUnstructured& mesh, int rank) {
  Checksum sum(rank);
  for (const OutputPiece& piece : mesh.pieces) {
    sum.add(bytes_of(concat(piece.points, ' ', piece.cell_type)));
    for (const IntegerArray& array :
         {piece.cell_types, piece.offsets, piece.connectivity, piece.faces, piece.point_ids,
          piece.cell_ids, piece.ghost_points, piece.ghost_cells}) {
      sum.add({static_cast<const std::byte*>(array.values), array.count * size_of(array.type)});
    }
  }
  return sum.value();
}

/// Calls `note(name, parts...)` for all that the meshes have, where the parts are for
/// checksum_of().
template <class Note>
void for_each_content(const OutputStep& step, const Note& note) {
  const auto name_of = [](const auto& field, const std::string& mesh) {
    return concat("field ", quote(field.name), " of ", mesh);
  };
  for (const OutputGrid& grid : step.grids) {
    for (const OutputField& field : grid.fields)
      note(describe_field(grid.name, field.name), field, grid.geometry);
  }
  for (const OutputAmr& mesh : step.amr) {
    for (const OutputAmrField& field : mesh.fields)
      note(name_of(field, describe_amr(mesh.name)), field, mesh.geometry);
  }
  for (const OutputTable& set : step.particles) {
    for (const OutputTableField& field : set.fields)
      note(name_of(field, "table " + quote(set.name)), field);
  }
  for (const OutputCurvilinear& mesh : step.curvilinear) {
    for (const OutputGrid& block : mesh.blocks) {
      const std::string name =
          concat("block ", quote(block.name), " of ", describe_mesh("curvilinear", mesh.name));
      for (const OutputField& field : block.fields)
        note(name_of(field, name), field, block.geometry);
    }
  }
  for (const OutputUnstructured& mesh : step.unstructured) {
    const std::string name = describe_mesh("unstructured", mesh.name);
    note("cells of " + name, mesh);
    for (const OutputTableField& field : mesh.fields) note(name_of(field, name), field);
  }
}

}  // namespace

Contents contents_of(const Ranks& ranks, const OutputStep& step, bool with_checksums) {
  Contents contents;
  std::vector<std::uint64_t> sums;
  ranks.all_do([&] {
    for (const auto& [name, value] : step.attributes) {
      contents["attribute " + quote(name)] = checksum(bytes_of(attribute_text(value)));
    }
    for_each_content(step, [&](const std::string& name, const auto&... parts) {
      auto& sum = contents[name];
      if (with_checksums) sum = checksum_of(parts..., ranks.rank());
    });
    for (const auto& entry : contents) sums.push_back(entry.second.value_or(0));
  });
  if (!with_checksums) return contents;
  ranks.sum(sums);
  auto sum = sums.begin();
  for (auto& entry : contents) entry.second = *sum++;
  return contents;
}

Changes changes_between(const Contents& earlier, const Contents& later) {
  Changes changes;
  for (const auto& [name, sum] : later) {
    if (!sum || !earlier.contains(name) || earlier.at(name) != sum) changes.brings_more = true;
  }
  for (const auto& entry : earlier) {
    if (!later.contains(entry.first)) changes.lacks_some = true;
  }
  return changes;
}

}  // namespace wavepatch::in_situ
