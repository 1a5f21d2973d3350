#include "meshes/unstructured/cell_codec.hpp"

#include <algorithm>
#include <array>

namespace wavepatch::detail {
namespace {

// The symbols. The *twin* of a point has the same place in the cell before.
/// It is as far from its twin as the last point was from its own.
constexpr int kShifted = 0;
/// It is one above the highest point so far.
constexpr int kNewest = 1;
/// And the following ones: its place in the cell before.
constexpr int kInLastCell = 2;
/// And the following ones: its place among the known neighbours of the last point.
constexpr int kNeighbour = 34;
/// And the following ones: its distance from its twin, zigzagged.
constexpr int kNearTwin = 58;
/// Its distance from its twin, or from the last point, is the next of the escapes.
constexpr int kFarFromTwin = 254;
constexpr int kFarFromLast = 255;

/// What encoder and decoder both know of the points so far.
class PointHistory {
 public:
  explicit PointHistory(std::uint32_t points)
      : known_(std::min(points, kMostLists)), neighbours_(new Neighbours[known_.size()]) {}

  [[nodiscard]] std::span<const std::uint32_t> last_cell() const { return last_cell_; }
  [[nodiscard]] std::uint32_t last() const { return last_; }
  [[nodiscard]] std::uint32_t newest() const { return newest_; }
  [[nodiscard]] std::uint32_t twin(std::size_t place) const {
    return place < last_cell_.size() ? last_cell_[place] : last_;
  }
  [[nodiscard]] std::uint32_t shifted(std::size_t place) const { return twin(place) + shift_; }
  [[nodiscard]] std::span<const std::uint32_t> neighbours() const { return neighbours_of(last_); }

  void add_point(std::size_t place, std::uint32_t point) {
    shift_ = point - twin(place);
    newest_ = std::max(newest_, point + 1);
    last_ = point;
  }

  /// Neighbours are noted only after a cell with an escape, which keeps regular meshes fast.
  void add_cell(std::span<const std::uint32_t> points, bool had_escape) {
    last_cell_ = points;
    for (std::size_t b = 1; had_escape && b < points.size(); ++b) {
      for (std::size_t a = points.size() <= 4 ? 0 : b - 1; a < b; ++a) {
        link(points[a], points[b]);
        link(points[b], points[a]);
      }
    }
  }

 private:
  static constexpr std::uint32_t kMostLists = 1 << 16;
  static constexpr std::uint32_t kNoPoint = UINT32_MAX;
  using Neighbours = std::array<std::uint32_t, kNearTwin - kNeighbour>;

  [[nodiscard]] std::span<const std::uint32_t> neighbours_of(std::uint32_t point) const {
    return {neighbours_[point % kMostLists].data(), known_[point % kMostLists]};
  }

  /// It compares with the whole list, since where a search would end is hard to predict.
  void link(std::uint32_t from, std::uint32_t to) {
    Neighbours& list = neighbours_[from % kMostLists];
    const std::uint32_t known = known_[from % kMostLists];
    if (known == list.size()) return;
    if (known == 0) list.fill(kNoPoint);
    std::uint32_t matches = 0;
    for (const std::uint32_t neighbour : list) matches += neighbour == to ? 1 : 0;
    // This leaves kNoPoint if there is a match, since a list has each point once.
    list[known] = to | (0 - matches);
    known_[from % kMostLists] = static_cast<std::uint8_t>(known + 1 - matches);
  }

