// On a face between two levels, the coarse block's contour crosses a square in a straight line,
// and the fine block's crosses the four squares inside it in a bent one. Flat cells that have the
// coarse square on one side and the fine ones on the other make the mesh conforming, so that any
// contour filter fills the gap. A jump of several levels gets one layer of cells for each.
#include "meshes/grid/read/seams.hpp"

#include <cmath>
#include <map>

#include "reader/view/samples.hpp"
#include "wavepatch/support/sample.hpp"

namespace wavepatch::detail {
namespace {

/// Faces that are read together.
constexpr std::size_t kFacesAtOnce = 256;

struct Face {
  int axis;
  /// Its level-0 points.
  Box points;
  int fine;
  int coarse;
};

std::vector<Face> faces_between_levels(const GridInfo& grid, const Levels& levels,
                                       std::span<const FoundContour> contours,
                                       const view::Piece& piece) {
  const PatchGrid patches(grid, Centering::point);
  std::vector<Face> faces;
  for_each_index(share_of({{}, patches.counts()}, piece), [&](const Index3& position) {
    const std::int64_t patch = patches.number(position);
    const Box points = points_of_cells(patches, patch);
    for (int axis = 0; axis < 3; ++axis) {
      if (points.size()[axis] == 1 && points.lo[axis] > 0) return;  // It has no cells.
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (points.hi[axis] == grid.geometry.points[axis]) continue;
      Index3 above = position;
      ++above[axis];
      const std::int64_t next = patches.number(above);
      const auto passes = [&](const FoundContour& found) { return found.patches[next]; };
      if (levels[patch] == levels[next] || std::ranges::none_of(contours, passes)) continue;
      Face& face = faces.emplace_back(Face{axis, points, std::min(levels[patch], levels[next]),
                                           std::max(levels[patch], levels[next])});
      face.points.lo[axis] = points.hi[axis] - 1;
    }
  });
  return faces;
}

/// A face's samples at one level.
struct Sheet {
  view::Block block;
  /// By sample, its number among the seams' points, once it has one.
  std::map<std::int64_t, std::int64_t> numbers{};
};

struct Corner {
  Sheet* sheet;
  Index3 at;

  [[nodiscard]] std::int64_t sample() const {
    const Index3& size = sheet->block.geometry.points;
    return at[0] + size[0] * (at[1] + size[1] * at[2]);
  }
  friend bool operator==(const Corner&, const Corner&) = default;
};

class SeamBuilder {
 public:
  SeamBuilder(const std::vector<FieldInfo>& fields, std::span<const FoundContour> contours)
      : fields_(fields) {
    seams_.arrays.resize(fields.size());
    for (const FoundContour& found : contours) {
      const auto field = std::ranges::find(fields, found.contour.field, &FieldInfo::name);
      contours_.emplace_back(field - fields.begin(), found.contour.values);
    }
  }

  void add_layer(Sheet& fine, Sheet& coarse, int normal) {
    const Index3& size = coarse.block.geometry.points;
    int u = (normal + 1) % 3;
    int v = (normal + 2) % 3;
    if (size[u] == 1) std::swap(u, v);
    if (size[u] == 1) return;
    Box squares{{}, size};
    for (std::int64_t& end : squares.hi) end = std::max<std::int64_t>(end - 1, 1);
    for_each_index(squares, [&](const Index3& first) {
      Square square;
      for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 3; ++i) {
          square.fine[j][i] = corner(fine, {2 * first[0], 2 * first[1], 2 * first[2]}, u, i, v, j);
          square.coarse[j][i] = corner(coarse, first, u, i / 2, v, j / 2);
        }
      }
      if (!is_crossed(square)) return;
      source_of_cell_values_ = {&coarse, first};
      size[v] == 1 ? add_line(square) : add_square(square);
    });
  }

  view::Seams take() { return std::move(seams_); }

 private:
  /// By row and column. The last fine row or column repeats where the coarse cell is a thin one.
  struct Square {
    std::array<std::array<Corner, 3>, 3> fine{};
    std::array<std::array<Corner, 3>, 3> coarse{};
  };
  using Place = std::pair<int, int>;

  static Corner corner(Sheet& sheet, Index3 at, int u, int i, int v, int j) {
    const Index3& size = sheet.block.geometry.points;
    at[u] = std::min(at[u] + i, size[u] - 1);
    at[v] = std::min(at[v] + j, size[v] - 1);
    return {&sheet, at};
  }

  [[nodiscard]] double value(const Corner& corner, std::size_t field) const {
    double result = 0;
    with_type(fields_[field].type, [&]<class T>(T /*zero*/) {
      const auto* samples = reinterpret_cast<const T*>(corner.sheet->block.arrays[field].get());
      result = static_cast<double>(samples[corner.sample()]);
    });
    return result;
  }

  [[nodiscard]] bool is_crossed(const Square& square) const {
    return std::ranges::any_of(contours_, [&](const auto& contour) {
      Interval range;
      for (int k = 0; k < 9; ++k) {
        for (const auto* corners : {&square.fine, &square.coarse}) {
          const double sample = value((*corners)[k / 3][k % 3], contour.first);
          if (std::isnan(sample)) return false;
          range.include({sample, sample});
        }
      }
      return range.min < range.max && std::ranges::any_of(contour.second, [&](double x) {
               return range.meets({x, x});
             });
    });
  }

