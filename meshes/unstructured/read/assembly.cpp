#include "meshes/unstructured/read/assembly.hpp"

#include <numeric>

#include "meshes/unstructured/read/ranking.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail {
namespace {

/// By chunk, the place in the result of each point or cell; -1 for one that is left out.
using Places = std::vector<std::vector<std::int64_t>>;

constexpr std::uint8_t bit_of(CellRole role) {
  return 1 << static_cast<int>(role);
}

/// Calls `visit(chunk, sample, place)` for all that are not left out.
template <class Visit>
void for_each_placed(std::span<const TakenChunk> chunks, const Places& places, const Visit& visit) {
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    check_interruption();
    for (std::size_t i = 0; i < places[c].size(); ++i) {
      if (places[c][i] >= 0) visit(chunks[c], i, places[c][i]);
    }
  }
}

Places place_points(std::span<const TakenChunk> chunks, bool has_ghosts, MeshPiece& piece) {
  std::vector<std::vector<std::uint8_t>> roles;
  std::vector<std::int64_t> numbers;
  for (const TakenChunk& taken : chunks) {
    const std::vector<std::uint8_t>& of_points = roles.emplace_back(taken.roles_of_points());
    for (std::size_t p = 0; p < of_points.size(); ++p) {
      if (of_points[p] != 0) numbers.push_back(taken.chunk->numbers[0][p]);
    }
  }
  const Ranking ranking(std::move(numbers));
  piece.points = ranking.size();
  piece.point_numbers.resize(piece.points);
  piece.ghost_points.resize(has_ghosts ? piece.points : 0);
  Places places(chunks.size());
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    places[c].resize(roles[c].size(), -1);
    for (std::size_t p = 0; p < roles[c].size(); ++p) {
      if (roles[c][p] == 0) continue;
      const std::int64_t number = chunks[c].chunk->numbers[0][p];
      const std::int64_t place = places[c][p] = ranking.place_of(number);
      piece.point_numbers[place] = number;
      if (has_ghosts) piece.ghost_points[place] |= roles[c][p];
    }
  }
  for (std::uint8_t& flag : piece.ghost_points) {
    const int first_users =
        flag & (bit_of(CellRole::own) | bit_of(CellRole::ghost_of_earlier_part));
    flag = first_users == bit_of(CellRole::own) ? 0 : 1;
  }
  return places;
}

/// Returns their number too.
std::pair<Places, std::int64_t> place_cells(std::span<const TakenChunk> chunks, bool by_number) {
  Places places(chunks.size());
  std::int64_t count = 0;
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    places[c].resize(chunks[c].chunk->cells.count());
    for (std::size_t i = 0; i < places[c].size(); ++i)
      places[c][i] = chunks[c].roles[i] == CellRole::none ? -1 : count++;
  }
  if (!by_number) return {std::move(places), count};
  std::vector<std::int64_t> numbers(count);
  for_each_placed(chunks, places, [&](const TakenChunk& taken, std::size_t i, std::int64_t place) {
    numbers[place] = taken.chunk->numbers[1][i];
  });
  // Counted, since a writer may have given several cells one number.
  const Ranking ranking(numbers);
  std::vector<std::int64_t> next(ranking.size());
  for (std::int64_t& number : numbers) ++next[number = ranking.place_of(number)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::int64_t{0});
  for (std::vector<std::int64_t>& of_chunk : places) {
    for (std::int64_t& place : of_chunk) place = place < 0 ? place : next[numbers[place]]++;
  }
  return {std::move(places), count};
}

void add_polyhedra(std::span<const TakenChunk> chunks, const Places& places, Cells& cells) {
  std::vector<std::pair<std::int64_t, std::span<const std::uint32_t>>> polyhedra;
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    if (chunks[c].chunk->cells.faces.empty()) continue;
    chunks[c].chunk->cells.for_each_cell([&](std::size_t cell, auto faces) {
      if (!faces.empty() && places[c][cell] >= 0) polyhedra.emplace_back(places[c][cell], faces);
    });
  }
  std::ranges::sort(polyhedra, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [cell, faces] : polyhedra) {
    cells.faces.push_back(faces[0]);
    for (std::size_t at = 1; at < faces.size(); at += faces[at] + 1) {
      cells.faces.push_back(faces[at]);
      for (const std::uint32_t place : faces.subspan(at + 1, faces[at]))
        cells.faces.push_back(cells.connectivity[cells.offsets[cell] + place]);
    }
  }
}