  std::span<const std::uint32_t> last_cell_;
  std::uint32_t last_ = 0;
  std::uint32_t newest_ = 0;
  std::uint32_t shift_ = 0;
  std::vector<std::uint8_t> known_;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would clear what is seldom used.
  std::unique_ptr<Neighbours[]> neighbours_;
};

int symbol_for(std::uint32_t point, std::size_t place, const PointHistory& history,
               std::vector<std::uint64_t>& escapes) {
  if (point == history.shifted(place)) return kShifted;
  if (point == history.newest()) return kNewest;
  const auto place_in = [point](std::span<const std::uint32_t> list, std::size_t most) {
    list = list.first(std::min(list.size(), most));
    const auto found = std::ranges::find(list, point);
    return found == list.end() ? -1 : static_cast<int>(found - list.begin());
  };
  if (const int at = place_in(history.last_cell(), kNeighbour - kInLastCell); at >= 0)
    return kInLastCell + at;
  if (const int at = place_in(history.neighbours(), SIZE_MAX); at >= 0) return kNeighbour + at;
  const std::uint64_t from_twin =
      IntegerCodec::zigzagged(std::int64_t{point} - history.twin(place));
  if (from_twin < kFarFromTwin - kNearTwin) return kNearTwin + static_cast<int>(from_twin);
  const std::uint64_t from_last = IntegerCodec::zigzagged(std::int64_t{point} - history.last());
  escapes.push_back(std::min(from_twin, from_last));
  return from_twin <= from_last ? kFarFromTwin : kFarFromLast;
}

std::uint32_t point_for(int symbol, std::size_t place, const PointHistory& history,
                        const std::uint64_t*& escapes) {
  if (symbol == kShifted) return history.shifted(place);
  if (symbol == kNewest) return history.newest();
  if (symbol < kNearTwin) {
    const bool is_neighbour = symbol >= kNeighbour;
    const std::span list = is_neighbour ? history.neighbours() : history.last_cell();
    const std::size_t at = symbol - (is_neighbour ? kNeighbour : kInLastCell);
    expect(at < list.size(), "a cell refers to a point that has not been seen");
    return list[at];
  }
  const std::uint64_t distance = symbol < kFarFromTwin ? symbol - kNearTwin : *escapes++;
  return (symbol == kFarFromLast ? history.last() : history.twin(place)) +
         static_cast<std::uint32_t>(IntegerCodec::unzigzagged(distance));
}

std::uint32_t checked_chunk_count(std::uint64_t count, std::uint32_t most) {
  expect(count <= kMostChunkEntries, "a chunk is larger than the limit");
  expect(count <= most, "a chunk is larger than its summary says");
  return static_cast<std::uint32_t>(count);
}

void decode_sizes(ByteReader& in, IntegerCodec& integers, ChunkCells& cells) {
  const auto is_variable = [](CellType type) { return shape_of(type).is_variable; };
  const std::uint64_t* sizes =
      integers.get(in, std::ranges::count_if(cells.types, is_variable)).data();
  cells.offsets.reserve(cells.count() + 1);
  for (const CellType type : cells.types) {
    const CellShape& shape = shape_of(type);
    const std::uint64_t size = shape.is_variable ? *sizes++ : shape.points;
    expect(size <= kMostChunkEntries - cells.offsets.back() && !shape.name.empty() &&
               (!shape.is_variable || can_have_points(type, static_cast<std::int64_t>(size))),
           "a cell has an impossible type or size");
    cells.offsets.push_back(cells.offsets.back() + size);
  }
}

void decode_connectivity(ByteReader& in, IntegerCodec& integers, ChunkCells& cells) {
  std::vector<std::uint8_t> symbols(cells.offsets.back());
  expect(symbols.empty() || cells.points > 0, "a chunk has cells and no points");
  integers.packer().get(in, std::as_writable_bytes(std::span(symbols)));
  const auto is_escape = [](int symbol) { return symbol >= kFarFromTwin; };
  const std::uint64_t* escapes = integers.get(in, std::ranges::count_if(symbols, is_escape)).data();
  cells.connectivity.resize(symbols.size());
  PointHistory history(cells.points);
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    const std::uint64_t* escapes_before = escapes;
    const std::uint32_t first = cells.offsets[cell];
    for (std::uint32_t place = 0, size = cells.offsets[cell + 1] - first; place < size; ++place) {
      const std::uint32_t point = point_for(symbols[first + place], place, history, escapes);
      expect(point < cells.points, "a cell has a point that its chunk lacks");
      history.add_point(place, cells.connectivity[first + place] = point);
    }
    history.add_cell(cells.points_of(cell), escapes != escapes_before);
  }
}

void decode_faces(ByteReader& in, IntegerCodec& integers, std::uint32_t most_entries,
                  ChunkCells& cells) {
  const std::span<const std::uint64_t> entries =
      integers.get(in, checked_chunk_count(in.varint(), most_entries));
  std::size_t at = 0;
  const auto next = [&](std::uint64_t least, std::uint64_t most) {
    expect(at < entries.size() && entries[at] >= least && entries[at] <= most,
           "the faces of a polyhedron make no sense");
    return entries[at++];
  };
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    if (cells.types[cell] != CellType::polyhedron) continue;
    for (std::uint64_t faces = next(1, kMostChunkEntries); faces > 0; --faces) {
      for (std::uint64_t points = next(3, kMostChunkEntries); points > 0; --points)
        next(0, cells.points_of(cell).size() - 1);
    }
  }
  expect(at == entries.size(), "there are faces of no polyhedron");
  cells.faces.assign(entries.begin(), entries.end());
}

}  // namespace

void encode_cells(const ChunkCells& cells, IntegerCodec& integers, Bytes& out) {
  put_varint(out, cells.points);
  put_varint(out, cells.count());
  integers.packer().put(out, std::as_bytes(std::span(cells.types)));
  std::vector<std::uint64_t> numbers;
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    if (shape_of(cells.types[cell]).is_variable) numbers.push_back(cells.points_of(cell).size());
  }
  integers.put(out, numbers);

  numbers.clear();
  Bytes symbols(cells.connectivity.size());
  std::byte* next = symbols.data();
  PointHistory history(cells.points);
  for (std::size_t cell = 0; cell < cells.count(); ++cell) {
    const std::span<const std::uint32_t> points = cells.points_of(cell);
    const std::size_t escapes_before = numbers.size();
    for (std::size_t place = 0; place < points.size(); ++place) {
      *next++ = static_cast<std::byte>(symbol_for(points[place], place, history, numbers));
      history.add_point(place, points[place]);
    }
    history.add_cell(points, numbers.size() != escapes_before);
  }
  integers.packer().put(out, symbols);
  integers.put(out, numbers);

  put_varint(out, cells.faces.size());
  numbers.assign(cells.faces.begin(), cells.faces.end());
  integers.put(out, numbers);
}

ChunkCells decode_cells(ByteSpan bytes, IntegerCodec& integers, const ChunkSize& most) {
  ByteReader in(bytes);
  ChunkCells cells{checked_chunk_count(in.varint(), most.points)};
  cells.types.resize(checked_chunk_count(in.varint(), most.cells));
  integers.packer().get(in, std::as_writable_bytes(std::span(cells.types)));
  decode_sizes(in, integers, cells);
  const std::uint32_t entries = checked_chunk_count(cells.offsets.back(), most.entries);
  decode_connectivity(in, integers, cells);
  decode_faces(in, integers, most.entries - entries, cells);
  expect(in.done(), "a chunk is longer than its cells need");
  return cells;
}

}  // namespace wavepatch::detail