  /// The fine point itself, unless the levels differ there, as those of zfp do.
  [[nodiscard]] Corner coarse_corner(const Square& square, const Place& place) const {
    const Corner& fine = square.fine[place.second][place.first];
    const Corner& coarse = square.coarse[place.second][place.first];
    const bool same = std::ranges::all_of(contours_, [&](const auto& contour) {
      return value(fine, contour.first) == value(coarse, contour.first);
    });
    return same ? fine : coarse;
  }

  /// The triangles between a coarse edge and the two fine edges along it.
  [[nodiscard]] std::array<std::array<Corner, 3>, 3> side(const Square& square, const Place& from,
                                                          const Place& to) const {
    const Corner& middle = square.fine[(from.second + to.second) / 2][(from.first + to.first) / 2];
    const Corner first = coarse_corner(square, from);
    const Corner last = coarse_corner(square, to);
    return {{{first, last, middle},
             {first, middle, square.fine[from.second][from.first]},
             {last, square.fine[to.second][to.first], middle}}};
  }

  static bool is_triangle(const std::array<Corner, 3>& corners) {
    return corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2];
  }

  void add_line(const Square& square) {
    for (const auto& corners : side(square, {0, 0}, {2, 0})) {
      if (is_triangle(corners)) add_cell({corners[0], corners[1], corners[2]});
    }
  }

  /// A cone from the middle point to each face of the flat solid.
  void add_square(const Square& square) {
    constexpr std::array<Place, 4> kRound{{{0, 0}, {2, 0}, {2, 2}, {0, 2}}};
    const auto& fine = square.fine;
    const Corner& apex = fine[1][1];
    add_cell({coarse_corner(square, kRound[0]), coarse_corner(square, kRound[1]),
              coarse_corner(square, kRound[2]), coarse_corner(square, kRound[3]), apex});
    for (int k = 0; k < 4; ++k) {
      for (const auto& corners : side(square, kRound[k], kRound[(k + 1) % 4])) {
        if (is_triangle(corners)) add_cell({corners[1], corners[0], corners[2], apex});
      }
      const int i = k % 2;
      const int j = k / 2;
      if (fine[j][i] == fine[j][i + 1] || fine[j][i] == fine[j + 1][i]) continue;
      add_cell({fine[j][i], fine[j + 1][i], fine[j + 1][i + 1], fine[j][i + 1], apex});
    }
  }

  void add_cell(std::initializer_list<Corner> corners) {
    for (const Corner& corner : corners) {
      const auto [entry, is_new] =
          corner.sheet->numbers.emplace(corner.sample(), std::ssize(seams_.points));
      seams_.connectivity.push_back(entry->second);
      if (!is_new) continue;
      const Geometry& geometry = corner.sheet->block.geometry;
      seams_.points.push_back({geometry.coordinate(0, corner.at[0]),
                               geometry.coordinate(1, corner.at[1]),
                               geometry.coordinate(2, corner.at[2])});
      add_values(Centering::point, corner.sheet->block, corner.sample());
    }
    seams_.offsets.push_back(std::ssize(seams_.connectivity));
    const auto& [sheet, at] = source_of_cell_values_;
    const Index3 size = sheet->block.geometry.extent(Centering::cell).hi;
    add_values(Centering::cell, sheet->block, at[0] + size[0] * (at[1] + size[1] * at[2]));
  }

  void add_values(Centering centering, const view::Block& block, std::int64_t sample) {
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      if (fields_[f].centering != centering) continue;
      const std::size_t width = tuple_bytes(fields_[f]);
      const std::byte* first = block.arrays[f].get() + sample * width;
      seams_.arrays[f].insert(seams_.arrays[f].end(), first, first + width);
    }
  }

  const std::vector<FieldInfo>& fields_;
  /// The number of each one's field, and its values.
  std::vector<std::pair<std::size_t, std::vector<double>>> contours_;
  Corner source_of_cell_values_{};
  view::Seams seams_;
};

/// With a coordinate for each point, since the last cell may be thinner than the others.
Sheet sheet_of(const Geometry& grid, const BlockShape& shape, view::Block block) {
  for (int axis = 0; axis < 3; ++axis) {
    block.geometry.coordinates[axis].clear();
    for (std::int64_t i = shape.points.lo[axis]; i < shape.points.hi[axis]; ++i) {
      block.geometry.coordinates[axis].push_back(
          grid.coordinate(axis, std::min(i << shape.level, grid.points[axis] - 1)));
    }
  }
  return {std::move(block)};
}

}  // namespace

view::Seams read_seams(const BlockReader& reader, const Levels& levels,
                       std::span<const FoundContour> contours, const view::Piece& piece) {
  const std::vector<Face> faces = faces_between_levels(reader.grid(), levels, contours, piece);
  SeamBuilder builder(reader.fields(), contours);
  for (std::size_t first = 0; first < faces.size(); first += kFacesAtOnce) {
    const auto batch =
        std::span(faces).subspan(first, std::min(kFacesAtOnce, faces.size() - first));
    std::vector<BlockShape> shapes;
    for (const Face& face : batch) {
      for (int level = face.fine; level <= face.coarse; ++level) {
        shapes.push_back({level, covering(face.points, level)});
      }
    }
    const std::vector<view::Block> blocks = reader.read(shapes);
    std::size_t next = 0;
    const auto next_sheet = [&] {
      ++next;
      return sheet_of(reader.grid().geometry, shapes[next - 1], blocks[next - 1]);
    };
    for (const Face& face : batch) {
      Sheet fine = next_sheet();
      for (int level = face.fine; level < face.coarse; ++level) {
        Sheet coarse = next_sheet();
        builder.add_layer(fine, coarse, face.axis);
        fine = std::move(coarse);
      }
    }
  }
  return builder.take();
}

}  // namespace wavepatch::detail
