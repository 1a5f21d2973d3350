#include "meshes/unstructured/write/outer_surface.hpp"

#include <bit>

#include "meshes/unstructured/write/faces.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/interruption.hpp"
#include "writer/ranks/parcels.hpp"

namespace wavepatch::detail {
namespace {

/// A face for which no partner has been found yet.
struct OpenFace {
  std::uint64_t key;
  std::uint32_t chunk;
  std::uint32_t cell;
  /// Among those of its cell.
  std::uint32_t number;
  /// Other ranks have all its points.
  bool is_shared;
};

bool is_solid_cell(CellType type) {
  return shape_of(type).dimensions == 3 && type != CellType::convex_point_set;
}

/// Leaves those whose key no other has.
template <class Face>
void drop_pairs(std::vector<Face>& faces) {
  const std::size_t mask = std::bit_ceil(2 * faces.size() + 1) - 1;
  // Places in `faces`, from 1.
  std::vector<std::uint32_t> slots(mask + 1);
  std::vector<std::uint8_t> is_paired(faces.size());
  for (std::uint32_t f = 0; f < faces.size(); ++f) {
    std::size_t slot = faces[f].key >> 32 & mask;
    while (slots[slot] != 0 && faces[slots[slot] - 1].key != faces[f].key) slot = (slot + 1) & mask;
    if (slots[slot] != 0) is_paired[f] = is_paired[slots[slot] - 1] = 1;
    slots[slot] = f + 1;
  }
  std::size_t kept = 0;
  for (std::size_t f = 0; f < faces.size(); ++f) {
    if (is_paired[f] == 0) faces[kept++] = faces[f];
  }
  faces.resize(kept);
}

void list_faces(const LocalMesh& mesh, const CutChunk& chunk, std::uint32_t number,
                std::vector<OpenFace>& faces) {
  // The lowest bit says that the point is shared.
  std::vector<std::uint64_t> keys;
  keys.reserve(chunk.point_places.size());
  for (const std::uint32_t point : chunk.point_places) {
    keys.push_back(checksum(std::as_bytes(std::span(&mesh.point_numbers[point], 1))) << 1 |
                   ((mesh.flags[point] & LocalMesh::kShared) != 0 ? 1 : 0));
  }
  FaceLister lister;
  chunk.cells.for_each_cell([&](std::size_t cell, std::span<const std::uint32_t> own) {
    if (!is_solid_cell(chunk.cells.types[cell])) return;
    std::uint32_t face = 0;
    lister.run(chunk.cells.types[cell], chunk.cells.points_of(cell), own, [&](auto points) {
      std::uint64_t key = 0;
      std::uint64_t all = 1;
      for (const std::uint32_t point : points) {
        key += keys[point] >> 1 << 1;
        all &= keys[point];
      }
      faces.push_back({key, number, static_cast<std::uint32_t>(cell), face++, all != 0});
    });
  });
}

void drop_faces_between_ranks(const Ranks& ranks, std::vector<OpenFace>& faces) {
  struct SentFace {
    std::uint64_t key;
    std::uint32_t place;
    int rank;
  };
  Parcels parcels;
  for (std::uint32_t f = 0; f < faces.size(); ++f) {
    if (!faces[f].is_shared) continue;
    put(parcels[static_cast<int>(faces[f].key / 2 % ranks.size())],
        SentFace{faces[f].key, f, ranks.rank()});
  }
  std::vector<SentFace> received;
  for (const auto& parcel : deliver(ranks, std::exchange(parcels, {}))) {
    for (ByteReader in(parcel.second); !in.done();) received.push_back(in.get<SentFace>());
  }
  drop_pairs(received);
  for (const SentFace& face : received) put(parcels[face.rank], face.place);
  for (const auto& parcel : deliver(ranks, std::move(parcels))) {
    for (ByteReader in(parcel.second); !in.done();)
      faces[in.get<std::uint32_t>()].is_shared = false;
  }
  std::erase_if(faces, [](const OpenFace& face) { return face.is_shared; });
}

/// Takes the chunk's faces from the front of `open`.
CutChunk surface_of(const CutChunk& chunk, std::uint32_t number, std::span<const OpenFace>& open) {
  CutChunk surface;
  FaceLister lister;
  std::vector<std::uint32_t> in_mesh;
  chunk.cells.for_each_cell([&](std::size_t cell, std::span<const std::uint32_t> own) {
    const auto is_next = [&] {
      return !open.empty() && open[0].chunk == number && open[0].cell == cell;
    };
    const bool is_solid = is_solid_cell(chunk.cells.types[cell]);
    if (is_solid && !is_next()) return;
    std::uint32_t face = 0;
    lister.run(chunk.cells.types[cell], chunk.cells.points_of(cell), own, [&](auto points) {
      if (is_solid && !(is_next() && open[0].number == face++)) return;
      if (is_solid) open = open.subspan(1);
      in_mesh.clear();
      for (const std::uint32_t point : points) in_mesh.push_back(chunk.point_places[point]);
      surface.cells.add(type_of_face(points.size()), in_mesh);
      surface.cell_places.push_back(chunk.cell_places[cell]);
    });
  });
  return surface;
}

}  // namespace

std::vector<CutChunk> outer_surface(const Ranks& ranks, const LocalMesh& mesh,
                                    std::span<const CutChunk> chunks) {
  std::vector<OpenFace> open;
  std::vector<OpenFace> of_chunk;
  for (std::uint32_t c = 0; c < chunks.size(); ++c) {
    check_interruption();
    of_chunk.clear();
    list_faces(mesh, chunks[c], c, of_chunk);
    drop_pairs(of_chunk);
    open.insert(open.end(), of_chunk.begin(), of_chunk.end());
  }
  drop_pairs(open);
  drop_faces_between_ranks(ranks, open);

  std::vector<CutChunk> surfaces;
  surfaces.reserve(chunks.size());
  std::span<const OpenFace> rest = open;
  for (std::uint32_t c = 0; c < chunks.size(); ++c)
    surfaces.push_back(surface_of(chunks[c], c, rest));
  return surfaces;
}

}  // namespace wavepatch::detail
