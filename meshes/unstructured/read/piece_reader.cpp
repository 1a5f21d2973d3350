#include "meshes/unstructured/read/piece_reader.hpp"

#include "meshes/unstructured/read/ranking.hpp"
#include "reader/view/visibility.hpp"

namespace wavepatch::detail {

PieceReader::PieceReader(const StoredMesh& mesh, std::vector<std::int64_t> chunks,
                         const CellQuery& query)
    : mesh_(mesh),
      chunks_(std::move(chunks)),
      is_last_(query.part == query.parts - 1),
      ghost_layers_(query.parts > 1 ? query.ghost_layers : 0) {
  for (const std::int64_t chunk : chunks_)
    starts_.push_back(starts_.back() + mesh.summaries()[chunk].size(Detail::cells).cells);
  const auto start_of = [&](std::int64_t part) {
    const std::int64_t even =
        starts_.back() / query.parts * part + starts_.back() % query.parts * part / query.parts;
    // Within a chunk the cells need not lie in any order, so it is split only for lack of chunks.
    return std::ssize(chunks_) < 4 * std::int64_t{query.parts}
               ? even
               : *std::ranges::lower_bound(starts_, even);
  };
  first_ = start_of(query.part);
  end_ = start_of(query.part + 1);
}

std::vector<std::size_t> PieceReader::own_places() const {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < chunks_.size(); ++place) {
    const std::int64_t start = starts_[place];
    const bool has_cells = start < starts_[place + 1];
    if (has_cells ? std::max(start, first_) < std::min(starts_[place + 1], end_)
                  : start >= first_ && (start < end_ || is_last_))
      places.push_back(place);
  }
  return places;
}

std::vector<std::int64_t> PieceReader::own_chunks() const {
  std::vector<std::int64_t> own;
  for (const std::size_t place : own_places()) own.push_back(chunks_[place]);
  return own;
}

void PieceReader::load(std::vector<std::size_t> places, const CellSelection& selection,
                       Taken& loaded) const {
  std::erase_if(places, [&](std::size_t place) { return loaded.contains(place); });
  std::vector<std::int64_t> numbers(places.size());
  std::ranges::transform(places, numbers.begin(),
                         [&](std::size_t place) { return chunks_[place]; });
  auto place = places.begin();
  for (ChunkPtr& chunk : mesh_.load(Detail::cells, numbers, selection.fields_to_load())) {
    const std::int64_t start = starts_[*place];
    TakenChunk& taken = loaded.emplace(*place++, std::move(chunk)).first->second;
    for (std::int64_t cell = 0; cell < std::ssize(taken.chunk->cells.types); ++cell) {
      if (start + cell < first_) taken.roles[cell] = CellRole::ghost_of_earlier_part;
      if (start + cell >= end_) taken.roles[cell] = CellRole::ghost_of_later_part;
    }
    selection.apply(taken);
  }
}

PieceReader::Taken PieceReader::add_layer(const Taken& last, const CellSelection& selection,
                                          Taken& loaded, Taken& taken) const {
  std::vector<std::int64_t> numbers;
  for (const auto& [place, cells] : last) {
    const std::vector<std::uint8_t> roles = cells.roles_of_points();
    for (std::size_t point = 0; point < roles.size(); ++point) {
      if (roles[point] != 0) numbers.push_back(cells.chunk->numbers[0][point]);
    }
  }
  const Ranking reached(std::move(numbers));
  const std::vector<ChunkSummary>& summaries = mesh_.summaries();
  std::vector<std::size_t> near;
  for (std::size_t place = 0; place < chunks_.size(); ++place) {
    const bool has_others = starts_[place] < starts_[place + 1] &&
                            (starts_[place] < first_ || starts_[place + 1] > end_);
    const auto touches = [&](const auto& entry) {
      return meets(summaries[chunks_[place]].box, summaries[chunks_[entry.first]].box);
    };
    if (has_others && std::ranges::any_of(last, touches)) near.push_back(place);
  }
  load(near, selection, loaded);

  Taken layer;
  for (const std::size_t place : near) {
    const TakenChunk& possible = loaded.at(place);
    const LoadedChunk& chunk = *possible.chunk;
    TakenChunk& all = taken.try_emplace(place, possible.chunk, CellRole::none).first->second;
    const auto is_reached = [&](std::uint32_t p) { return reached.contains(chunk.numbers[0][p]); };
    for (std::size_t cell = 0; cell < chunk.cells.count(); ++cell) {
      if (all.roles[cell] == possible.roles[cell] ||
          std::ranges::none_of(chunk.cells.points_of(cell), is_reached))
        continue;
      layer.try_emplace(place, possible.chunk, CellRole::none).first->second.roles[cell] =
          all.roles[cell] = possible.roles[cell];
    }
  }
  return layer;
}

MeshPiece PieceReader::read(const CellSelection& selection) const {
  Taken loaded;
  load(own_places(), selection, loaded);
  Taken taken = loaded;
  for (auto& entry : taken) {
    for (CellRole& role : entry.second.roles) role = role == CellRole::own ? role : CellRole::none;
  }
  Taken last = ghost_layers_ > 0 ? taken : Taken();
  for (int layer = 0; layer < ghost_layers_ && !last.empty(); ++layer)
    last = add_layer(last, selection, loaded, taken);

  std::vector<TakenChunk> chunks;
  for (auto& entry : taken) chunks.push_back(std::move(entry.second));
  return assemble(chunks, {selection.fields(), true, ghost_layers_ > 0});
}

}  // namespace wavepatch::detail