Cells joined_cells(std::span<const TakenChunk> chunks, const Places& of_points,
                   const Places& places, std::int64_t count) {
  Cells cells;
  cells.types.resize(count);
  cells.offsets.resize(count + 1);
  for_each_placed(chunks, places, [&](const TakenChunk& taken, std::size_t i, std::int64_t place) {
    cells.types[place] = taken.chunk->cells.types[i];
    cells.offsets[place + 1] = std::ssize(taken.chunk->cells.points_of(i));
  });
  std::partial_sum(cells.offsets.begin(), cells.offsets.end(), cells.offsets.begin());
  cells.connectivity.resize(cells.offsets.back());
  for_each_placed(chunks, places, [&](const TakenChunk& taken, std::size_t i, std::int64_t place) {
    const std::int64_t* in_piece = of_points[&taken - chunks.data()].data();
    std::int64_t* out = cells.connectivity.data() + cells.offsets[place];
    for (const std::uint32_t point : taken.chunk->cells.points_of(i)) *out++ = in_piece[point];
  });
  add_polyhedra(chunks, places, cells);
  return cells;
}

TableColumn joined_column(std::span<const TakenChunk> chunks, const FieldInfo& field,
                          std::size_t number, const Places& places, std::int64_t count) {
  TableColumn column{field.name, field.type, field.components,
                     Bytes(count * field.components * size_of(field.type)), field.centering};
  with_width(size_of(field.type), [&]<class Word>(Word /*zero*/) {
    const std::size_t components = field.components;
    for (std::size_t c = 0; c < chunks.size(); ++c) {
      const std::byte* from = chunks[c].chunk->columns[number].data();
      for (std::size_t k = 0; k < components; ++k) {
        std::byte* to = column.bytes.data();
        for (const std::int64_t place : places[c]) {
          if (place >= 0)
            std::memcpy(to + (place * components + k) * sizeof(Word), from, sizeof(Word));
          from += sizeof(Word);
        }
      }
    }
  });
  return column;
}

}  // namespace

TakenChunk::TakenChunk(ChunkPtr loaded, CellRole role)
    : chunk(std::move(loaded)),
      roles(chunk->cells.count() > 0 ? chunk->cells.count() : chunk->cells.points, role) {}

std::vector<std::uint8_t> TakenChunk::roles_of_points() const {
  const ChunkCells& cells = chunk->cells;
  std::vector<std::uint8_t> of_points(cells.points);
  for (std::uint32_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == CellRole::none) continue;
    const std::uint8_t bit = bit_of(roles[i]);
    for (const std::uint32_t point : cells.count() > 0 ? cells.points_of(i) : std::span(&i, 1))
      of_points[point] |= bit;
  }
  return of_points;
}

MeshPiece assemble(std::span<const TakenChunk> chunks, const Assembly& wanted) {
  MeshPiece piece;
  const Places of_points = place_points(chunks, wanted.has_ghosts, piece);
  const auto [of_cells, count] = place_cells(chunks, wanted.is_exact);
  piece.cells = joined_cells(chunks, of_points, of_cells, count);
  for (std::size_t f = 0; f < wanted.fields.size(); ++f) {
    const bool on_points = wanted.fields[f].centering == Centering::point;
    piece.columns.push_back(joined_column(chunks, wanted.fields[f], f,
                                          on_points ? of_points : of_cells,
                                          on_points ? piece.points : count));
  }
  if (!wanted.is_exact) return piece;

  const auto has_ids = [&](int centering) {
    return std::ranges::any_of(
        chunks, [&](const TakenChunk& taken) { return !taken.chunk->ids[centering].empty(); });
  };
  piece.point_ids.resize(has_ids(0) ? piece.points : 0);
  piece.cell_ids.resize(has_ids(1) ? count : 0);
  piece.cell_numbers.resize(count);
  piece.ghost_cells.resize(wanted.has_ghosts ? count : 0);
  if (!piece.point_ids.empty()) {
    for_each_placed(chunks, of_points, [&](const TakenChunk& taken, std::size_t i, auto place) {
      piece.point_ids[place] = taken.chunk->ids[0][i];
    });
  }
  for_each_placed(chunks, of_cells, [&](const TakenChunk& taken, std::size_t i, auto place) {
    piece.cell_numbers[place] = taken.chunk->numbers[1][i];
    if (!piece.cell_ids.empty()) piece.cell_ids[place] = taken.chunk->ids[1][i];
    if (wanted.has_ghosts) piece.ghost_cells[place] = taken.roles[i] == CellRole::own ? 0 : 1;
  });
  return piece;
}

}  // namespace wavepatch::detail
